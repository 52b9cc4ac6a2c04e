import io
import json
import zipfile

import openpyxl
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from adjudicate.exports.files import ENDINGS, write_sheet
from adjudicate.exports.rows import gold_sheet
from adjudicate.exports.writing import export
from adjudicate.releases.freezing import make_release
from adjudicate.snapshots import ItemSnapshot
from adjudicate.verdicts import Status, Verdict
from annotate.items.importing import import_file
from annotate.projects import create_project
from annotate.tasks import load_task
from evaluation.runs.starting import ModelSettings, start_model_run
from tercet.errors import TercetError
from tercet.exporting.card import write_for_card
from tercet.exporting.datasets import gather
from tercet.jobs.running import run_here
from tests.annotate.files import GOLD, LITERAL, NLI4, gold, read
from tests.support import FIXTURES, csv_rows, import_rows, pairs

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("\r\n\t\"',;=_x01 "))


@pytest.fixture
def exported(project, tmp_path):
    def exported(name, of=project, release=None, **options):
        exported.notes = " ".join(
            export(gather(of, release, format=options.get("format", "gold")), tmp_path / name, **options)
        )
        return tmp_path / name

    return exported


def write_texts(path, texts):
    verdict = Verdict(Status.GOLD, 0)
    entries = [
        ItemSnapshot(str(n), "", "", {"premise": t, "hypothesis": "x"}, (3, 0, 0, 0), 3, verdict)
        for n, t in enumerate(texts)
    ]
    with path.open("wb") as file:
        write_sheet(file, gold_sheet(entries, task=NLI4), ending=path.suffix, exact=True)
    return path


@pytest.mark.parametrize("ending", ENDINGS)
@given(texts=st.lists(TEXTS.filter(str.strip), min_size=1, max_size=8))
@example(
    texts=[
        *LITERAL,
        "a\rb",
        "a\r\nb ",
        " _x000D_",
        "\x01\x1f\x85\u2028\ufffe",
        "\ufeffa",
        "<r>a</r>",
        "http://a.b",
    ]
)
def test_export_then_import_returns_any_text_unchanged(tmp_path_factory, ending, texts):
    path = write_texts(tmp_path_factory.getbasetemp() / f"any{ending}", texts)
    assert [record.fields["premise"] for record in read(path, language="sk")] == texts


@pytest.mark.parametrize(
    "text", ["_x005F_x0041_", "_x0041\r", "😀" * 20_000], ids=["overlap", "control", "long"]
)
def test_xlsx_refuses_what_it_cannot_hold_and_names_the_row(tmp_path, text):
    with pytest.raises(TercetError, match='Row 3, column "Premise"'):
        write_texts(tmp_path / "no.xlsx", ["fine", text])


def test_xlsx_cells_are_text(tmp_path):
    cells = openpyxl.load_workbook(write_texts(tmp_path / "literal.xlsx", LITERAL)).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in LITERAL]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("format", ["gold", "votes"])
def test_every_table_reads_back_as_the_gold_rows(project, exported, ending, format):
    import_file(project, FIXTURES / "votes.csv")
    assert gold(read(exported(f"out{ending}", format=format))) == GOLD


def test_a_finished_set_exports_the_rows_that_it_came_with(project, exported):
    import_file(project, FIXTURES / "gold.csv")
    assert csv_rows(exported("gold.csv")) == GOLD
    assert csv_rows(exported("only.csv", only_gold=True)) == [row for row in GOLD if row["Gold"] == "Yes"]
    assert "Wrote 8 items; left out 0 pending and 4 not gold." in exported.notes


def test_json_lines_carry_id_and_split_and_readable_letters(project, exported):
    import_file(project, FIXTURES / "votes.csv")
    first = exported("gold.jsonl").read_text(encoding="utf-8").splitlines()[0]
    assert json.loads(first) == {"id": "1", "split": "test", **GOLD[0]}
    assert "štít" in first


def test_a_guarded_sentence_keeps_its_offsets_true(db, exported):
    wic = create_project(slug="wic", task=load_task("wic"))
    import_rows(
        wic,
        [{"lemma": "key", "sentence1": "- The key.", "sentence2": "A key.", "label": 1}],
        label_is="final",
    )
    (row,) = csv_rows(exported("wic.csv", wic))
    assert row["sentence1"] == "'- The key."
    assert [row[f"sentence{n}"][int(row[f"start{n}"]) : int(row[f"end{n}"])] for n in "12"] == ["key", "key"]
    assert "Guarded 1 cell" in exported.notes
    assert "--exact" in exported.notes


def test_no_name_leaves_in_any_export(project, caller, exported):
    import_rows(project, pairs(2, author="canary@example.org", label="n", note="CANARY"), label_is="author")
    for name in ("CANARY one", "CANARY two"):
        person = caller(name)
        person.member.manual_read = 1
        person.member.save()
        person.drain()
    release = make_release(project).release
    votes = csv_rows(exported("votes.csv", release=release, format="votes"))
    assert len({vote["voter"] for vote in votes}) == 3
    assert [(vote["by_author"], vote["manual_version"], vote["time"][:2]) for vote in votes[:2]] == [
        ("True", "", ""),
        ("False", "1", "20"),
    ]
    files = [*exported("hf", format="hf").rglob("*.*"), *exported("harness", format="lm-eval").rglob("*.*")]
    texts = [
        str(pq.read_table(f).to_pylist()) if f.suffix == ".parquet" else f.read_text("utf-8") for f in files
    ]
    assert "canary" not in f"{votes}{texts}".lower()


def test_the_card_states_protocol_ones_totals(project, exported):
    rows = []
    for label, other, total, majority in [
        ("e", "n", 204, 40),
        ("n", "c", 215, 60),
        ("c", "o", 178, 38),
        ("o", "e", 200, 30),
    ]:
        rows += [[label, label, other if n < majority else label] for n in range(total)]
    rows += [["e", "n", "c"]] * 3
    sources = ["Správy", "a|b <i>"]
    table = [
        {"premise": f"P{n}", "hypothesis": "H", "source": sources[n % 2], "votes": v}
        for n, v in enumerate(rows)
    ]
    import_rows(project, table, author_first=True)
    write_for_card(project, purpose="For testing.", licence="CC BY 4.0")
    release = make_release(project).release
    run_here(start_model_run(release, ModelSettings(model="commonest")).job)
    folder = exported("hf", release=release, format="hf")
    _, front, body = (folder / "README.md").read_text(encoding="utf-8").split("---\n", 2)
    for row in [
        "Entailment | 204",
        "Neutral | 215",
        "Contradiction | 178",
        "Other | 200",
        "Undecided | 3",
        "Yes | 629",
        "No | 171",
    ]:
        assert f"| {row} |" in body
    for text in [
        "800 items",
        r"a\|b \<i\>",
        "Fleiss' kappa",
        "2,400 were imported",
        "800 are marked",
        "### nli-sk",
        release.checksum,
    ]:
        assert text in body
    assert f"| Commonest label | test |  | counted in test | 797 | {215 / 797:.1%}"[:-1] in body
    assert "## Who the annotators are\n\nNot stated." in body
    metadata = yaml.safe_load(front)
    assert (metadata["language"], metadata["license"]) == (["sk"], "cc-by-4.0")
    assert metadata["dataset_info"]["splits"][0]["num_examples"] == 800
    first = pq.read_table(folder / "data/test-00000-of-00001.parquet").to_pylist()[0]
    assert (first["Label"], first["votes_entailment"], first["votes_neutral"]) == ("Entailment", 2, 1)


def test_an_export_overwrites_no_folder_and_a_failed_one_no_file(project, exported, tmp_path):
    import_rows(project, pairs(1, premise="_x0041\r", votes=["n", "n"]))
    (tmp_path / "old.xlsx").write_text("precious")
    for name, format, message in [(".", "hf", "is not empty"), ("old.xlsx", "gold", "cannot hold")]:
        with pytest.raises(TercetError, match=message):
            exported(name, format=format)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.xlsx", "precious")]


def test_the_browser_exports_a_release_as_a_zip(project, lead):
    import_file(project, FIXTURES / "votes.csv")
    make_release(project)
    lead.post("/projects/pairs/export/", {"card": "", "annotators": "Three students."})
    page = lead.post("/projects/pairs/export/", {"release": 1, "format": "hf", "ending": ".csv"}).url
    assert "Wrote 12 items" in lead.get(page).text
    archive = zipfile.ZipFile(io.BytesIO(lead.get(page + "?download").getvalue()))
    assert "Three students." in archive.read("README.md").decode()


def test_a_card_of_gold_items_gives_the_agreement_of_all(project, exported):
    import_file(project, FIXTURES / "votes.csv")
    folder = exported("hf", release=make_release(project).release, format="hf", only_gold=True)
    card = (folder / "README.md").read_text(encoding="utf-8")
    for text in (
        "8 items.",
        "the gold part of release pairs@1",
        "| Fleiss' kappa | 0.664 |",
        "all 12 finished items",
    ):
        assert text in card
