"""Reading users' files into items. The browser, `import` and `adjudicate` all come through here."""

from annotate.imported import Given, ImportedItem, ImportedVote
from annotate.reading.options import ReadingOptions
from annotate.reading.reader import Reading, read_items
from annotate.reading.report import ReadError, Report

Record = ImportedItem  # its released name

__all__ = [
    "Given",
    "ImportedItem",
    "ImportedVote",
    "ReadError",
    "Reading",
    "ReadingOptions",
    "Record",
    "Report",
    "read_items",
]
