"""Files with one row a vote."""

from collections.abc import Iterable

from annotate.imported import ImportedItem, ImportedVote, voter_key
from annotate.reading.report import Problem, Report
from annotate.reading.table import Cells
from tercet.base.text import quote

_Key = str | tuple[int, str]  # an item's id, or else the digest of its texts and its source


def merge_rows(
    rows: Iterable[ImportedItem], *, author_first: bool, trust_ids: bool, report: Report
) -> list[ImportedItem]:
    """The items, in order of first mention. Rows belong together by id, or else by text and source.

    `trust_ids` says that the ids are known to be those of items, and not of votes.
    """
    items: dict[_Key, ImportedItem] = {}
    extras: dict[_Key, list[Cells]] = {}  # row by row, for the items whose rows differ in them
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
    pair_count = len({item.digest for item in items.values()})
    only_pairs_repeat = len(items) == row_count and pair_count < row_count
    if only_pairs_repeat and not trust_ids and all(item.id for item in items.values()):
        text = "Pairs repeat but ids never do, so the ids may number the votes. If so, say that no column is the id."
        report.error(Problem(text, option="--map id="))
    for key, per_row in extras.items():
        items[key].extras.update(_merged_extras(per_row))
    for item in items.values():
        if item.votes and (author_first or item.votes[0].by_author):
            item.votes = [vote._replace(by_author=index == 0) for index, vote in enumerate(item.votes)]
    return list(items.values())


def _merged_extras(per_row: list[Cells]) -> Cells:
    """A column keeps one value if the rows agree on it, and otherwise the list of their values."""
    merged = {}
    for column in {column for extras in per_row for column in extras}:
        values = [extras.get(column) for extras in per_row]
        differ = any(value != values[0] for value in values)
        merged[column] = values if differ else values[0]
    return merged


def _add_votes(item: ImportedItem, row: ImportedItem, report: Report) -> None:
    for vote in row.votes:
        same = _votes_by(vote.voter, item)
        if not same:
            _insert(item, vote, is_extra=bool(row.extra_votes))
        elif same[0].label != vote.label:
            text = (
                f"{quote(vote.voter)} has already given the item of row {item.row} another label. Keep one."
            )
            report.error(Problem(text), row.row)
        elif not vote.by_author:
            report.warn(Problem(f"This repeats a vote of {quote(vote.voter)}, which counts once."), row.row)


def _votes_by(voter: str, item: ImportedItem) -> list[ImportedVote]:
    if not voter:
        return []  # two anonymous votes are taken to be two people's
    key = voter_key(voter)
    return [vote for vote in item.votes if voter_key(vote.voter) == key]


def _insert(item: ImportedItem, vote: ImportedVote, *, is_extra: bool) -> None:
    """The author's vote comes first and the extra ones last, however the rows were sorted."""
    if is_extra:
        item.votes.append(vote)
        item.extra_votes += 1
    elif vote.by_author:
        item.votes.insert(0, vote)
    else:
        item.votes.insert(len(item.votes) - item.extra_votes, vote)
