from collections import Counter

import pytest

from evaluation.probing.files import read_task_file, task_bytes, task_name
from evaluation.probing.sizes import size_warnings, sizes
from evaluation.probing.tasks import ProbingError, Row
from tests.evaluation.probing.corpora import save
from tests.support import SHARED

FILE = 'tr\tO\t" never again , he said\ta\nva\tI\t"café" is "" closed \tb\nte\tO\tthe end "\tc\n'
ROWS = [
    Row("tr", "O", '" never again , he said', "a"),
    Row("va", "I", '"café" is "" closed ', "b"),
    Row("te", "O", 'the end "', "c"),
]


def read(folder, content, name="task.tsv", **options):
    return read_task_file(save(folder, content, name), **options)


def rows(text="text {}", **counts):
    """`te_I=3` gives three test rows of class I."""
    counts = {f"{split}_{label}": 100 for split in ("tr", "va", "te") for label in "OI"} | counts
    cells = [key.split("_") for key, count in counts.items() for _ in range(count)]
    return [Row(split, label, text.format(n), str(n)) for n, (split, label) in enumerate(cells)]


def test_quotes_are_text_both_ways(tmp_path):
    assert read(tmp_path, FILE) == ROWS
    assert task_bytes(ROWS) == FILE.encode()


def test_without_ids_a_row_is_known_by_its_line(tmp_path):
    assert read(tmp_path, 'tr\t0\t" a b\n\nte\t1\tc d "\n') == [
        Row("tr", "0", '" a b', "1"),
        Row("te", "1", 'c d "', "3"),
    ]


@pytest.mark.heavy("the shared data")
def test_the_senteval_file_loads_whole():
    path = SHARED / "senteval" / "tr_bigram_shift.txt"
    loaded = read_task_file(path)
    assert len(loaded) == len({row.id for row in loaded}) == 10_000
    assert Counter(row.split for row in loaded) == {"tr": 8002, "va": 999, "te": 999}  # cut -f1 | uniq -c
    assert "".join("\t".join(row[:3]) + "\n" for row in loaded).encode() == path.read_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("task.tsv", FILE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("task.tsv", FILE.replace("\n", "\r")),
        ("task.txt", FILE.encode("utf-16")),
        ("task.tsv", FILE.replace("\n", "\t\t\n\t\t\n").replace("tr\tO", "TR \t O")),
        ("task.tsv.gz", FILE.rstrip()),
    ],
    ids=["windows", "old mac", "utf-16", "padded", "gzip"],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, name, content):
    assert read(tmp_path, content, name) == ROWS


def test_only_a_line_feed_ends_a_row_where_the_file_has_any(tmp_path):
    text = "one\rtwo\u2028three\x85four\x0cfive"
    assert [row.text for row in read(tmp_path, f"tr\tO\t{text}\nte\tO\ta b\n")] == [text, "a b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "task.tsv is empty"),
        ("split\tclass\ttext\tid\n" + FILE, 'line 1: "split" is not a split.*header'),
        ('"tr"\t"O"\t"a b"\n', "line 1: .*without quoting"),
        ("tr,O,a b\n", "line 1: This has 1 column.*tabs"),
        (FILE + "te\tO\ta\tb\td\n", "line 4: This has 5 columns"),
        (FILE + "te\tO\ta b\n", "line 4: This has 3 columns, but the first row has 4"),
        (FILE + "te\tO\ta b\tb\n", 'line 4: The id "b" is also on line 2'),
        (FILE + "te\t\ta b\td\n", "line 4: The class is empty"),
        (FILE + "te\tO\t \td\n", "line 4: The text is empty"),
        (FILE + "te\tO\ta\0b\td\n", "line 4: This holds a NUL"),
        ("tr\tO\t1\ta b\nte\tO\t2\tc d\n", "texts seem to be in the fourth column"),
        (FILE.encode("cp1252"), "not Unicode.*--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\t" not in value else "",
)
def test_a_bad_file_is_refused_with_its_line_and_fault(tmp_path, content, message):
    with pytest.raises(ProbingError, match=message):
        read(tmp_path, content)


def test_a_named_encoding_is_used(tmp_path):
    assert read(tmp_path, FILE.encode("cp1252"), encoding="cp1252") == ROWS


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ProbingError, match=r"absent\.tsv cannot be read"):
        read_task_file(tmp_path / "absent.tsv")


@pytest.mark.parametrize("text", ["a\tb", "a\nb"])
def test_a_row_that_would_not_read_back_is_not_written(text):
    with pytest.raises(ProbingError, match="a tab or a line break"):
        task_bytes([Row("tr", "O", text, "a")])


@pytest.mark.parametrize(
    ("file", "task"),
    [
        ("tr_bigram_shift.txt", "bigram_shift"),
        ("sentence_length.txt", "sent_len"),
        ("SOMO (1).tsv.gz", "odd_man_out"),
        ("Past Present.txt", "past_present"),
    ],
)
def test_a_file_name_says_which_task_it_is(file, task):
    assert task_name(file) == task


def test_sizes_list_classes_in_numeric_order():
    table = sizes([Row("tr", "10", "a", "1"), Row("te", "9", "b", "2"), Row("te", "9", "c", "3")])
    assert list(table.items()) == [("9", {"tr": 0, "va": 0, "te": 2}), ("10", {"tr": 1, "va": 0, "te": 0})]


@pytest.mark.parametrize(
    ("flawed", "warning"),
    [
        # Wilson's interval for 50 of 100 is 0.404 to 0.596.
        (rows(te_O=50, te_I=50), "only 100 rows, too few to mean much: an accuracy may be off by 10 points"),
        (rows(va_O=0, va_I=0), "The va split is empty"),
        (rows(va_I=0), 'The va split has no rows of class "I"'),
        (rows(tr_I=150), "The tr split is unbalanced, with 100 to 150"),
        (rows(tr_I=0, va_I=0, te_I=0, te_O=200), "only one class"),
        ([*rows(), Row("te", "O", "TEXT  0", "copy")], "1 text is in two splits"),
        (rows("id{}"), "third column holds the text, not an id"),
        (rows('"well , {}"'), "spreadsheet seems to have added quotes"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_each_flaw_that_would_mislead_has_one_warning(flawed, warning):
    assert size_warnings(rows()) == []
    (given,) = size_warnings(flawed)
    assert warning in given
