"""Reading users' files into items. The browser, `import` and `adjudicate` all come through here."""

from annotate.imported import Given, ImportedVote, Record
from annotate.reading.options import ReadingOptions
from annotate.reading.reader import Reading, read_items
from annotate.reading.report import ReadError, Report

__all__ = [
    "Given",
    "ImportedVote",
    "ReadError",
    "Reading",
    "ReadingOptions",
    "Record",
    "Report",
    "read_items",
]
