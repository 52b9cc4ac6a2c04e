from typing import TYPE_CHECKING, Any

from django.apps import AppConfig

if TYPE_CHECKING:
    from adjudicate.models import Release
    from annotate.models import Project


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from adjudicate.signals import gathering

        gathering.connect(_add_to_dataset)


def _add_to_dataset(*, project: "Project", release: "Release | None", **_: Any) -> dict[str, Any]:
    from evaluation.prompts.storing import project_prompts
    from evaluation.runs.leaderboard import earlier_prompts, result_rows

    prompts = project_prompts(project)
    if not release:
        return {"prompts": prompts, "results": []}
    return {"prompts": prompts | earlier_prompts(release), "results": result_rows(release)}
