"""A writer's premises."""

import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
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
from tercet.base.text import fold
from tercet.errors import TercetError

_MOST_IMPORTED = 5000
# Anyone who holds an invite may be a writer, so a larger file earns them no larger allowance.
_LARGEST_ALLOWANCE = 1_000_000


def can_be_written(task: Task) -> bool:
    """A graded item has no author, and so no label to write for."""
    return not task.outcomes and len(task.fields) > 1


def premise_task(task: Task) -> Task:
    """The task without its last field."""
    parts = task.model_dump(include={"name", "fields", "labels"})
    return Task.model_validate(parts | {"fields": parts["fields"][:-1]})


def own_premises(writer: Member) -> QuerySet[Premise]:
    return writer.premises.defer("picture").order_by("pk")


def known_sources(writer: Member) -> list[str]:
    """Those of all the project's writers, so that one source gets one name."""
    return sorted(
        set(Premise.objects.filter(writer__project=writer.project_id).values_list("source", flat=True))
    )


def add_premise(
    writer: Member, *, source: str, texts: dict[str, str], picture: bytes | None = None
) -> Premise:
    display.from_written(premise_task(writer.project.task), texts)
    if texts in own_premises(writer).values_list("texts", flat=True):
        raise TercetError(_("You have added this already."))
    spelt = _spellings(writer).get(fold(source), source)
    return writer.premises.create(source=spelt, texts=texts, picture=picture)


def import_premises(writer: Member, path: Path, *, name: str, source: str) -> int:
    """Returns how many were new. `source` is for the rows that name none."""
    spellings = _spellings(writer)
    new = []
    seen = {tuple(sorted(texts.items())) for texts in own_premises(writer).values_list("texts", flat=True)}
    rows = list(islice(_read(writer.project, path, name), _MOST_IMPORTED + 1))
    _check_count(len(rows))
    for named, texts in rows:
        if not (named or source):
            raise TercetError(_("Some rows name no source. Give one for them."))
        if (key := tuple(sorted(texts.items()))) not in seen:
            seen.add(key)
            spelt = spellings.setdefault(fold(named or source), named or source)
            new.append(Premise(writer=writer, source=spelt, texts=texts))
    return len(Premise.objects.bulk_create(new, 500))


def takes_lines(task: Task) -> bool:
    """Whether a premise of this task can be a line of a plain text file."""
    return len(task.fields) == 1 and not task.targets


def _read(project: Project, path: Path, name: str) -> Iterator[tuple[str, dict[str, str]]]:
    task = premise_task(project.task)
    if takes_lines(task) and name.lower().endswith(".txt"):
        field, lines = task.fields[0].name, _lines(project, path)
        headings, head = set(field_names(task)[field]), lines[:HEADER_WITHIN]
        below = next((place + 1 for place, line in enumerate(head) if plain(line) in headings), 0)
        is_table = not below and any(
            plain(cell) in headings for line in head for cell in re.split("[,;|]", line)
        )
        if lines and not is_table:
            yield from (("", {field: line}) for line in lines[below:])
            return
    _check_table(project, path, name)
    with read_items(path, task=task, language=project.language, name=name) as reading:
        yield from ((record.source, display.as_written(task, record.fields)) for record in reading)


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
    """None, if they cannot be plain sentences. The file is then read as a table, or refused as one."""
    try:
        read = decoding.lines(path, decoding.choose_encoding(path, language=project.language, given=""))
        lines = list(
            islice((line.rstrip("\r\n") for line in read if line.strip()), _MOST_IMPORTED + HEADER_WITHIN + 1)
        )
    except Refusal:
        return []
    return [] if any("\t" in line or "\0" in line or len(line) > MAX_TEXT for line in lines) else lines


@transaction.atomic
def remove_premise(premise: Premise) -> None:
    if premise.written.exists():
        raise TercetError(_("Pairs have been sent from this, so it stays."))
    premise.delete()


def _spellings(writer: Member) -> dict[str, str]:
    """Each known source, by its name without case and accents. Of two such names, the first in order wins."""
    return {fold(source): source for source in reversed(known_sources(writer))}
