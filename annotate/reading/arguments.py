"""The reading options on a command line."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Mapping
from typing import Any

from annotate.reading.options import ReadingOptions
from annotate.reading.report import Report


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading options", "each needed only where the file is ambiguous"
    ).add_argument
    add(
        "--map",
        action="append",
        default=[],
        type=_pair,
        metavar="FIELD=COLUMN",
        help="name a column's meaning",
    )
    add("--vote-columns", default="", metavar="A,B,C", help="the columns of votes; a list counts as several")
    add("--author-first", action="store_true", help="the first vote is the author's")
    add("--first-votes", action="store_true", help="keep the first votes of a row that has too many")
    add("--label-is", choices=["author", "final"], help="what a lone label column means")
    add("--encoding", default="", metavar="NAME", help="such as cp1250")
    add("--literal-quotes", action="store_true", help="quotation marks are always part of the text")


def reading_options(arguments: Mapping[str, Any]) -> ReadingOptions:
    return ReadingOptions(
        mapping=dict(arguments["map"]),
        vote_columns=[column.strip() for column in arguments["vote_columns"].split(",") if column.strip()],
        author_first=arguments["author_first"],
        first_votes=arguments["first_votes"],
        label_is=arguments["label_is"] or "",
        encoding=arguments["encoding"],
        literal_quotes=arguments["literal_quotes"],
        split=arguments.get("split") or "",
    )


def describe(report: Report) -> Iterator[str]:
    """The preview, as lines for a terminal."""
    yield f"{report.name}: {' '.join(report.notes)}"
    width = max(map(len, report.columns))
    yield from (f"  {column:{width}}  →  {meaning}" for column, meaning in report.columns.items())
    yield from (f"Warning: {report.line(warning)}" for warning in report.warnings)


def _pair(text: str) -> tuple[str, str]:
    role, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as FIELD=COLUMN, such as premise=Sentence")
    return role.strip(), column.strip()
