"""Checking a file against what its project holds already."""

from annotate.imported import ImportedItem, voter_key
from annotate.items.imported_splits import SplitCheck
from annotate.models import Item, Project
from annotate.people.voters import ImportedVoters
from annotate.reading import Reading
from annotate.reading.report import Problem
from tercet.base.text import counted

_ID_TAKEN = Problem(
    "The project already has an item with this id. Change it, or say that no column is the id.",
    option="--map id=",
)
_PAIR_KNOWN = Problem("The project already has this pair. Both are kept.", option="--only-new")
_VOTED_TWICE = Problem("Two of these voters are linked to one member. Unlink one.")


def compare_with_project(project: Project, reading: Reading, *, only_new: bool) -> set[int]:
    """Returns the rows to leave out, or raises a ReadError. What it finds goes into the reading's report."""
    items = Item.ever_in(project)
    report = reading.report
    left_out: set[int] = set()
    if not items.exists():
        return left_out
    digests = set(items.values_list("digest", flat=True).iterator())
    linked = ImportedVoters(project).linked()
    splits = SplitCheck(project, report)
    for imported_items in reading.batches():
        ids = [imported.id for imported in imported_items if imported.id]
        taken = set(items.filter(key__in=ids).values_list("key", flat=True))
        for imported in imported_items:
            if only_new and imported.digest in digests:
                left_out.add(imported.row)
                report.count(imported.complete(project.votes_wanted), len(imported.votes), sign=-1)
            elif imported.id in taken:
                report.error(_ID_TAKEN, imported.row)
            elif imported.digest in digests:
                report.warn(_PAIR_KNOWN, imported.row)
            if imported.row not in left_out:
                splits.check(imported)
            if linked and _has_two_votes_of_one_member(imported, linked):
                report.error(_VOTED_TWICE, imported.row)
    if left_out:
        report.notes.append(
            f"Left out, with their votes: {counted(len(left_out), 'pair')} that the project has."
        )
    if not report.items:
        report.error(Problem("The project already has every pair of this file."))
    report.check()
    return left_out


def _has_two_votes_of_one_member(item: ImportedItem, linked: dict[str, int]) -> bool:
    voters = [voter_key(vote.voter) for vote in item.votes]
    members = [linked[voter] for voter in voters if voter in linked]
    return len(set(members)) < len(members)
