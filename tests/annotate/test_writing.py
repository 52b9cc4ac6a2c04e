import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotate.models import Item, Member, Premise, Project
from annotate.projects import create_project
from annotate.tasks import load_task
from annotate.training.manual import mark_read, save_manual
from tests.support import Caller, import_rows, pairs, words

DESK = "/projects/pairs/write/"
FOUR = ["Zviera spí.", "Pes je starý.", "Pes beží.", "Vlak mešká."]


@pytest.fixture
def writer(log_in):
    writer = log_in("Wanda", "writer")
    mark_read(writer.member, version=1)
    return writer


def add(writer, premise="Pes spí.", source="Správy", **more):
    return writer.post(DESK, {"field_premise": premise, "source": source, **more})


def send(writer, url, hypotheses, premise="Pes spí.", action="send"):
    form = {f"label_{place}": text for place, text in enumerate(hypotheses)}
    return writer.post(url, {"field_premise": premise, "action": action, **form}, follow=action != "autosave")


def test_each_hypothesis_becomes_an_item_with_its_authors_vote(writer, caller):
    send(writer, add(writer).url, FOUR)
    items = Item.objects.order_by("number")
    assert [(i.fields["hypothesis"], i.source, i.counts.index(1)) for i in items] == [
        (h, "Správy", n) for n, h in enumerate(FOUR)
    ]
    assert list(writer.member.votes.values_list("place", "by_author")) == [(1, True)] * 4
    assert (Caller(writer.member).drain(), len(caller("Ann").drain())) == ([], 4)


def test_a_draft_is_kept_and_is_no_item(writer):
    url = add(writer).url
    assert send(writer, url, ["Half a thou"], "A new premise", action="autosave").status_code == 204
    page = writer.get(url).text
    assert ("Half a thou" in page, "A new premise" in page, Item.objects.count()) == (True, True, 0)


def test_a_writer_reads_a_changed_manual_and_stops_on_failing_the_qualification(project, writer):
    url = add(writer).url
    save_manual(project, text="New rules.", examples=[])
    assert writer.get(url).url == "/projects/pairs/manual/"
    send(writer, url, FOUR[:1])
    Member.objects.update(qualified=False)
    Project.objects.update(pass_mark=50)
    send(writer, url, FOUR)
    assert Item.objects.count() == 1


def test_nothing_or_a_copy_of_the_premise_is_not_sent(writer):
    url = add(writer).url
    assert "at least one sentence" in send(writer, url, []).text
    assert "only repeats" in send(writer, url, ["pes spí"]).text
    assert not Item.objects.exists()


def test_the_balance_asks_for_what_is_short_and_counts_only_ones_own(project, writer):
    import_rows(project, pairs(9, author="Other", source="CANARY"))
    send(writer, add(writer).url, FOUR[:3])
    add(writer, "Mačka spí.", "správy"), add(writer, "Dve deti.", "Obrázky")
    page = words(writer.get(DESK))
    for text in ("Labels that are short: Other The", "fewest pairs: Obrázky", "Správy 1 1 1 0 All"):
        assert text in page
    assert "CANARY" not in page


def test_a_pair_is_editable_until_its_first_blind_vote(writer, caller):
    url = add(writer).url
    ann = caller("Ann")
    send(writer, url, FOUR[:1])
    stale = ann.take()
    send(writer, url, ["Niekto spí."])
    assert ann.vote(stale).status_code == 404
    fresh = ann.take()
    assert fresh["fields"]["hypothesis"] == "Niekto spí."
    ann.vote(fresh)
    for late in (
        send(writer, url, ["Too late.", FOUR[1]]),
        send(writer, url, ["Niekto spí.", FOUR[1]], "Too late."),
    ):
        assert ("can no longer be changed" in late.text, FOUR[1] in late.text) == (True, True)
    assert Item.objects.count() == 1
    writer.post(url, {"label_1": FOUR[1], "action": "send"})  # a browser sends no locked box
    assert [list(item.fields.values()) for item in Item.objects.order_by("number")] == [
        ["Pes spí.", "Niekto spí."],
        ["Pes spí.", FOUR[1]],
    ]


def test_duplicates_and_give_away_words_are_warned_of_first(project, writer):
    import_rows(project, [{"premise": "Pes spí.", "hypothesis": FOUR[0]}])
    for number in range(3):
        send(writer, add(writer, f"P{number}").url, ["", "", f"Nikdy {number}."], premise=f"P{number}")
    url = add(writer).url
    last = [FOUR[0], "", "Pes nikdy nespí."]
    page = words(send(writer, url, last))
    assert "The project already has this pair." in page
    assert "“nikdy” gives the label away: 4 of your 4 uses are under Contradiction." in page
    assert Item.objects.count() == 4
    send(writer, url, last, action="anyway")
    assert Item.objects.count() == 6
    assert "stands under two labels" in send(writer, add(writer, "Q").url, ["Same."] * 2, "Q", "anyway").text


def test_premises_come_from_a_file_once(writer):
    def upload():
        file = SimpleUploadedFile(
            "p.csv", "Zdroj;Premisa\nObrázky;Dve deti, jedny sane.\n;Pes spí.\n".encode("cp1250")
        )
        return words(writer.post(DESK, {"upload": "", "file-file": file, "file-source": "Iné"}, follow=True))

    assert ("Added: 2." in upload(), "Added: 0." in upload()) == (True, True)
    assert [(p.source, p.texts["premise"]) for p in Premise.objects.order_by("pk")] == [
        ("Obrázky", "Dve deti, jedny sane."),
        ("Iné", "Pes spí."),
    ]


@pytest.mark.parametrize("heading", ["", "Premisa\r\n", "Moje vety\r\n\r\nPREMISA\r\n"])
def test_premises_come_from_plain_lines(writer, heading):
    file = SimpleUploadedFile(
        "p.txt", f'{heading}Dve deti, jedny sane.\r\n\r\n"Pes" spí; ľahol si.'.encode("cp1250")
    )
    writer.post(DESK, {"upload": "", "file-file": file, "file-source": "Iné"})
    assert [p.texts["premise"] for p in Premise.objects.order_by("pk")] == [
        "Dve deti, jedny sane.",
        '"Pes" spí; ľahol si.',
    ]


@pytest.mark.parametrize("name", ["p.csv", "p.txt"])
def test_a_source_gets_one_name_within_a_file(writer, name):
    file = SimpleUploadedFile(name, "source,premise\nSprávy,A.\nspravy,B.\n".encode())
    writer.post(DESK, {"upload": "", "file-file": file})
    assert list(Premise.objects.values_list("source", flat=True)) == ["Správy"] * 2


def test_a_picture_is_reencoded_and_seen_by_its_writer_and_leads_alone(writer, lead, log_in):
    assert "A picture must be" in add(writer, picture=SimpleUploadedFile("a.png", b"<svg onload=x>")).text
    file = io.BytesIO()
    exif = Image.Exif()
    exif[0x010F], exif[0x0112] = "CANARY", 6  # the camera's maker, and "lying on its side"
    Image.new("RGB", (3200, 1600)).save(file, "JPEG", exif=exif, comment="CANARY")
    url = add(writer, picture=SimpleUploadedFile("a.jpg", file.getvalue() + b"CANARY")).url + "picture.jpg"
    shown = lead.get(url).content
    assert (Image.open(io.BytesIO(shown)).size, b"CANARY" in shown, writer.get(url).content) == (
        (800, 1600),
        False,
        shown,
    )
    assert [log_in(role, role).get(url).status_code for role in ("annotator", "reviewer")] == [403, 403]
    send(writer, url.removesuffix("picture.jpg"), FOUR[:1])
    assert url in lead.get("/projects/pairs/items/1/").text


class TestWordInContext:
    @pytest.fixture
    def project(self, db):
        return create_project(slug="pairs", task=load_task("wic"))

    def test_marks_become_offsets_in_code_points(self, writer):
        shared = {"field_lemma": "key", "field_sentence1": "😀 The key, that [[key]]."}
        assert (
            "needs its word marked"
            in writer.post(DESK, {**shared, "field_sentence1": "A key.", "source": "s"}).text
        )
        writer.post(
            writer.post(DESK, {**shared, "source": "s"}).url,
            {**shared, "label_1": "Two [[keys]].", "action": "send"},
        )
        assert Item.objects.get().fields == {
            "lemma": "key", "sentence1": "😀 The key, that key.", "sentence2": "Two keys.",
            "start1": 16, "end1": 19, "start2": 4, "end2": 8,
        }  # fmt: skip

    def test_the_target_is_no_give_away_but_another_word_is_warned_of(self, writer):
        def write(number, sentence):
            shared = {"field_lemma": "key", "field_sentence1": f"A [[key]] {number}."}
            url = writer.post(DESK, {**shared, "source": "s"}).url
            return writer.post(url, {**shared, "label_0": sentence, "action": "send"}, follow=True).text

        for number in range(5):
            write(number, f"[[Key]] {number}.")
        assert "You marked “door”. Is that a form of “key”?" in write(5, "Its [[door]] keys.")
        assert 'id="id_label_0_error"' in write(6, "No mark.")
        assert Item.objects.count() == 5
