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
    from evaluation.leaderboard import result_rows
    from evaluation.prompts import project_prompts

    return {"prompts": project_prompts(project), "results": result_rows(release) if release else []}
