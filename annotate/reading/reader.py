"""Reading a whole file: check all of it first, then hand out its items."""

import pickle
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from annotate.imported import ImportedItem, voter_key
from annotate.reading import cells
from annotate.reading.allowance import ROWS_AT_ONCE
from annotate.reading.formats import open_table
from annotate.reading.limits import MAX_NAME
from annotate.reading.merging import merge_rows
from annotate.reading.names import known_headings
from annotate.reading.options import ReadingOptions
from annotate.reading.parsing import RowParser, split_name
from annotate.reading.recognition import understand
from annotate.reading.report import Problem, Refusal, Report
from annotate.reading.table import Samples, Table, sample_columns
from annotate.tasks import Task
from annotate.tasks.definition import EXTRA_VOTES
from annotate.tasks.headings import EXTRA_VOTE
from tercet.base.text import counted, quote


@dataclass(frozen=True)
class Reading:
    """A file without errors. Its items wait on disk, so memory does not grow with their texts."""

    report: Report
    ids: Collection[str]
    _spool: Path

    def batches(self) -> Iterator[list[ImportedItem]]:
        with self._spool.open("rb") as spool:
            while spool.peek(1):
                yield pickle.load(spool)

    def __iter__(self) -> Iterator[ImportedItem]:
        return chain.from_iterable(self.batches())


@contextmanager
def read_items(
    path: str | Path,
    *,
    task: Task,
    votes: int | None = None,
    language: str = "",
    options: ReadingOptions | None = None,
    name: str = "",
) -> Iterator[Reading]:
    """Open a file of items, or raise a ReadError that lists everything wrong with it.

    `name` is what the user calls the file, where that differs from `path`; its ending gives the format.
    """
    options = options or ReadingOptions()
    report = Report(name or Path(path).name)
    ids: dict[str, int] = {}
    with tempfile.TemporaryDirectory(prefix="tercet-") as folder:
        scratch = Path(folder)
        try:
            known = known_headings(task, options)
            table = open_table(
                Path(path),
                name=report.name,
                scratch=scratch,
                known=known,
                task=task,
                language=language,
                options=options,
            )
            items = _checked_items(
                table, ids, task=task, wanted=votes or task.votes, options=options, report=report
            )
            with (scratch / "items").open("wb") as spool:
                while batch := list(islice(items, ROWS_AT_ONCE)):
                    pickle.dump(batch, spool)
        except Refusal as refusal:
            report.error(refusal.problem, refusal.row)
        if not report.items and not report.errors:
            report.error(Problem("There are no items under the header."))
        report.check()
        yield Reading(report, ids, scratch / "items")


def describe_columns(table: Table, report: Report) -> Samples:
    """Sample a table's columns, and note them in the report."""
    report.notes += table.notes
    for warning in table.warnings:
        report.warn(warning)
    samples = sample_columns(table)
    if not samples:
        for row, refusal in islice(table.rows(), 20):
            if isinstance(refusal, Refusal):
                report.error(refusal.problem, row)
        report.check()
        raise Refusal("This file is empty.")
    for column in samples:
        cells.storable(column)
        if len(column) > MAX_NAME:
            raise Refusal(f"A heading is over {MAX_NAME} characters long. Does the file have a header?")
    report.columns = dict.fromkeys(samples, "")
    report.examples = {column: _example(values) for column, values in samples.items()}
    return samples


def _example(values: Sequence[object]) -> str:
    """The first value, shortened as for a message, but without the quotation marks."""
    return quote(str(values[0]))[1:-1] if values else ""


def _checked_items(
    table: Table,
    first_row_of_id: dict[str, int],
    *,
    task: Task,
    wanted: int,
    options: ReadingOptions,
    report: Report,
) -> Iterator[ImportedItem]:
    samples = describe_columns(table, report)
    layout = understand(samples, task=task, wanted=wanted, options=options, report=report)
    report.columns |= dict.fromkeys(layout.extras, "extra") | layout.meanings(task)
    parser = RowParser(task=task, layout=layout, split=split_name(options.split), report=report)
    items: Iterable[ImportedItem] = _parsed(table, parser, report)
    is_export = {"counted", "by_author"} <= layout.flags.keys()
    if layout.row_per_vote:
        report.notes.append("Each row is one vote.")
        items = merge_rows(items, author_first=options.author_first, trust_ids=is_export, report=report)
    if parser.uncounted:
        report.notes.append(
            f"Left out: {counted(parser.uncounted, 'vote')} marked as not counted (set aside or surplus)."
        )
    first_row_of_pair: dict[int, int] = {}
    left_out = 0
    for item in items:
        first = first_row_of_id.setdefault(item.id, item.row) if item.id else item.row
        if first != item.row:
            text = f"The id {quote(item.id)} is also in row {first}. Change one, or say that no column is the id."
            report.error(Problem(text, layout.roles["id"], "--map id="), item.row)
        first = first_row_of_pair.setdefault(item.digest, item.row)
        if first != item.row:
            report.warn(Problem(f"This repeats the pair in row {first}. Both are kept."), item.row)
        if options.first_votes:
            _keep_first_votes(item, wanted)
            left_out += item.votes_left_out
        _check_vote_count(item, wanted=wanted, is_export=is_export, report=report)
        _check_voters(item, wanted=wanted, report=report)
        report.count(item.complete(wanted), len(item.votes))
        yield item
    if left_out:
        report.notes.append(f"Left out: {counted(left_out, 'vote')} after the first {wanted} of an item.")


def _parsed(table: Table, parser: RowParser, report: Report) -> Iterator[ImportedItem]:
    for row, row_cells in table.rows():
        if isinstance(row_cells, Refusal):
            report.error(row_cells.problem, row)
            continue
        item = parser.parse(row, row_cells)
        if item is not None:
            yield item


def _keep_first_votes(item: ImportedItem, wanted: int) -> None:
    item.votes_left_out = max(0, len(item.votes) - wanted)
    item.extra_votes = max(0, item.extra_votes - item.votes_left_out)
    del item.votes[wanted:]


def _check_vote_count(item: ImportedItem, *, wanted: int, is_export: bool, report: Report) -> None:
    """An item has at most the wanted number of votes, or else exactly that number and the extra ones."""
    total = len(item.votes)
    extra = item.extra_votes
    if total <= wanted:
        if extra:
            text = f"Votes that are marked as extra count as ordinary ones here, because {wanted} are wanted."
            report.warn(Problem(text), item.row)
            item.extra_votes = 0
        return
    if extra == EXTRA_VOTES and total == wanted + extra:
        return
    text = f"There are more votes than the {wanted} wanted. Keep the first {wanted}, or want more votes."
    if extra:
        text = (
            f"This item has {counted(total - extra, 'vote')} and {extra} extra, where it needs {wanted} and "
            f"{EXTRA_VOTES} extra, or none extra. Correct its rows, or keep the first {wanted}."
        )
    elif is_export and total == wanted + EXTRA_VOTES:
        text += (
            f" If {EXTRA_VOTES} of them were extra votes, export the file again, or mark them with True in a "
            f"column {quote(EXTRA_VOTE)}."
        )
    report.error(Problem(text, option="--first-votes"), item.row)


def _check_voters(item: ImportedItem, *, wanted: int, report: Report) -> None:
    votes = item.votes[: wanted + EXTRA_VOTES]  # any more are refused already
    voters = [voter_key(vote.voter) for vote in votes if vote.voter]
    if len(set(voters)) < len(voters):
        twice = next(voter for voter in voters if voters.count(voter) > 1)
        report.error(
            Problem(f"{quote(twice)} has two votes here. Each must come from a different person."), item.row
        )
