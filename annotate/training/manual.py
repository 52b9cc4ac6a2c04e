"""A project's manual. Every change is a new version, so a vote can say which one its voter had read."""

from typing import Any

from django.db import transaction

from annotate.items.examples import mark_items_showing
from annotate.models import ManualVersion, Member, Project
from annotate.tasks.loading import MAX_MANUAL_CHARACTERS
from annotate.training.rendering import can_be_rendered
from tercet.errors import Conflict, TercetError


def current_manual(project: Project) -> ManualVersion:
    return project.manuals.latest("number")


@transaction.atomic
def save_manual(
    project: Project, *, text: str, examples: list[dict[str, Any]], based_on: int | None = None
) -> ManualVersion:
    """Store a new version, unless nothing changed. An example has `fields`, a `label` and a `reason`."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    last = project.manuals.order_by("number").last()
    if last and (last.text.strip(), last.examples) == (text.strip(), examples):
        return last
    if last and based_on and based_on != last.number:
        raise Conflict(
            f"Version {last.number} was saved while you were editing. Read it in another tab; saving again replaces it."
        )
    # A text that is stored already may be past the limits, and must not stop its examples from changing.
    if not last or last.text.strip() != text.strip():
        _check_text(text)
    saved = project.manuals.create(number=last.number + 1 if last else 1, text=text, examples=examples)
    if last:
        mark_items_showing(
            project, [example["fields"] for example in examples if example not in last.examples]
        )
    return saved


def mark_read(member: Member, *, version: int) -> None:
    if member.project.manuals.filter(number=version).exists():
        member.manual_read = max(version, member.manual_read or 0)
        member.save(update_fields=["manual_read"])


def _check_text(text: str) -> None:
    if len(text) > MAX_MANUAL_CHARACTERS:
        raise TercetError(
            f"The manual has {len(text):,} characters, and the limit is {MAX_MANUAL_CHARACTERS:,}. Shorten it."
        )
    if not can_be_rendered(text):
        raise TercetError(
            "The manual would make too large a page. Use fewer table cells, links or brackets, or shorter addresses."
        )
