"""Gathering what an export needs from a project or one of its releases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from adjudicate.dashboard.auditing import audit_for_card
from adjudicate.dashboard.findings import find
from adjudicate.exports.dataset import Account, Dataset
from adjudicate.items.homes import last_release, project_homes, split_as_of
from adjudicate.items.live import item_snapshots, project_summary, uncounted
from adjudicate.models import Release
from adjudicate.releases.reading import (
    facts_of,
    release_snapshots,
    release_summary,
    shared_sentences_note,
    verify,
)
from adjudicate.snapshots import ItemSnapshot
from adjudicate.splits import Homes, at_home, divided_notes
from adjudicate.summary import summarise
from annotate.models import Item, Project
from annotate.people.setting_aside import finish_recounts
from annotate.people.staffing import leads_have_voted
from evaluation.prompts.storing import project_prompts
from evaluation.runs.leaderboard import earlier_prompts, result_rows


def gather(
    project: Project, release: Release | None = None, *, format: str = "gold", rulings: bool = False
) -> Dataset:
    """With `rulings`, a reviewer's ruling replaces the verdict that it overturns."""
    dataset = _released(project, release) if release else _live(project, format=format)
    return _under_rulings(dataset) if rulings else dataset


def _released(project: Project, release: Release) -> Dataset:
    verify(release)
    facts = facts_of(release)
    shared = facts["shared_sentences"]
    account = Account(
        excluded=facts["excluded"],
        stranded=facts.get("stranded", 0),
        set_aside=facts["set_aside"],
        votes_left_out=facts.get("votes_left_out", 0),
        audit=facts.get("audit"),
    )
    return Dataset(
        task=project.task,
        summary=release_summary(release),
        snapshots=partial(release_snapshots, release),
        notes=[shared_sentences_note(shared)] if shared else [],
        pending=facts["pending"],
        wanted=project.votes_wanted,
        name=project.slug,
        title=project.title,
        language=project.language,
        release=f"{release} (SHA-256 {release.checksum})",
        account=account,
        leads_voted=release.leads_voted,
        written=project.card,
        prompts=project_prompts(project) | earlier_prompts(release),
        results=result_rows(release),
    )


def _live(project: Project, *, format: str) -> Dataset:
    finish_recounts(project)
    summary = project_summary(project)
    as_of = last_release(project)
    homes = _live_homes(project, as_of=as_of)
    with_votes = format not in ("gold", "lm-eval")  # which use no single vote, and are quicker without

    def snapshots() -> Iterator[ItemSnapshot]:
        live = item_snapshots(project, Item.of(project), with_votes=with_votes, as_of=as_of)
        finished = (item for _, _, item in live if item.finished)
        return at_home(finished, homes, task=project.task)

    return Dataset(
        task=project.task,
        summary=summary,
        snapshots=snapshots,
        notes=divided_notes(homes, task=project.task),
        pending=summary.items - summary.finished,
        wanted=project.votes_wanted,
        name=project.slug,
        title=project.title,
        language=project.language,
        account=_live_account(project) if format == "hf" else Account(),  # only a card gives one
        leads_voted=leads_have_voted(project),
        written=project.card,
        prompts=project_prompts(project),
    )


def _live_homes(project: Project, *, as_of: int) -> Homes:
    splits = Item.ever_in(project).annotate(fixed=split_as_of(project, as_of)).values("fixed").distinct()
    # Where every item has the same split, or none, no premise can be in two, and no text needs to be read.
    return project_homes(project, as_of=as_of) if len(splits[:2]) > 1 else Homes()


def _live_account(project: Project) -> Account:
    left_out = uncounted(project)
    audit = find(project, "audit")
    return Account(
        excluded=left_out["excluded"],
        stranded=left_out["stranded"],
        set_aside=left_out["set_aside"],
        votes_left_out=left_out["votes_left_out"],
        audit=audit_for_card(audit) if audit else None,
    )


def _under_rulings(dataset: Dataset) -> Dataset:
    def snapshots() -> Iterator[ItemSnapshot]:
        return (item._replace(verdict=item.verdict.under(item.ruling)) for item in dataset.snapshots())

    groups = Counter(item.group for item in snapshots())
    return replace(dataset, snapshots=snapshots, summary=summarise(groups, task=dataset.task))
