import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotate.files import GOLD, LITERAL, VOTES, gold, read, refusal
from tests.support import FIXTURES, csv_rows, pairs, write_jsonl


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def separated(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


@pytest.mark.parametrize(
    "name",
    ["votes.csv", "gold.csv", "votes-excel.csv", "votes-long.csv", "votes-merged.xlsx", "label-studio.json"],
)
def test_each_form_of_the_votes_gives_the_gold_rows(name):
    assert gold(read(FIXTURES / name, language="sk")) == GOLD


@pytest.mark.parametrize(
    "content",
    [
        separated(VOTES, ";"),
        separated(VOTES, "\t"),
        separated(VOTES, "|"),
        separated(VOTES, ";").replace(";", "; "),
        *(
            VOTES.replace("Author,Annotator 1,Annotator 2", headings)
            for headings in ["Label,Label 2,Label 3", "Label,Label.1,Label.2", "Label,Label,Label"]
        ),
        "sep=;\n" + separated(VOTES, ";"),
        VOTES.encode("utf-8-sig"),
        separated(VOTES, "\t").encode("utf-16"),
        VOTES.replace("\n", "\r"),
        '"Votes,\nspring"\n\nSource,our team\n' + VOTES.replace("\n", "\n,,,,,\n"),
        VOTES.replace("\n", ",,\n"),
        VOTES + VOTES.splitlines()[0],
        VOTES.replace(VOTES.splitlines()[0], " ZDROJ ,Premisa,hypotéza,Autor,anotátor_1,ANN2"),
        VOTES.replace("Entailment", " vyplývanie").replace("Neutral", "N").replace("Other", "INÉ"),
    ],
    ids=lambda content: f"{len(content)} long",
)
def test_the_way_a_file_was_saved_changes_nothing(saved, content):
    assert gold(read(saved(content))) == GOLD


def test_gzipped_json_lines(saved, tmp_path):
    plain = write_jsonl(tmp_path / "rows.jsonl", csv_rows(VOTES))
    assert gold(read(saved(gzip.compress(plain.read_bytes()), "ROWS.JSONL.GZ"))) == GOLD


def test_a_code_page_is_not_guessed_without_a_language():
    assert "--encoding" in refusal(FIXTURES / "votes-excel.csv")
    assert gold(read(FIXTURES / "votes-excel.csv", encoding="windows-1250")) == GOLD


@pytest.mark.parametrize("name", ["literal-text.csv", "quoted.tsv"])
def test_text_is_never_retyped(name):
    assert [item.fields["hypothesis"] for item in read(FIXTURES / name)] == LITERAL


def test_stray_quotes_in_a_tsv_are_text(saved):
    premises = [item.fields["premise"] for item in read(FIXTURES / "open-quote.tsv")]
    assert premises == ['"Poď sem,“ zavolala matka.', "Pes spí.", 'Obrazovka má 24" a je nová.']
    pairing_up = saved('premise\thypothesis\n"Go, he said.\tA\nIt is 24"\tB\n', "corpus.tsv")
    assert [item.fields["premise"] for item in read(pairing_up)] == ['"Go, he said.', 'It is 24"']


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip), min_size=1))
@pytest.mark.parametrize("separator", ",;\t")
def test_any_text_is_read_verbatim(tmp_path_factory, separator, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["premise", "hypothesis"], *([text, "x"] for text in texts)]
        )
    assert [item.fields["premise"] for item in read(path, language="sk")] == texts


def test_every_bad_row_is_listed_with_its_column_and_cause():
    assert refusal(FIXTURES / "bad-rows.csv").splitlines() == [
        'bad-rows.csv, row 3, column "Annotator 1": "Entailmnet" is not a label of this project. '
        'Did you mean "Entailment"?',
        'bad-rows.csv, row 4, column "Hypothesis": This cell is empty. Fill it in or remove the row.',
        "Warning: bad-rows.csv, row 5: This repeats the pair in row 2. Both are kept.",
    ]


def test_a_fault_in_many_rows_is_one_line_that_names_them_all(tmp_path):
    rows = pairs(40, votes=["n"] * 4, author=None)
    rows[9]["votes"] = ["n"]
    (line,) = refusal(write_jsonl(tmp_path / "many.jsonl", rows)).splitlines()
    assert "rows 1–9, 11–40" in line
    assert "--first-votes" in line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("premise,hypothesis\n", "no items"),
        ("one,two\na,b\n", "--map premise=COLUMN"),
        ("premise,sentence1,hypothesis\na,b,c\n", "could each be the premise"),
        ("premise,Premise,hypothesis\na,b,c\n", "could each be the premise"),
        ("premise,premise,hypothesis\na,b,c\n", "could each be the premise"),
        ("premise,hypothesis,label\na,b,Neutral\n", "--label-is author|final"),
        ("premise,hypothesis,author,Jana,Peter\na,b,Other,Other,Other\n", "--vote-columns author,Jana,Peter"),
        ("premise,hypothesis\na,b,c\n", "row 2: This row has 3 cells"),
        ('premise,hypothesis\na,b\n"c,d\n', "row 3: A cell opens with a quotation mark"),
        ("id,premise,hypothesis\n7,a,b\n7,c,d\n", 'row 3, column "id": The id "7" is also in row 2'),
        ("premise,hypothesis\na,b\0\n", 'row 2, column "hypothesis": This cell holds a NUL'),
        (f"premise,hypothesis\na,{'b' * 20_001}\n", "limit of 20,000 characters"),
        ("premise,hypothesis,Annotator 1\na,b,2\n", '"2" is not a label'),
        (
            'premise,hypothesis,Annotator 1\na,b,"Other, Neutral"\nc,d,Other\n',
            '"Other, Neutral" is not a label',
        ),
        ("premise,hypothesis,Annotator 1\na,b,Undecided\n", '"Undecided" is not a label'),
        ("premise,hypothesis,label,gold\na,b,Undecided,Yes\n", "cannot be gold"),
        ("premise,hypothesis,annotator,label\na,b,Eva,n\na,b,EVA,e\n", 'row 3: "EVA" has already given'),
        ("id,premise,hypothesis,annotator,label\n1,a,b,Eva,n\n2,a,b,Jan,e\n", "the ids may number the votes"),
        ("premise,hypothesis,label1,annId1,label2,annId2\na,b,n,w1,n,w1\n", '"w1" has two votes'),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_wrong_or_ambiguous_is_named(saved, content, message):
    assert message in refusal(saved(content))


def test_bad_json_lines_are_all_named(saved):
    lines = [
        '{"premise": "a", "hypothesis": "b"}',
        "{oops",
        "[1]",
        '{"premise": "\\ud800", "hypothesis": 1.10}',
    ]
    message = refusal(saved("\n".join(lines), "rows.jsonl"))
    for cause in [
        "row 2: This line is not JSON",
        "row 3: This line is JSON, but",
        "surrogate",
        '"1.1" is stored as a number',
    ]:
        assert cause in message


def test_a_column_that_begins_late_in_json_lines_is_found(tmp_path):
    rows = pairs(700, author=None)
    rows[-1]["author"] = "Other"
    assert read(write_jsonl(tmp_path / "late.jsonl", rows))[-1].votes == [(3, "author", True)]


@pytest.mark.parametrize(
    "cell", ['"[""e"", ""n""]"', "\"['e', 'n']\"", "['e' 'n']", "e; n", "Entailment|Neutral"]
)
def test_a_list_in_a_cell_is_several_anonymous_votes(saved, cell):
    (item,) = read(saved(f"premise,hypothesis,votes\na,b,{cell}\n"), author_first=True)
    assert item.votes == [(0, "", True), (1, "", False)]


def test_a_label_beside_votes_is_only_an_extra(saved):
    (item,) = read(saved("premise,hypothesis,label,gold,Annotator 1\na,b,Other,Yes,Neutral\n"))
    assert item.given is None
    assert item.votes == [(1, "Annotator 1", False)]
    assert item.extras == {"label": "Other", "gold": "Yes"}


def test_a_lone_label_means_what_the_user_says(saved):
    path = saved("premise,hypothesis,label,author\na,b,Other,Eva\n")
    assert read(path, label_is="author")[0].votes == [(3, "Eva", True)]
    (final,) = read(path, label_is="final")
    assert (final.given, final.votes) == (("gold", 3), [])


def test_options_name_unusual_columns(saved):
    path = saved("Moje páry\nA,B,Jana,Peter\na,b,Other,Neutral\n")
    options = {
        "mapping": {"Premise": "a", "hypothesis": "B"},
        "vote_columns": ["Peter", "Jana"],
        "author_first": True,
    }
    (item,) = read(path, **options)
    assert item.fields == {"premise": "a", "hypothesis": "b"}
    assert item.votes == [(1, "Peter", True), (3, "Jana", False)]


def test_a_gzip_bomb_is_refused(saved, monkeypatch):
    monkeypatch.setattr("annotate.reading.formats.MAX_BYTES", 100_000)
    assert "over the limit" in refusal(saved(gzip.compress(b"a" * 5_000_000), "bomb.csv.gz"))


def test_an_empty_gold_cell_is_not_gold(saved):
    items = read(saved("premise,hypothesis,label,gold\na,b,e,Yes\nc,d,n,\n"))
    assert [item.given.status for item in items] == ["gold", "majority"]


def test_an_authors_label_beside_named_authors_and_votes(saved):
    path = saved("premise,hypothesis,author,label,Annotator 1,Annotator 2\na,b,Eva,o,n,e\n")
    assert "--label-is author" in refusal(path, author_first=True)
    assert read(path, label_is="author")[0].votes == [
        (3, "Eva", True),
        (1, "Annotator 1", False),
        (0, "Annotator 2", False),
    ]


def test_two_columns_of_votes_cannot_share_a_column_of_names(saved):
    file = saved("premise,hypothesis,label1,Label.1,annId1\nA.,B.,Neutral,Other,Jana\n")
    assert 'both go with the names in "annId1"' in refusal(file)
