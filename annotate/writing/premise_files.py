"""Adding a writer's premises from a file: a table, or plain text with one premise a line."""

import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotate import display
from annotate.models import Member, Premise, Project
from annotate.reading import ReadingOptions, Report, decoding, read_items
from annotate.reading.allowance import Allowance
from annotate.reading.formats import open_table
from annotate.reading.limits import MAX_TEXT
from annotate.reading.names import field_names, known_headings, plain
from annotate.reading.report import Refusal
from annotate.reading.table import HEADER_WITHIN
from annotate.tasks import Task
from annotate.writing.premises import own_premises, premise_task, source_spellings
from tercet.base.text import fold
from tercet.errors import TercetError

_MOST_IMPORTED = 5000
# Anyone who holds an invite may be a writer, so a larger file earns them no larger allowance.
_LARGEST_ALLOWANCE = 1_000_000


class _Row(NamedTuple):
    source: str  # empty if the file names none
    texts: dict[str, str]


def import_premises(writer: Member, path: Path, *, name: str, source: str) -> int:
    """Returns how many were new. `source` is for the rows that name none."""
    spellings = source_spellings(writer)
    seen = {frozenset(texts.items()) for texts in own_premises(writer).values_list("texts", flat=True)}
    rows = list(islice(_read(writer.project, path, name), _MOST_IMPORTED + 1))
    _check_count(len(rows))
    new = []
    for row in rows:
        row_source = row.source or source
        if not row_source:
            raise TercetError(_("Some rows name no source. Give one for them."))
        key = frozenset(row.texts.items())
        if key not in seen:
            seen.add(key)
            spelt = spellings.setdefault(fold(row_source), row_source)
            new.append(Premise(writer=writer, source=spelt, texts=row.texts))
    return len(Premise.objects.bulk_create(new, 500))


def takes_lines(task: Task) -> bool:
    """Whether a premise of this task can be a line of a plain text file."""
    return len(task.fields) == 1 and not task.targets


def _read(project: Project, path: Path, name: str) -> Iterator[_Row]:
    task = premise_task(project.task)
    if takes_lines(task) and name.lower().endswith(".txt"):
        sentences = _sentences(task, _lines(project, path))
        if sentences is not None:
            for sentence in sentences:
                yield _Row("", {task.fields[0].name: sentence})
            return
    _check_table(project, path, name)
    with read_items(path, task=task, language=project.language, name=name) as reading:
        for item in reading:
            yield _Row(item.source, display.as_written(task, item.fields))


def _sentences(task: Task, lines: list[str]) -> list[str] | None:
    """The lines below the heading, or all if there is none. None if they are to be read as a table."""
    if not lines:
        return None
    headings = set(field_names(task)[task.fields[0].name])
    head = lines[:HEADER_WITHIN]
    for index, line in enumerate(head):
        if plain(line) in headings:
            return lines[index + 1 :]
    for line in head:
        if any(plain(cell) in headings for cell in re.split("[,;|]", line)):
            return None
    return lines


def _check_table(project: Project, path: Path, name: str) -> None:
    """Stop at the first row too many. `read_items` would check the whole file before it gave any."""
    task = premise_task(project.task)
    options = ReadingOptions()
    report = Report(name)
    with tempfile.TemporaryDirectory(prefix="tercet-") as scratch:
        try:
            table = open_table(
                path,
                name=name,
                scratch=Path(scratch),
                known=known_headings(task, options),
                task=task,
                language=project.language,
                options=options,
                allowance=Allowance(min(path.stat().st_size, _LARGEST_ALLOWANCE)),
            )
            _check_count(sum(1 for _row in islice(table.rows(), _MOST_IMPORTED + 1)))
        except Refusal as refusal:
            report.error(refusal.problem, refusal.row)
    report.check()


def _check_count(rows: int) -> None:
    if rows > _MOST_IMPORTED:
        raise TercetError(_("A file may hold 5,000 rows at most."))


def _lines(project: Project, path: Path) -> list[str]:
    """No lines, if they cannot be plain sentences. The file is then read as a table, or refused as one."""
    try:
        encoding = decoding.choose_encoding(path, language=project.language, given="")
        filled = (line.rstrip("\r\n") for line in decoding.lines(path, encoding) if line.strip())
        lines = list(islice(filled, _MOST_IMPORTED + HEADER_WITHIN + 1))
    except Refusal:
        return []
    if any("\t" in line or "\0" in line or len(line) > MAX_TEXT for line in lines):
        return []
    return lines
