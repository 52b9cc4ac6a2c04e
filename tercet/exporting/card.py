"""The parts of the dataset card that only a lead can write."""

from adjudicate.exports.card import WRITTEN
from annotate.activity import Actor, record
from annotate.models import Project
from tercet.base.text import quote
from tercet.errors import TercetError

_LONGEST_LICENCE = 40


def write_for_card(project: Project, *, by: Actor | None = None, **texts: str) -> None:
    """Store what the lead says under the card's headings."""
    texts = {topic: texts[topic].strip() for topic in WRITTEN if topic in texts}
    if texts.get("licence"):
        texts["licence"] = _licence_identifier(texts["licence"])
    project.card |= texts
    project.save(update_fields=["card"])
    record(by, "Saved the card's texts", project=project)


def _licence_identifier(typed: str) -> str:
    identifier = "-".join(typed.lower().split())
    letters_and_digits = identifier.replace("-", "").replace(".", "")
    if not letters_and_digits.isalnum() or len(typed) > _LONGEST_LICENCE:
        raise TercetError(f"{quote(typed)} is not a licence's identifier, such as cc-by-4.0, mit or other.")
    return identifier
