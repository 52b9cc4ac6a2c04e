"""Writers of small files that stand for vast ones, for the tests and for benchmarks/limits.py."""

import gzip
import io
import json
import zipfile
from itertools import chain

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

HEADER = b"premise,hypothesis\n"
TASK = "name: own\nfields: [text]\nlabels: [Yes, No]\n"
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def gzipped(path, piece, times, *, before=b"", after=b""):
    with gzip.open(path, "wb", compresslevel=6) as file:
        file.write(before)
        together = max(1_000_000 // len(piece), 1)
        for done in range(0, times, together):
            file.write(piece * min(together, times - done))
        file.write(after)
    return path


def repeated(text, times):
    """A column that holds the text once, so that making it takes no memory either."""
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), times), [text])


def one_list(entries):
    return pa.ListArray.from_arrays([0, len(entries)], entries)


def parquet(path, extra, **options):
    """Sound pairs, with the column `extra` beside them."""
    texts = {name: repeated(text, len(extra)) for name, text in [("premise", "A."), ("hypothesis", "B.")]}
    options = {"compression": "zstd", "store_schema": False, **options}
    pq.write_table(pa.table({**texts, "extra": extra}), path, **options)
    return path


def understate_footer(path):
    """Have the footer give the unpacked size of the last column and of its row group as 1."""
    group = pq.read_metadata(path).row_group(0)
    content = path.read_bytes()
    start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    footer = content[start:]
    for size in (group.total_byte_size, group.column(2).total_uncompressed_size):
        stated = _thrift_integer(size)
        assert stated in footer
        footer = footer.replace(stated, b"\x82" + b"\x80" * (len(stated) - 2) + b"\x00")
    path.write_bytes(content[:start] + footer)
    return path


def _thrift_integer(number):
    """Twice the number, seven bits a byte from the lowest. The top bit says that more follow."""
    doubled = 2 * number
    groups = [(doubled >> shift) & 127 for shift in range(0, doubled.bit_length(), 7)]
    return bytes([128 + group for group in groups[:-1]] + groups[-1:])


def text_cell(reference, text):
    return f'<c r="{reference}" t="inlineStr"><is><t>{text}</t></is></c>'


def workbook(path, rows=(), *, strings=(), after="", strings_attributes=""):
    """A header and one pair, and then `rows`. Those and `strings` are pieces of XML. It states no size."""
    blank = io.BytesIO()
    openpyxl.Workbook().save(blank)
    table = [
        f'<row r="1">{text_cell("A1", "premise")}{text_cell("B1", "hypothesis")}</row>',
        f'<row r="2">{text_cell("A2", "A.")}{text_cell("B2", "B.")}</row>',
    ]
    parts = {
        "xl/worksheets/sheet1.xml": chain(
            [f'<worksheet xmlns="{_MAIN}"><sheetData>'], table, rows, [f"</sheetData>{after}</worksheet>"]
        ),
        "xl/sharedStrings.xml": chain([f'<sst xmlns="{_MAIN}" {strings_attributes}>'], strings, ["</sst>"]),
    }
    with zipfile.ZipFile(blank) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in sorted(set(source.namelist()) - parts.keys()):
            target.writestr(name, source.read(name))
        for name, pieces in parts.items():
            with target.open(name, "w") as part:
                part.writelines(piece.encode() for piece in pieces)
    return path


def far_cell(path, column, row):
    return workbook(path, [f'<row r="{row}">{text_cell(f"{column}{row}", "x")}</row>'])


def shared_string(path, *, length, uses):
    row = '<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>'
    pieces = ["x" * 1000] * (length // 1000)
    return workbook(path, [row] * (uses // 2), strings=["<si><t>", *pieces, "</t></si>"])


def nested_line(depth):
    return '{"premise": "A.", "hypothesis": "B.", "extra": ' + "[" * depth + "]" * depth + "}\n"


def reference_links(*, address, uses):
    return f"[a]: https://example.org/{'x' * address}\n\n" + "[a] " * uses


def sparse_tables(count):
    """Each is 256 cells square, in under 2 kB."""
    header = "|a" * 256
    rule = "|-" * 256
    body = "a\n" * 255
    return f"{header}\n{rule}\n{body}\n" * count


def task_with_manual(text):
    return f"{TASK}manual:\n  en:\n    text: {json.dumps(text)}\n"


def task_with_aliases(count):
    """So many languages, each with so many examples."""
    examples = "&e {fields: {text: A.}, label: Yes, reason: B.}" + ", *e" * (count - 1)
    others = "".join(f"  l{number}: *m\n" for number in range(count - 1))
    return f"{TASK}manual:\n  en: &m\n    examples: [{examples}]\n{others}"
