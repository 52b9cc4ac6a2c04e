"""Opening a file by its ending."""

import gzip
import zlib
from pathlib import Path

from annotate.reading.decoding import choose_encoding
from annotate.reading.delimited import read_delimited
from annotate.reading.json_rows import read_json
from annotate.reading.limits import MAX_BYTES, TOO_LARGE
from annotate.reading.options import ReadingOptions
from annotate.reading.report import Problem, Refusal
from annotate.reading.table import Table
from annotate.reading.workbooks import read_workbook
from annotate.tasks import Task

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_JSON = (".json", ".jsonl", ".ndjson")
ENDINGS = (*_DELIMITED, *_JSON, ".xlsx", ".parquet")


def open_table(
    path: Path,
    *,
    name: str,
    scratch: Path,
    known: frozenset[str],
    task: Task,
    language: str,
    options: ReadingOptions,
) -> Table:
    """`name` is what the user calls the file, `known` the headings to look for, `scratch` a folder to use."""
    ending = Path(name.lower().removesuffix(".gz")).suffix
    if ending not in ENDINGS:
        raise Refusal(f"Tercet reads files that end in {', '.join(ENDINGS)}, also with .gz after it.")
    if not path.is_file():
        raise Refusal("There is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if name.lower().endswith(".gz"):
        path = unpack(path, scratch / "unpacked")
    if ending == ".xlsx":
        return read_workbook(path, known=known, sheet=options.sheet)
    if ending == ".parquet":
        from annotate.reading.parquet import read_parquet  # pyarrow would add 60 MB to every process

        return read_parquet(path)
    encoding = choose_encoding(path, language=language, given=options.encoding)
    if ending in _JSON:
        table = read_json(
            path,
            encoding=encoding,
            expect_lines=ending != ".json",
            is_label=lambda text: task.find_label(text) is not None,
        )
    else:
        table = read_delimited(path, encoding=encoding, known=known, literal_quotes=options.literal_quotes)
    table.notes.insert(0, f"The encoding is {encoding}.")
    if encoding.startswith("cp") and not options.encoding:
        text = f"This is not Unicode, so it was read as {encoding}. Check the letters with accents."
        table.warnings.append(Problem(text, option="--encoding NAME"))
    return table


def unpack(path: Path, target: Path) -> Path:
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            while block := packed.read(1 << 20):
                if unpacked.tell() + len(block) > MAX_BYTES:
                    raise Refusal(TOO_LARGE)
                unpacked.write(block)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refusal("This file ends in .gz, but it is damaged or not gzipped.") from None
    return target
