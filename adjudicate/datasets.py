"""Gathering what an export needs from a project or one of its releases."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, cast

from adjudicate.entries import Entry
from adjudicate.exports.card import WRITTEN
from adjudicate.exports.dataset import Dataset
from adjudicate.findings import find
from adjudicate.live import item_entries, project_summary, uncounted
from adjudicate.models import Release
from adjudicate.releases import release_entries, release_summary, verify
from adjudicate.signals import gathering
from adjudicate.summary import summarise
from annotate.models import Item, Project
from annotate.staffing import leads_have_voted
from tercet.errors import TercetError
from tercet.text import quote


def gather(
    project: Project, release: Release | None = None, *, format: str = "gold", rulings: bool = False
) -> Dataset:
    if release:
        verify(release)
    summary = release_summary(release) if release else project_summary(project)

    def published() -> Iterator[Entry]:
        if release:
            return release_entries(release)
        live = item_entries(project, Item.of(project), ballots=format in ("votes", "hf"))
        return (entry for *_, entry in live if entry.finished)

    def ruled() -> Iterator[Entry]:
        return (entry._replace(verdict=entry.verdict.under(entry.ruling)) for entry in published())

    pending = release.facts["pending"] if release else summary.items - summary.finished
    if rulings:
        summary = summarise(Counter(entry.group for entry in ruled()), task=project.task)
    more: dict[str, Any] = {"prompts": project.task.prompts}
    if format == "hf":
        audit = find(project, "audit")
        more["audit"] = audit and audit.data | {"date": f"{audit.made:%Y-%m-%d}"}
        more |= (
            {name: release.facts[name] for name in ("excluded", "set_aside")}
            if release
            else uncounted(project)
        )
    for _, answer in gathering.send(Project, project=project, release=release):
        more |= cast(dict[str, Any], answer)
    return Dataset(
        task=project.task,
        summary=summary,
        entries=ruled if rulings else published,
        pending=pending,
        wanted=project.votes_wanted,
        name=project.slug,
        title=project.title,
        language=project.language,
        release=f"{release} (SHA-256 {release.checksum})" if release else "",
        leads_voted=release.leads_voted if release else leads_have_voted(project),
        written=project.card,
        **more,
    )


def write_for_card(project: Project, **texts: str) -> None:
    """Store what the lead says under the card's headings."""
    texts = {topic: texts[topic].strip() for topic in WRITTEN if topic in texts}
    if licence := texts.get("licence"):
        texts["licence"] = "-".join(licence.lower().split())
        if not texts["licence"].replace("-", "").replace(".", "").isalnum() or len(licence) > 40:
            raise TercetError(
                f"{quote(licence)} is not a licence's identifier, such as cc-by-4.0, mit or other."
            )
    project.card |= texts
    project.save(update_fields=["card"])
