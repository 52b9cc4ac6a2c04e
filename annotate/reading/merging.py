"""Files with one row a vote."""

from collections.abc import Iterable

from annotate.imported import ImportedItem, ImportedVote, voter_key
from annotate.reading.report import Problem, Report
from tercet.base.text import quote


def merge_rows(
    rows: Iterable[ImportedItem], *, author_first: bool, trust_ids: bool, report: Report
) -> list[ImportedItem]:
    """One record an item, in order of first mention. Rows belong together by id, or else by text and source.

    `trust_ids` says that the ids are known to be those of items, and not of votes.
    """
    items: dict[str | tuple[int, str], ImportedItem] = {}
    extras: dict[str | tuple[int, str], list[dict]] = {}
    row_count = 0
    for row in rows:
        row_count += 1
        key = row.id or (row.digest, row.source)
        item = items.setdefault(key, row)
        if item is row:
            continue
        if (item.digest, item.source, item.split) != (row.digest, row.source, row.split):
            report.error(
                Problem(f"This is the item of row {item.row}, with another text, source or split."), row.row
            )
            continue
        if row.extras != item.extras or key in extras:
            extras.setdefault(key, [item.extras]).append(row.extras)
        _add_votes(item, row, report)
    only_pairs_repeat = len(items) == row_count > len({item.digest for item in items.values()})
    if only_pairs_repeat and not trust_ids and all(item.id for item in items.values()):
        text = "Pairs repeat but ids never do, so the ids may number the votes. If so, say that no column is the id."
        report.error(Problem(text, option="--map id="))
    for key, per_row in extras.items():
        for column in {column for row_extras in per_row for column in row_extras}:
            values = [row_extras.get(column) for row_extras in per_row]
            items[key].extras[column] = values if any(value != values[0] for value in values) else values[0]
    for item in items.values():
        if item.votes and (author_first or item.votes[0].by_author):
            item.votes = [vote._replace(by_author=place == 0) for place, vote in enumerate(item.votes)]
    return list(items.values())


def _add_votes(item: ImportedItem, row: ImportedItem, report: Report) -> None:
    for vote in row.votes:
        same = [v for v in item.votes if vote.voter and voter_key(v.voter) == voter_key(vote.voter)]
        if not same:
            _insert(item, vote, is_extra=bool(row.extra_votes))
        elif same[0].label != vote.label:
            text = (
                f"{quote(vote.voter)} has already given the item of row {item.row} another label. Keep one."
            )
            report.error(Problem(text), row.row)
        elif not vote.by_author:
            report.warn(Problem(f"This repeats a vote of {quote(vote.voter)}, which counts once."), row.row)


def _insert(item: ImportedItem, vote: ImportedVote, *, is_extra: bool) -> None:
    """The author's vote comes first and the extra ones last, however the rows were sorted."""
    if is_extra:
        item.votes.append(vote)
        item.extra_votes += 1
    elif vote.by_author:
        item.votes.insert(0, vote)
    else:
        item.votes.insert(len(item.votes) - item.extra_votes, vote)
