from typing import TYPE_CHECKING, Any

from django.apps import AppConfig

if TYPE_CHECKING:
    from annotate.models import Item, Project


class AdjudicateConfig(AppConfig):
    name = "adjudicate"

    def ready(self) -> None:
        from annotate.signals import imported, left, voted

        voted.connect(_top_up_item)
        imported.connect(_top_up_project)
        left.connect(_forget_names)


def _top_up_item(*, project: "Project", item: "Item", **_: Any) -> None:
    if project.tops_up and item.counted == item.wanted:
        from adjudicate.items.review import top_up

        item.project = project
        top_up(item)


def _top_up_project(*, project: "Project", **_: Any) -> None:
    if project.tops_up:
        from adjudicate.items.review import top_up_project

        top_up_project(project)


def _forget_names(*, project: "Project", names: list[str], **_: Any) -> None:
    from adjudicate.dashboard.findings import forget_names

    forget_names(project, names)
