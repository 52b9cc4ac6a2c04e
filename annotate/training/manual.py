"""A project's manual. Every change is a new version, so a vote can say which one its voter had read."""

from typing import TypedDict

from django.db import transaction

from annotate.activity import record
from annotate.items.examples import mark_items_showing
from annotate.models import ManualVersion, Member, Project
from annotate.tasks.loading import MAX_MANUAL_CHARACTERS
from annotate.training.rendering import can_be_rendered
from tercet.errors import Conflict, TercetError


class ManualExample(TypedDict):
    """As a version stores it. It goes into the checksum of each release, so its keys are fixed."""

    fields: dict[str, str]  # each target is written as [[word]]
    label: str  # the label's name
    reason: str


def current_manual(project: Project) -> ManualVersion:
    return project.manuals.latest("number")


@transaction.atomic
def save_manual(
    project: Project,
    *,
    text: str,
    examples: list[ManualExample],
    based_on: int | None = None,
    by: Member | None = None,
) -> ManualVersion:
    """Store a new version, unless nothing changed. Returns the version that now holds."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    last = project.manuals.order_by("number").last()
    if last:
        saved = _revise(last, text=text, examples=examples, based_on=based_on)
    else:
        _check_text(text)
        saved = project.manuals.create(number=1, text=text, examples=examples)
    record(by, f"Saved version {saved.number} of the manual")
    return saved


def mark_read(member: Member, *, version: int) -> None:
    if member.project.manuals.filter(number=version).exists():
        member.manual_read = max(version, member.manual_read or 0)
        member.save(update_fields=["manual_read"])


def _revise(
    last: ManualVersion, *, text: str, examples: list[ManualExample], based_on: int | None
) -> ManualVersion:
    same_text = last.text.strip() == text.strip()
    if same_text and last.examples == examples:
        return last
    if based_on and based_on != last.number:
        raise Conflict(
            f"Version {last.number} was saved while you were editing. Read it in another tab; saving again replaces it."
        )
    # A text that is stored already may be past the limits, and must not stop its examples from changing.
    if not same_text:
        _check_text(text)
    saved = last.project.manuals.create(number=last.number + 1, text=text, examples=examples)
    newly_shown = [example["fields"] for example in examples if example not in last.examples]
    mark_items_showing(last.project, newly_shown)
    return saved


def _check_text(text: str) -> None:
    if len(text) > MAX_MANUAL_CHARACTERS:
        raise TercetError(
            f"The manual has {len(text):,} characters, and the limit is {MAX_MANUAL_CHARACTERS:,}. Shorten it."
        )
    if not can_be_rendered(text):
        raise TercetError(
            "The manual would make too large a page. Use fewer table cells, links or brackets, or shorter addresses."
        )
