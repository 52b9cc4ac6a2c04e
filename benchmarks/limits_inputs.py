"""The inputs of benchmarks/limits.py. `python -m benchmarks.limits_inputs NAME FOLDER` writes one."""

import gzip
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import xlsxwriter
from PIL import Image

from benchmarks.generated import pairs, write_pairs
from tests import costly
from tests.costly import HEADER, gzipped, one_list, parquet, repeated, workbook

_Writer = Callable[[Path], object]
_LONG = "x" * 1_000_000
_PAIR = b'{"premise": "A.", "hypothesis": "B.", "extra": '


def _text(make: Callable[[], str]) -> _Writer:
    return lambda path: path.write_text(make(), encoding="utf-8")


def _picture(mode: str, width: int, height: int, **options: object) -> _Writer:
    return lambda path: Image.new(mode, (width, height), "teal").save(path, **options)


def _label_studio(path: Path) -> None:
    annotation = {"result": [{"value": {"choices": ["Neutral"]}}]}
    data = {"premise": "A.", "hypothesis": "B."} | {f"key{number}": 0 for number in range(400)}
    task = {"data": data, "annotations": [annotation] * 100_000}
    path.write_bytes(gzip.compress(json.dumps([task]).encode()))


def _at_the_limit(path: Path) -> None:
    """A megabyte, with just enough noise in it to unpack to nearly all that a megabyte may."""
    noise = random.Random(0)
    rows = (f"{noise.randbytes(28).hex()},{'x' * 9500}\n".encode() for _ in range(18_000))
    path.write_bytes(gzip.compress(HEADER + b"".join(rows), 6))


def _many_pairs(path: Path) -> None:
    plain = write_pairs(path.with_name("plain.csv"), 1_000_000, votes=1)
    if path.suffix == ".parquet":
        pq.write_table(pyarrow.csv.read_csv(plain), path)
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(plain.read_bytes(), 6))
    else:
        plain.rename(path)


def _real_workbook(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["source", "premise", "hypothesis", "author", "annotator1"])
        for number, row in enumerate(pairs(100_000, votes=2), 1):
            sheet.write_row(number, 0, row)


def _real_json(path: Path) -> None:
    rows = []
    for _, premise, hypothesis, *votes in pairs(100_000, votes=2):
        rows.append({"premise": premise, "hypothesis": hypothesis, "votes": votes})
    text = json.dumps(rows, indent=2) if ".json" in path.suffixes else "\n".join(map(json.dumps, rows))
    path.write_bytes(gzip.compress(text.encode(), 6))


TABLES: dict[str, _Writer] = {
    "dictionary.parquet": lambda path: parquet(path, repeated(_LONG, 1500)),
    "categorical.parquet": lambda path: parquet(path, repeated(_LONG, 1500), store_schema=True),
    "sentences.parquet": lambda path: parquet(path, repeated("x" * 19_000 + "😀", 50_000)),
    "prefixes.parquet": lambda path: parquet(
        path, pa.repeat(_LONG, 600), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "list-of-texts.parquet": lambda path: parquet(path, one_list(repeated(_LONG, 1500))),
    "list-of-nulls.parquet": lambda path: parquet(path, one_list(pa.nulls(100_000_000, pa.int8()))),
    "compressed.parquet": lambda path: parquet(path, pa.array([_LONG * 500]), use_dictionary=False),
    "false-footer.parquet": lambda path: costly.understate_footer(parquet(path, pa.array([_LONG * 500]))),
    "run-length.parquet": lambda path: parquet(path, pa.repeat(1, 2_000_000)),
    "far-cell.xlsx": lambda path: costly.far_cell(path, "AB", 1_048_576),
    "farthest-cell.xlsx": lambda path: costly.far_cell(path, "XFD", 1_048_576),
    "far-cell-within-limit.xlsx": lambda path: costly.far_cell(path, "AN", 95_000),
    "shared-string.xlsx": lambda path: costly.shared_string(path, length=1_000_000, uses=2000),
    "huge-string.xlsx": lambda path: costly.shared_string(path, length=500_000_000, uses=2),
    "false-count.xlsx": lambda path: workbook(path, strings_attributes='uniqueCount="4000000000"'),
    "empty-cells.xlsx": lambda path: workbook(path, ["<row>" + "<c/>" * 10_000 + "</row>"] * 20_000),
    "merged.xlsx": lambda path: workbook(
        path,
        [f'<row r="50000">{costly.text_cell("B50000", "x")}</row>'],
        after="<mergeCells>" + '<mergeCell ref="A2:B50000"/>' * 50_000 + "</mergeCells>",
    ),
    "spaces.json.gz": lambda path: gzipped(path, b" ", 290_000_000, before="[😀".encode(), after=b"]"),
    "objects.json.gz": lambda path: gzipped(path, b"{},", 90_000_000, before=b"[", after=b"{}]"),
    "lists-within-limit.json.gz": lambda path: gzipped(path, b"[],", 1_300_000, before=b"[", after=b"[]]"),
    "label-studio.json.gz": _label_studio,
    "lists.jsonl.gz": lambda path: gzipped(path, _PAIR + b"[" + b"[]," * 600_000 + b"[]]}\n", 100),
    "deep.jsonl": _text(lambda: costly.nested_line(700)),
    "deeper.json": _text(lambda: "[" * 500_000),
    "key-twice.json": _text(lambda: "{" + "".join(f'"{n}":0,' for n in range(90_000)) + '"89999":0}'),
    "texts.csv.gz": lambda path: gzipped(path, b"A.," + b"x" * 19_000 + b"\n", 50_000, before=HEADER),
    "texts-within-limit.csv.gz": lambda path: gzipped(
        path, b"A.," + b"x" * 9000 + b"\n", 5000, before=HEADER
    ),
    "texts-at-limit.csv.gz": _at_the_limit,
    "one-row.csv.gz": lambda path: gzipped(path, f'"😀{_LONG}\n",'.encode(), 900, before=HEADER),
    "empty-lines.csv.gz": lambda path: gzipped(path, b"\n", 900_000_000, before=HEADER),
    "rows.csv.gz": lambda path: gzipped(path, b"A.,B.\n", 2_000_000, before=HEADER),
}
PICTURES: dict[str, _Writer] = {
    "59-megapixels.webp": _picture("RGB", 7700, 7700, lossless=True, method=0),
    "16-megapixels.webp": _picture("RGBA", 4000, 4000, lossless=True, method=0),
    "59-megapixels.png": _picture("RGB", 7700, 7700),
    "50-megapixels.png": _picture("RGB", 8160, 6120),
    "59-megapixels-alpha.png": _picture("RGBA", 7700, 7700),
    "25-megapixels-alpha.png": _picture("RGBA", 5000, 5000),
    "one-column.png": _picture("RGB", 1, 59_000_000),
    "59-megapixels.gif": _picture("P", 7700, 7700, transparency=0, disposal=2),
    "59-megapixels-progressive-cmyk.jpg": _picture("CMYK", 7700, 7700, progressive=True),
    "50-megapixels-progressive.jpg": _picture("RGB", 8160, 6120, progressive=True),
    "50-megapixels-phone.jpg": _picture("RGB", 8160, 6120),
}
MANUALS: dict[str, _Writer] = {
    "references.md": _text(lambda: costly.reference_links(address=25_000, uses=6000)),
    "tables.md": _text(lambda: costly.sparse_tables(30)),
    "brackets.md": _text(lambda: "[" * 49_000),
    "open-links.md": _text(lambda: "[a](b" * 19_000),
    "open-titles.md": _text(lambda: '[a]: b "c\n' * 9000),
    "quotes.md": _text(lambda: ">" * 19 + "a\n" * 49_000),
    "emphasis.md": _text(lambda: "*a _b " * 16_000),
    "megabyte.md": _text(lambda: costly.reference_links(address=450_000, uses=100_000)),
}
TASKS: dict[str, _Writer] = {
    "long-manual.yaml": _text(lambda: costly.task_with_manual("Read *this*. " * 70_000)),
    "references.yaml": _text(
        lambda: costly.task_with_manual(costly.reference_links(address=25_000, uses=6000))
    ),
    "aliases.yaml": _text(lambda: costly.task_with_aliases(3000)),
    "values.yaml": _text(lambda: costly.TASK + "export: [" + "a," * 490_000 + "]"),
    "deep.yaml": _text(lambda: "[" * 900_000),
}
PROBING: dict[str, _Writer] = {
    "texts.txt.gz": lambda path: gzipped(path, b"tr\tA\t" + b"a " * 9000 + b"\n", 50_000),
    "rows.txt.gz": lambda path: gzipped(path, b"tr\tA\ta b\n", 2_000_000),
    "comments.conllu.gz": lambda path: gzipped(path, b"#\n", 400_000_000),
}
REAL: dict[str, _Writer] = {
    "100000-pairs.xlsx": _real_workbook,
    "100000-pairs.json.gz": _real_json,
    "100000-pairs.jsonl.gz": _real_json,
    "million-pairs.csv": _many_pairs,
    "million-pairs.csv.gz": _many_pairs,
    "million-pairs.parquet": _many_pairs,
}
PREMISES: dict[str, _Writer] = {
    "5000-sources.csv": _text(
        lambda: "source,premise\n" + "".join(f"Správy {n},Veta {n}.\n" for n in range(5000))
    ),
    "two-million-premises.csv": _text(
        lambda: "premise,source\n" + "".join(f"{n}.,a\n" for n in range(1_990_000))
    ),
    "24-megabytes.json": _text(lambda: "[" + "{}," * 8_000_000 + "{}]"),
}


if __name__ == "__main__":
    _name, _folder = sys.argv[1:]
    _writers = TABLES | PICTURES | MANUALS | TASKS | PROBING | REAL | PREMISES
    _writers[_name](Path(_folder, _name))
