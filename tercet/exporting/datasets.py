"""Gathering what an export needs from a project or one of its releases."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from adjudicate.dashboard.findings import audit_for_card, find
from adjudicate.exports.card import WRITTEN
from adjudicate.exports.dataset import Dataset
from adjudicate.items.homes import last_release, project_homes, split_as_of
from adjudicate.items.live import item_snapshots, project_summary, uncounted
from adjudicate.models import Release
from adjudicate.releases.reading import release_snapshots, release_summary, shared_sentences_note, verify
from adjudicate.snapshots import ItemSnapshot
from adjudicate.splits import Homes, at_home, divided_notes
from adjudicate.summary import summarise
from annotate.models import Item, Project
from annotate.people.setting_aside import finish_recounts
from annotate.people.staffing import leads_have_voted
from evaluation.prompts.storing import project_prompts
from evaluation.runs.leaderboard import earlier_prompts, result_rows
from tercet.base.text import quote
from tercet.errors import TercetError


class _Published(NamedTuple):
    snapshots: Callable[[], Iterator[ItemSnapshot]]
    notes: list[str]


def gather(
    project: Project, release: Release | None = None, *, format: str = "gold", rulings: bool = False
) -> Dataset:
    if release:
        verify(release)
    else:
        finish_recounts(project)
    summary = release_summary(release) if release else project_summary(project)
    published = _released(release) if release else _live(project, with_votes=format in ("votes", "hf"))

    def ruled() -> Iterator[ItemSnapshot]:
        return (entry._replace(verdict=entry.verdict.under(entry.ruling)) for entry in published.snapshots())

    pending = release.facts["pending"] if release else summary.items - summary.finished
    if rulings:
        summary = summarise(Counter(entry.group for entry in ruled()), task=project.task)
    more: dict[str, Any] = {}
    if format == "hf":
        more |= _release_account(release) if release else _live_account(project)
    prompts = project_prompts(project)
    if release:
        prompts |= earlier_prompts(release)
    return Dataset(
        task=project.task,
        summary=summary,
        snapshots=ruled if rulings else published.snapshots,
        notes=published.notes,
        pending=pending,
        wanted=project.votes_wanted,
        name=project.slug,
        title=project.title,
        language=project.language,
        release=f"{release} (SHA-256 {release.checksum})" if release else "",
        leads_voted=release.leads_voted if release else leads_have_voted(project),
        written=project.card,
        prompts=prompts,
        results=result_rows(release) if release else [],
        **more,
    )


def _released(release: Release) -> _Published:
    shared = release.facts["shared_sentences"]
    notes = [shared_sentences_note(shared)] if shared else []
    return _Published(partial(release_snapshots, release), notes)


def _live(project: Project, *, with_votes: bool) -> _Published:
    as_of = last_release(project)
    items = Item.of(project)
    splits = Item.ever_in(project).annotate(fixed=split_as_of(project, as_of)).values("fixed").distinct()
    # Where every item has the same split, or none, no premise can be in two, and no text needs to be read.
    homes = project_homes(project, as_of=as_of) if len(splits[:2]) > 1 else Homes()

    def entries() -> Iterator[ItemSnapshot]:
        live = item_snapshots(project, items, with_votes=with_votes, as_of=as_of)
        return at_home((entry for *_, entry in live if entry.finished), homes, task=project.task)

    return _Published(entries, divided_notes(homes, task=project.task))


def _release_account(release: Release) -> dict[str, Any]:
    """What its card says beyond its items. A release of version 0.1.0 lacks some of it."""
    names = ("excluded", "stranded", "set_aside", "votes_left_out", "audit")
    return {name: release.facts[name] for name in names if name in release.facts}


def _live_account(project: Project) -> dict[str, Any]:
    audit = find(project, "audit")
    return {**uncounted(project), "audit": audit_for_card(audit) if audit else None}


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
