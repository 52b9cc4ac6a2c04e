import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.items.importing import import_file
from annotate.models import Item, Project
from annotate.training.manual import current_manual
from tests.support import FIXTURES, csv_rows, import_rows, pairs, words


def upload(lead, content, name="file.csv"):
    return lead.post("/projects/pairs/import/", {"file": SimpleUploadedFile(name, content)}).url


def test_a_lead_creates_a_project_from_their_own_task_file(lead):
    task = SimpleUploadedFile("task.yaml", b"name: para\nfields: [first, second]\nlabels: [Yes, No]")
    response = lead.post("/new/", {"title": "Moje páry", "task": "nli4", "task_file": task, "votes": 5})
    project = Project.objects.get(slug="moje-pary")
    assert (project.task.label_names, project.votes_wanted) == (("Yes", "No"), 5)
    assert "There are no items yet" in lead.get(response.url).text


def test_an_annotator_cannot_create_projects(log_in):
    assert log_in("Ann").post("/new/", {"title": "Mine", "task": "nli4"}).status_code == 403


def test_the_preview_imports_nothing_until_confirmed(lead):
    url = upload(lead, (FIXTURES / "votes-excel.csv").read_bytes())
    assert "12 items with 36 votes" in words(lead.get(url))
    assert "The encoding is cp1250" in words(lead.get(url))
    assert not Item.objects.exists()
    lead.post(url), lead.post(url)
    assert Item.objects.count() == 12


def test_the_preview_lists_bad_rows_and_cannot_be_confirmed(lead):
    page = words(lead.post(upload(lead, (FIXTURES / "bad-rows.csv").read_bytes())))
    assert all(f"Row {row}" in page for row in (3, 4, 5))
    assert not Item.objects.exists()


def test_the_preview_takes_reading_options(lead):
    url = upload(lead, b"A,B,label\na,b,Other\n")
    assert "No column holds the premise" in lead.get(url).text
    lead.post(url + "?map_premise=B&map_hypothesis=A&label_is=author&split=Test")
    item = Item.objects.get()
    assert (item.fields, item.split, item.counts) == (
        {"premise": "b", "hypothesis": "a"},
        "test",
        (0, 0, 0, 1),
    )


def test_the_dashboard_shows_the_known_figures(project, lead):
    import_file(project, FIXTURES / "votes.csv")
    page = words(lead.get("/projects/pairs/"))
    for figure in [
        "8 Gold",
        "3 Majority",
        "1 Undecided",
        "All votes 12 items 0.664",
        " 0.673 ",
        "Obrázky 2 0 1 1 0",
    ]:
        assert figure in page
    assert "Annotator 2 imported 12" in page


def test_the_dashboard_asks_for_more_people(project, lead, log_in):
    import_file(project, FIXTURES / "to-label.csv")
    log_in("Ann")
    page = words(lead.get("/projects/pairs/"))
    assert "1 more person is needed. The present members cannot finish 12 items" in page
    log_in("Ben")
    assert "needed" not in words(lead.get("/projects/pairs/"))


@pytest.mark.parametrize("page", ["", "items/", "people/"])
def test_queries_do_not_grow_with_items_or_people(project, lead, page):
    def queries(count):
        rows = pairs(
            count, premise=f"{count}-{{}}", source="s{}", label1="n", annId1="w{}", label2="e", author=None
        )
        import_rows(project, rows, author_first=True)
        with CaptureQueriesContext(connection) as captured:
            assert lead.get(f"/projects/pairs/{page}").status_code == 200
        return len(captured)

    assert queries(2) == queries(40)


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("q=LADOVY+medved", [12]),
        ("q=%25", []),
        ("status=undecided", [10]),
        ("status=majority&label=0", [6, 9]),
        ("source=Obrázky&status=gold", [5, 7, 8]),
        ("label=9", []),
    ],
)
def test_searching_items(project, lead, query, numbers):
    import_file(project, FIXTURES / "votes.csv")
    page = lead.get(f"/projects/pairs/items/?{query}").text
    assert [int(number) for number in re.findall(r"items/(\d+)/", page)] == numbers


def test_users_text_stays_text_on_pages_and_in_spreadsheets(project, lead):
    import_file(project, FIXTURES / "literal-text.csv")
    page = lead.get("/projects/pairs/items/").text
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; &lt;b&gt;" in page
    assert "{{ 7*7 }}" in page
    guarded, exact = (
        [row["Hypothesis"] for row in csv_rows(lead.get(f"/projects/pairs/gold.csv{query}").getvalue())]
        for query in ("", "?exact")
    )
    assert exact == [row["Hypothesis"] for row in csv_rows(FIXTURES / "literal-text.csv")]
    assert [text for text in guarded if text not in exact] == ["'=1+1", "'@user ahoj", "'- Áno, povedal."]


def test_editing_the_manual_makes_a_version_that_volunteers_must_see(project, lead, log_in):
    ann = log_in("Ann")
    ann.post("/projects/pairs/manual/", {"version": 1})
    example = {"field_premise": "P", "field_hypothesis": "H", "label": "Other", "reason": "Because <i>."}
    form = {"form-TOTAL_FORMS": 3, "form-INITIAL_FORMS": 1, "form-0-DELETE": "on"}
    form |= {f"form-1-{name}": value for name, value in example.items()}
    text = "**Bold** <script>x</script> [a](javascript:x) ![b](http://example.invalid/b.png)"
    lead.post("/projects/pairs/manual/edit/", {"text": text, **form})
    assert [e["reason"] for e in current_manual(project).examples] == ["Because <i>."]
    page = ann.get("/projects/pairs/label/", follow=True).text
    assert "The manual has changed" in page
    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert not re.search('href="javascript|<img src="http|<i>', page)


def test_a_lead_trying_the_screen_reserves_nothing(project, lead):
    import_rows(project, pairs(1))
    assert "Premise 0." in lead.get("/projects/pairs/label/").text
    assert not lead.member.assignments.exists()


def test_a_manual_saved_meanwhile_is_not_overwritten_unseen(project, lead):
    form = {"form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0, "based_on": 1}
    lead.post("/projects/pairs/manual/edit/", {"text": "First", **form})
    page = lead.post("/projects/pairs/manual/edit/", {"text": "Second", **form}).text
    assert "Version 2 was saved while you were editing" in page
    assert ("Second" in page, 'name="based_on" value="2"' in page) == (True, True)
    assert current_manual(project).text == "First"
