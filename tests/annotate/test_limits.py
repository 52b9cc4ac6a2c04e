"""Small inputs that stand for vast ones are refused, and their ordinary neighbours are read rightly.

benchmarks/limits.py measures the memory and the time.
"""

import gzip
import io
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotate.models import Item, ManualVersion, Member, Premise, Project
from annotate.projects import create_project
from annotate.reading import ReadError, read_items
from annotate.tasks import load_task, parse_task
from annotate.training.manual import current_manual, mark_read, save_manual
from annotate.writing.pictures import reencoded
from evaluation.probing.building import build_tasks
from evaluation.probing.files import read_task_file
from evaluation.probing.tasks import ProbingError
from evaluation.runs.predictions import read_predictions
from tercet.errors import TercetError
from tests import costly
from tests.costly import HEADER, gzipped, one_list, parquet, repeated, text_cell, workbook
from tests.support import import_rows, pairs

NLI = load_task("nli4")
LONG = "x" * 1_000_000
PAST_ALLOWANCE = "past the limit for a file of its size"
MANUAL = "/projects/pairs/manual/"
PEOPLE = "/projects/pairs/people/"


def read(path):
    with read_items(path, task=NLI) as reading:
        return list(reading)


def refusal(path):
    with pytest.raises(ReadError) as caught:
        read(path)
    return str(caught.value)


def upload(path):
    return SimpleUploadedFile(path.name, path.read_bytes())


@pytest.fixture
def writer(log_in):
    writer = log_in("Wanda", "writer")
    mark_read(writer.member, version=1)
    return writer


COSTLY = {
    "dictionary.parquet": lambda path: parquet(path, repeated(LONG, 60)),
    "categorical.parquet": lambda path: parquet(path, repeated(LONG, 60), store_schema=True),
    "emoji.parquet": lambda path: parquet(path, repeated(LONG + "😀", 15)),
    "prefixes.parquet": lambda path: parquet(
        path, pa.repeat(LONG, 45), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "list.parquet": lambda path: parquet(path, one_list(repeated(LONG, 120))),
    "nulls.parquet": lambda path: parquet(path, one_list(pa.nulls(3_000_000, pa.int8()))),
    "false-footer.parquet": lambda path: costly.understate_footer(parquet(path, pa.array([LONG * 55]))),
    "rows.parquet": lambda path: parquet(path, pa.repeat(1, 100_001)),
    "shared-string.xlsx": lambda path: workbook(
        path,
        ['<row><c t="s"><v>0</v></c></row>'] * 110,
        strings=[f"<si><t>{LONG}</t></si>"],
    ),
    "false-count.xlsx": lambda path: workbook(path, strings_attributes='uniqueCount="20000000"'),
    "spaces.json.gz": lambda path: gzipped(path, b" ", 51_000_000, before=b"[", after=b"]"),
    "objects.json.gz": lambda path: gzipped(path, b"{},", 1_000_000, before=b"[", after=b"{}]"),
    "empty-lines.csv.gz": lambda path: gzipped(path, b"\n", 1_000_000, before=HEADER + b"A.,B."),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_file_that_stands_for_too_much_is_refused(tmp_path, name):
    path = COSTLY[name](tmp_path / name)
    assert path.stat().st_size < 100_000
    assert PAST_ALLOWANCE in refusal(path)


def test_every_way_in_refuses_it(tmp_path, lead, writer, caller):
    path = parquet(tmp_path / "small.parquet", one_list(repeated(LONG, 120)))
    answers = [
        lead.post("/projects/pairs/import/", {"file": upload(path)}, follow=True),
        lead.post(
            "/projects/pairs/training/", {"upload": "", "file-file": upload(path), "file-kind": "practice"}
        ),
        writer.post("/projects/pairs/write/", {"upload": "", "file-file": upload(path), "file-source": "S"}),
        caller("Robot", "lead").client.post("/api/v1/projects/pairs/imports/", {"file": upload(path)}),
    ]
    assert [PAST_ALLOWANCE in answer.text for answer in answers] == [True] * 4
    assert not Item.objects.exists()
    assert not Premise.objects.exists()
    with pytest.raises(ReadError, match=PAST_ALLOWANCE):
        read_predictions(path, name=path.name, task=NLI, language="")


@pytest.mark.parametrize(
    "options",
    [
        *({"compression": codec} for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")),
        {"data_page_version": "2.0", "write_page_checksum": True, "write_page_index": True},
        {"use_dictionary": False, "column_encoding": {"premise": "DELTA_BYTE_ARRAY"}},
        {"row_group_size": 7, "data_page_size": 10, "write_batch_size": 2, "dictionary_pagesize_limit": 20},
    ],
    ids=str,
)
def test_parquet_is_read_however_it_is_packed(tmp_path, options):
    passage = "Dlhý úryvok. " * 1000
    extras = [{"tags": ["a", None, str(n)], "place": {"page": n}, "pair": [n, 1]} for n in range(30)]
    table = pa.Table.from_pylist(
        [{"premise": passage, "hypothesis": f"H{n}.", **extra} for n, extra in enumerate(extras)]
    )
    table = table.set_column(4, "pair", table["pair"].cast(pa.list_(pa.int64(), 2)))
    pq.write_table(table, tmp_path / "pairs.parquet", **options)
    items = read(tmp_path / "pairs.parquet")
    assert [item.extras for item in items] == extras
    assert {item.fields["premise"] for item in items} == {passage}


def test_a_parquet_file_with_a_damaged_page_or_no_rows_is_refused(tmp_path):
    path = parquet(tmp_path / "pairs.parquet", pa.array([1, 2]))
    path.write_bytes(b"PAR1" + b"\xff" * 8 + path.read_bytes()[12:])
    assert "damaged" in refusal(path)
    assert "no items" in refusal(parquet(path, pa.array([], pa.int8())))


@pytest.mark.parametrize(
    "rows",
    [
        f'<row r="600000">{text_cell("J600000", "x")}</row>',
        '<row r="600000">' + "<c/>" * 9 + "<c><v>1</v></c></row>",
        "<y:row xmlns:y='y' r='600000'><y:c t='n' r = 'J600000'><y:v>1</y:v></y:c></y:row>",
    ],
    ids=["named", "counted", "prefixed"],
)
def test_a_far_off_cell_is_named_though_the_sheet_states_no_size(tmp_path, rows):
    assert 'The sheet "Sheet" reaches to J600000' in refusal(workbook(tmp_path / "far.xlsx", [rows]))


def test_a_far_off_colour_or_hidden_sheet_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["premise", "hypothesis"])
    book.active.append(["A.", "B."])
    book.active["XFD1048576"].fill = openpyxl.styles.PatternFill("solid", "FFFF00")
    hidden = book.create_sheet("Old")
    hidden["A1"] = "x"
    hidden["XFD1048576"] = "x"
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "pairs.xlsx")
    assert [item.fields for item in read(tmp_path / "pairs.xlsx")] == [{"premise": "A.", "hypothesis": "B."}]


def test_a_workbook_is_measured_past_the_size_that_its_archive_states(tmp_path):
    path = costly.far_cell(tmp_path / "far.xlsx", "J", 600_000)
    with zipfile.ZipFile(path, "a") as archive:
        archive.getinfo("xl/worksheets/sheet1.xml").file_size = 10
        archive.comment = b"so that the index is written again"
    assert "reaches to J600000" in refusal(path)


def test_merged_cells_that_overlap_many_times_are_refused(tmp_path):
    merges = "<mergeCells>" + '<mergeCell ref="A2:B2"/>' * 10 + "</mergeCells>"
    assert "Merged cells overlap" in refusal(workbook(tmp_path / "merged.xlsx", after=merges))


@pytest.mark.parametrize("depth", [50, 700, 100_000])
def test_a_line_that_is_nested_too_deep_is_named(tmp_path, depth):
    (tmp_path / "deep.jsonl").write_text(costly.nested_line(49) + costly.nested_line(depth))
    assert refusal(tmp_path / "deep.jsonl") == (
        "deep.jsonl, row 2: Lists and objects are nested here past the limit of 50 deep. Flatten or remove them."
    )


def test_a_document_that_is_nested_too_deep_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text(f"[{costly.nested_line(700)}]")
    assert "row 1: Lists and objects are nested" in refusal(tmp_path / "deep.json")


def test_label_studio_cannot_repeat_a_long_text_for_each_of_many_annotations(tmp_path):
    annotation = {"result": [{"value": {"choices": ["Neutral"]}}]}
    task = {"data": {"premise": "A.", "hypothesis": "B.", "note": LONG}, "annotations": [annotation] * 50}
    (tmp_path / "export.json").write_text(json.dumps([task]))
    assert PAST_ALLOWANCE in refusal(tmp_path / "export.json")


def test_one_row_cannot_run_on_over_many_lines(tmp_path):
    path = gzipped(tmp_path / "row.csv.gz", f'"{LONG}\n",'.encode(), 6, before=HEADER)
    assert "row 2: This row is longer than the limit of 5,000,000" in refusal(path)


def test_a_small_file_is_read_however_well_it_packs(tmp_path):
    path = gzipped(tmp_path / "same.csv.gz", b"A.," + b"x" * 10_000 + b"\n", 1000, before=HEADER)
    assert path.stat().st_size < 20_000
    assert len(read(path)) == 1000


def test_probing_files_are_held_to_their_size(tmp_path):
    rows = gzipped(tmp_path / "task.txt.gz", b"tr\tA\t" + b"a " * 9000 + b"\n", 1200)
    with pytest.raises(ProbingError, match=PAST_ALLOWANCE):
        read_task_file(rows)
    words = "".join(f"{number}\t{'a' * 100}" + "\t_" * 8 + "\n" for number in range(1, 201))
    (tmp_path / "long.conllu.gz").write_bytes(gzip.compress(words.encode()))
    with pytest.raises(ProbingError, match="line 1: This text is longer than the limit of 20,000"):
        build_tasks([tmp_path / "long.conllu.gz"], vocabulary=str(tmp_path))


def picture(mode, size, format, **options):
    file = io.BytesIO()
    Image.new(mode, size, "white").save(file, format, **options)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("mode", "size", "format", "options"),
    [
        ("RGB", (4100, 4100), "WEBP", {"lossless": True, "method": 0, "quality": 0}),
        ("LA", (5200, 5200), "PNG", {"compress_level": 1}),
        ("L", (1, 70_000), "PNG", {}),
    ],
)
def test_a_picture_that_would_take_too_much_memory_is_refused(mode, size, format, options):
    with pytest.raises(TercetError, match="too large for its format"):
        reencoded(picture(mode, size, format, **options))


def test_a_progressive_jpeg_is_judged_by_its_header():
    content = picture("CMYK", (8, 8), "JPEG", progressive=True).getvalue()
    size_at = content.index(b"\xff\xc2") + 5
    enlarged = content[:size_at] + (5800).to_bytes(2) * 2 + content[size_at + 4 :]
    with pytest.raises(TercetError, match="too large for its format"):
        reencoded(io.BytesIO(enlarged))


def test_a_jpeg_of_endless_scans_is_refused():
    content = picture("L", (8, 8), "JPEG", progressive=True).getvalue()
    last_scan = content[content.rindex(b"\xff\xda") : -2]
    with pytest.raises(TercetError, match="A picture must be"):
        reencoded(io.BytesIO(content[:-2] + last_scan * 100 + content[-2:]))


def test_a_phones_largest_photograph_is_taken():
    photograph = picture("RGB", (8160, 6120), "JPEG", subsampling="4:4:4")
    assert Image.open(io.BytesIO(reencoded(photograph))).size == (1600, 1200)


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (costly.task_with_manual("a" * 100_001), "manual en text: This has 100,001 characters"),
        (costly.task_with_aliases(120), "aliases written out, this is past the limit"),
        (costly.TASK + "export: " + "[" * 30 + "]" * 30, "line 4: This is nested past the limit of 20"),
        (costly.TASK + "".join(f"key{n}: a\n" for n in range(60)), "There are more errors, 60 in all"),
    ],
    ids=["manual", "aliases", "depth", "errors"],
)
def test_a_task_file_is_held_to_its_limits(definition, message):
    with pytest.raises(TercetError, match=message):
        parse_task(definition.encode())


def test_a_task_file_may_use_anchors_and_have_a_long_manual():
    task = parse_task(costly.task_with_aliases(30).encode())
    assert [len(manual.examples) for manual in task.manual.values()] == [30] * 30
    assert len(parse_task(costly.task_with_manual("a" * 100_000).encode()).manual["en"].text) == 100_000


REFERENCES = costly.reference_links(address=2000, uses=600)


@pytest.mark.parametrize("text", [REFERENCES, costly.sparse_tables(1)], ids=["references", "table"])
def test_a_manual_that_renders_huge_is_refused_and_what_was_typed_is_kept(project, lead, text):
    page = lead.post(f"{MANUAL}edit/", {"text": text, "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0})
    assert "too large a page" in page.text
    assert text.strip() in page.text
    assert current_manual(project).number == 1
    with pytest.raises(TercetError, match="too large a page"):
        create_project(slug="own", task=parse_task(costly.task_with_manual(text).encode()))
    assert Project.objects.count() == 1


def test_the_editor_takes_as_long_a_manual_as_a_task_file_does(project, lead):
    def save(text):
        return lead.post(f"{MANUAL}edit/", {"text": text, "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0})

    assert "the limit is 100,000" in save("a" * 100_001).text
    section = "## Rule\n\nSee **this** [guide][g].\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n" + "Plain words. " * 30
    save("[g]: https://example.org/guide\n\n" + f"{section}\n\n" * 200)
    page = lead.get(MANUAL).text
    assert page.count('<a href="https://example.org/guide">guide</a>') == 200
    assert page.count("<td>2</td>") == 200


def test_a_stored_text_that_renders_huge_is_shown_as_typed_and_can_still_get_examples(project, log_in):
    text = f"<b>Bold</b>\n\n{REFERENCES}"
    ManualVersion.objects.update(text=text)
    Project.objects.update(consent=text)
    jana = log_in("Jana")
    Member.objects.update(exempt=False)
    for address in (MANUAL, "/projects/pairs/consent/"):
        page = jana.get(address).text
        assert "&lt;b&gt;Bold&lt;/b&gt;" in page
        assert "[a] " * 599 in page
        assert len(page) < 30_000
    assert save_manual(project, text=text, examples=[]).number == 2


def test_premises_stop_at_the_first_row_too_many(writer):
    rows = "".join(f"Veta {number}.,S\n" for number in range(5001))
    file = SimpleUploadedFile("p.csv", f"premise,source\n{rows},S\n".encode())
    assert (
        "5,000 rows at most" in writer.post("/projects/pairs/write/", {"upload": "", "file-file": file}).text
    )


def test_the_people_page_grows_with_members_plus_voters_and_any_voter_can_be_linked(project, lead):
    import_rows(project, pairs(120, author=None, annotator="Worker {}", label="Neutral"))
    Member.objects.bulk_create(Member(project=project, name=f"M{n}", role="annotator") for n in range(50))
    first = lead.get(PEOPLE).text
    assert len(first) < 120_000
    assert "Worker 119" not in first
    assert "Worker 119" in lead.get(f"{PEOPLE}?page=2").text
    assert "Worker 119" in lead.get(f"{PEOPLE}?find=worker+119").text
    voter = project.members.get(name="Worker 119")
    chosen = lead.get(f"{PEOPLE}?page=2&voter={voter.pk}").text
    (address,) = re.findall(r'action="([^"]*/link/[^"]*)"', chosen)
    member = project.members.get(name="M7")
    after = lead.post(address, {"member": member.pk}, follow=True)
    voter.refresh_from_db()
    assert voter.same_as == member
    assert re.search(r"Worker 119</th>.*M7 ·", after.text, re.S)
