"""The params and results of the jobs that preview, import and undo, as they are stored.

A job may wait through an upgrade, and the API shows its result. So no key here may be renamed or removed.
"""

from typing import Literal, TypedDict

from annotate.jobs.starting import JobResult
from annotate.reading import ReadingOptions
from annotate.reading.report import ReportJson


class OptionsJson(TypedDict):
    mapping: dict[str, str]
    vote_columns: list[str]
    author_first: bool
    first_votes: bool
    label_is: Literal["author", "final", ""]
    encoding: str
    literal_quotes: bool
    sheet: str
    split: str
    only_new: bool


class Preview(ReportJson):
    repeats: str  # the name under which the same file was imported, if it was


class PreviewParams(TypedDict):
    upload: str  # its token
    options: OptionsJson


class PreviewResult(JobResult):
    preview: Preview


class ImportParams(PreviewParams):
    dry_run: bool


class ImportResult(JobResult):
    added: int
    report: ReportJson


class UndoParams(TypedDict):
    batch: int


def options_json(options: ReadingOptions) -> OptionsJson:
    return OptionsJson(
        mapping=dict(options.mapping),
        vote_columns=list(options.vote_columns),
        author_first=options.author_first,
        first_votes=options.first_votes,
        label_is=options.label_is,
        encoding=options.encoding,
        literal_quotes=options.literal_quotes,
        sheet=options.sheet,
        split=options.split,
        only_new=options.only_new,
    )
