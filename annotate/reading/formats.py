"""Opening a file by its ending."""

import gzip
import zlib
from pathlib import Path

from annotate.reading.allowance import Allowance
from annotate.reading.decoding import choose_encoding
from annotate.reading.delimited import read_delimited
from annotate.reading.json_rows import read_json
from annotate.reading.limits import MAX_BYTES, TOO_LARGE
from annotate.reading.metering import metered
from annotate.reading.options import ReadingOptions
from annotate.reading.report import Problem, Refusal
from annotate.reading.table import Table
from annotate.reading.workbooks import read_workbook
from annotate.tasks import Task

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_JSON = (".json", ".jsonl", ".ndjson")
ENDINGS = (*_DELIMITED, *_JSON, ".xlsx", ".parquet")
# A line or a cell takes time to read even if it is empty, so each counts as this many bytes more.
_LINE_BYTES = 50
_SEPARATOR_BYTES = 5
_ALL_BUT_MARKS = bytes(byte for byte in range(256) if byte not in b"\n\r,;\t|")


def open_table(
    path: Path,
    *,
    name: str,
    scratch: Path,
    known: frozenset[str],
    task: Task,
    language: str,
    options: ReadingOptions,
    allowance: Allowance | None = None,
) -> Table:
    """`name` is what the user calls the file, `known` the headings to look for, `scratch` a folder to use.

    Without an `allowance`, the file gets the one that goes with its size.
    """
    ending = Path(name.lower().removesuffix(".gz")).suffix
    if ending not in ENDINGS:
        raise Refusal(f"Tercet reads files that end in {', '.join(ENDINGS)}, also with .gz after it.")
    if not path.is_file():
        raise Refusal("There is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    allowance = allowance or Allowance.of(path)
    is_gzipped = name.lower().endswith(".gz")
    if is_gzipped:
        path = unpack(path, scratch / "unpacked", allowance)
    if ending == ".xlsx":
        return metered(read_workbook(path, known=known, sheet=options.sheet, allowance=allowance), allowance)
    if ending == ".parquet":
        from annotate.reading.parquet import read_parquet  # pyarrow would add 60 MB to every process

        return metered(read_parquet(path, allowance), allowance)
    encoding = choose_encoding(path, language=language, given=options.encoding)
    if ending in _JSON:
        table = read_json(
            path,
            encoding=encoding,
            expect_lines=ending != ".json",
            is_label=lambda text: task.find_label(text) is not None,
            allowance=allowance,
        )
    else:
        table = read_delimited(path, encoding=encoding, known=known, literal_quotes=options.literal_quotes)
    table.notes.insert(0, f"The encoding is {encoding}.")
    if encoding.startswith("cp") and not options.encoding:
        text = f"This is not Unicode, so it was read as {encoding}. Check the letters with accents."
        table.warnings.append(Problem(text, option="--encoding NAME"))
    if ending in _DELIMITED and not is_gzipped:
        return table  # it cannot hold more than its size shows
    return metered(table, allowance)


def unpack(path: Path, target: Path, allowance: Allowance) -> Path:
    size = 0
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            while block := packed.read(1 << 20):
                if unpacked.tell() + len(block) > MAX_BYTES:
                    raise Refusal(TOO_LARGE)
                size += _size_to_read(block)
                allowance.check_total(size)
                unpacked.write(block)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refusal("This file ends in .gz, but it is damaged or not gzipped.") from None
    return target


def _size_to_read(block: bytes) -> int:
    marks = block.translate(None, _ALL_BUT_MARKS)
    lines = max(marks.count(b"\n"), marks.count(b"\r"))
    return len(block) + _LINE_BYTES * lines + _SEPARATOR_BYTES * (len(marks) - lines)
