"""The reading options on a command line."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from annotate.reading.options import ReadingOptions
from annotate.reading.report import Report


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading options", "each needed only where the file is ambiguous")
    add = group.add_argument
    add("--vote-columns", default="", metavar="A,B,C", help="the columns of votes; a list counts as several")
    add_file_options(add)
    add("--author-first", action="store_true", help="the first vote is the author's")
    add("--first-votes", action="store_true", help="keep the first votes of a row that has too many")
    add("--label-is", choices=["author", "final"], help="what a lone label column means")
    add("--literal-quotes", action="store_true", help="quotation marks are always part of the text")


def add_file_options(add: Callable[..., object]) -> None:
    """Those that any table may need, be it of items or not."""
    add(
        "--map",
        action="append",
        default=[],
        type=pair,
        metavar="FIELD=COLUMN",
        help="name a column's meaning",
    )
    add("--encoding", default="", metavar="NAME", help="such as cp1250")
    add("--sheet", default="", metavar="NAME", help="which sheet of a workbook")


def reading_options(arguments: Mapping[str, Any]) -> ReadingOptions:
    """From all that argparse made of a command's arguments."""
    return ReadingOptions(
        mapping=dict(arguments["map"]),
        vote_columns=[column.strip() for column in arguments["vote_columns"].split(",") if column.strip()],
        author_first=arguments["author_first"],
        first_votes=arguments["first_votes"],
        label_is=arguments["label_is"] or "",
        encoding=arguments["encoding"],
        literal_quotes=arguments["literal_quotes"],
        sheet=arguments["sheet"],
        only_new=arguments.get("only_new", False),
        split=arguments.get("split") or "",
    )


def describe(report: Report) -> Iterator[str]:
    """The preview, as lines for a terminal."""
    yield f"{report.name}: {' '.join(report.notes)}"
    width = max(map(len, report.columns))
    for column, meaning in report.columns.items():
        yield f"  {column:{width}}  →  {meaning}"
    for warning in report.warnings:
        yield f"Warning: {report.line(warning)}"


def pair(text: str) -> tuple[str, str]:
    role, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it with an equals sign, as in FIELD=COLUMN")
    return role.strip(), column.strip()
