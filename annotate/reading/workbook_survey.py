"""One pass over a workbook's XML, to refuse it before calamine takes the memory.

calamine holds a sheet as a full rectangle, however few of its cells are used, and gives each cell its own copy
of a shared string. The size that a sheet states for itself is optional, and need not be true.
"""

import copy
import zipfile
from array import array
from functools import lru_cache
from xml.parsers import expat

from annotate.reading.allowance import VALUE_BYTES, Allowance, text_size
from annotate.reading.limits import MAX_BYTES, MAX_CELLS, MAX_DEPTH, MAX_LINE, TOO_LARGE
from annotate.reading.report import Refusal
from tercet.base.text import quote

_BLOCK = 1 << 18
# Memory, in calamine and then in Python.
_CELL_BYTES = 48
_ROW_BYTES = 100
_COPIES_OF_A_TEXT = 2
_TAG_BYTES = 40  # a tag takes time to read, so it counts as this much more of the unpacked size
_DIGITS = "0123456789"
# calamine would take a workbook that holds one of these for another format, which is not surveyed.
_OTHER_FORMATS = frozenset({"content.xml", "xl/workbook.bin"})


class _Part:
    """Follows one XML file of the workbook. `memory` is what its content will take."""

    def __init__(self) -> None:
        self.memory = 0
        self.depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.memory += _CELL_BYTES + sum(map(len, attributes.values()))

    def end(self, tag: str) -> None:
        self.depth -= 1

    def text(self, text: str) -> None:
        self.memory += len(text)


class _Index(_Part):
    """A list of sheets, or of the files that hold them."""

    def __init__(self, tag: str) -> None:
        super().__init__()
        self._tag = tag
        self.entries: list[dict[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        super().start(tag, attributes)
        if _local(tag) == self._tag:
            self.memory += 10 * _CELL_BYTES
            self.entries.append({_local(name): value for name, value in attributes.items()})


class _SharedStrings(_Part):
    def __init__(self) -> None:
        super().__init__()
        self.sizes = array("Q")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if _local(tag) == "si":
            self.sizes.append(0)
            self.memory += _CELL_BYTES
        elif "uniqueCount" in attributes:  # calamine makes room for so many
            self.memory += VALUE_BYTES * abs(int(attributes["uniqueCount"]))

    def text(self, text: str) -> None:
        if self.sizes:
            size = text_size(text)
            self.sizes[-1] += size
            self.memory += size


class _Sheet(_Part):
    """Rows and columns count from 1.

    A cell is a tag `c`, which holds its value in `v`, an inline text in `is` and a formula in `f`. Its type is
    `s` for a shared string, `str` for a formula's text and `e` for an error.
    """

    def __init__(self, shared_sizes: "array[int]") -> None:
        super().__init__()
        self.height = 0
        self.width = 0
        self.valueless: list[tuple[int, int]] = []
        self._shared_sizes = shared_sizes
        self._row = 0
        self._column = 0
        self._cell_row = 0
        self._tag = ""
        self._type = ""
        self._value = ""
        self._is_used = False  # a cell that has only a colour or a border takes no room
        self._has_formula = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = _local(tag)
        self._tag = tag
        if tag == "c":
            if reference := attributes.get("r"):
                letters = reference.rstrip(_DIGITS)
                self._column = _column_number(letters)
                self._cell_row = int(reference[len(letters) :])
            else:
                self._column += 1
                self._cell_row = self._row
            self._type = attributes.get("t", "")
            self._value = ""
            self._is_used = False
            self._has_formula = False
        elif tag == "v" or tag == "is":
            self._is_used = True
        elif tag == "f":
            self._has_formula = True
        elif tag == "row":
            self._row = int(attributes.get("r", self._row + 1))
            self._column = 0
        elif tag == "mergeCell":
            self.memory += 10 * _CELL_BYTES

    def text(self, text: str) -> None:
        if self._tag == "v":
            self._value += text
        else:
            self.memory += _COPIES_OF_A_TEXT * text_size(text)

    def end(self, tag: str) -> None:
        self.depth -= 1
        self._tag = ""
        if _local(tag) != "c":
            return
        if self._is_used:
            if self._cell_row > self.height:
                self.height = self._cell_row
            if self._column > self.width:
                self.width = self._column
            size = len(self._value)
            if self._type == "s" and size:
                size = self._shared_sizes[int(self._value)]
            elif self._type == "str":
                size = text_size(self._value)
            self.memory += _CELL_BYTES + _COPIES_OF_A_TEXT * size
        if self._type == "e" or (self._has_formula and not self._value and self._type != "str"):
            self.valueless.append((self._cell_row - 1, self._column - 1))
            self.memory += 3 * _CELL_BYTES


class Survey:
    """Making one checks all that calamine reads on opening. Damage raises ValueError or LookupError."""

    def __init__(self, archive: zipfile.ZipFile, allowance: Allowance) -> None:
        self._archive = archive
        self._allowance = allowance
        self._unpacked = 0
        self._tags = 0
        self._memory = 0
        self._files = {info.filename.replace("\\", "/").lower(): info for info in archive.infolist()}
        has_name_twice = len(self._files) < len(archive.infolist())
        if has_name_twice or self._files.keys() & _OTHER_FORMATS:
            raise ValueError("not a plain .xlsx")
        sheets = _Index("sheet")
        links = _Index("Relationship")
        self._strings = _SharedStrings()
        self._read("xl/workbook.xml", sheets)
        self._read("xl/_rels/workbook.xml.rels", links)
        for name, part in [
            ("xl/sharedstrings.xml", self._strings),
            ("xl/styles.xml", _Part()),
            ("_rels/.rels", _Part()),
        ]:
            if name in self._files:
                self._read(name, part)
        targets = {link["Id"]: link["Target"] for link in links.entries}
        self._sheet_files = {sheet["name"]: targets.get(sheet.get("id", ""), "") for sheet in sheets.entries}
        if len(self._sheet_files) < len(sheets.entries):
            raise ValueError("two sheets have one name")

    def check_sheet(self, name: str) -> list[tuple[int, int]]:
        """Returns the row and column, from 0, of each error and each formula that was saved without its result.

        calamine reads both as empty.
        """
        target = self._sheet_files[name]
        sheet = _Sheet(self._strings.sizes)
        self._read(target[1:] if target.startswith("/") else f"xl/{target}", sheet)
        cells = sheet.height * sheet.width
        self._memory += _CELL_BYTES * cells + _ROW_BYTES * sheet.height
        if cells > MAX_CELLS or self._memory > self._allowance.whole:
            raise Refusal(
                f"The sheet {quote(name)} reaches to {_column_letters(sheet.width)}{sheet.height}, which is past "
                "the limit for this workbook. Delete any stray cell far from the table, or save the table as CSV."
            )
        return sheet.valueless

    def _read(self, name: str, part: _Part) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.buffer_size = _BLOCK
        parser.StartElementHandler = part.start
        parser.EndElementHandler = part.end
        parser.CharacterDataHandler = part.text
        parser.StartDoctypeDeclHandler = _refuse_entities
        # zipfile would stop at the size that the archive states, whereas calamine reads on.
        info = copy.copy(self._files[name.lower()])
        info.file_size = 2 * MAX_BYTES
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("no spreadsheet packs a file in this way")
        fed = 0
        with self._archive.open(info) as file:
            while block := file.read(_BLOCK):
                fed += len(block)
                self._count(block)
                parser.Parse(block, False)
                self._allowance.check_whole(self._memory + part.memory)
                if part.depth > MAX_DEPTH or fed - parser.CurrentByteIndex > MAX_LINE:
                    raise ValueError("no spreadsheet writes such XML")
        parser.Parse(b"", True)
        self._memory += part.memory

    def _count(self, block: bytes) -> None:
        self._unpacked += len(block)
        self._tags += block.count(b"<")
        if self._unpacked > MAX_BYTES:
            raise Refusal(TOO_LARGE)
        self._allowance.check_total(self._unpacked + _TAG_BYTES * self._tags)


def _refuse_entities(*declaration: object) -> None:
    raise ValueError("no spreadsheet declares entities")


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    return name.rpartition(":")[2]


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError("not a column")
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _column_letters(number: int) -> str:
    letters = ""
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters
