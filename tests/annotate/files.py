"""Reading a file as the tests of every format do."""

import pytest

from adjudicate.exports.rows import gold_sheet
from adjudicate.snapshots import imported_snapshots
from annotate.reading import ReadError, ReadingOptions, read_items
from annotate.tasks import load_task
from tests.support import FIXTURES, csv_rows

NLI4 = load_task("nli4")
VOTES = (FIXTURES / "votes.csv").read_text(encoding="utf-8")
GOLD = csv_rows(FIXTURES / "gold.csv")
LITERAL = [
    "NA", "null", "None", "007", "1.10", "2024-01-05", "=1+1", "@user ahoj", "- Áno, povedal.",
    "<script>alert(1)</script> & <b>", "{{ 7*7 }}", "Prvý riadok\ndruhý riadok", 'Povedal: "nie", a odišiel; hneď.',
]  # fmt: skip


def read(path, *, language="", votes=None, **options):
    with read_items(
        path, task=NLI4, votes=votes, language=language, options=ReadingOptions(**options)
    ) as reading:
        return list(reading)


def gold(items):
    return list(gold_sheet(imported_snapshots(items, task=NLI4), task=NLI4).rows)


def refusal(path, **options):
    with pytest.raises(ReadError) as caught:
        read(path, **options)
    return str(caught.value)
