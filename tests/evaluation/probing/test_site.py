"""Probing in the browser: stored sets, runs, charts and the volunteers' line."""

import hashlib
from collections import Counter
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction
from scipy.stats import binomtest

from annotate.models import Activity, Item, Project
from annotate.people.members import add_member
from evaluation.models import ProbeFile, ProbeResult, ProbeRun, ProbeSet
from evaluation.probe_sets import running
from tests.evaluation.models.tiny import save_tiny_encoder
from tests.support import Caller, csv_rows, run_jobs

# Model-written. The first word gives the class away, so that a probe has something to find.
SHIFT = "".join(
    f'{split}\t{label}\t{word} "pes" <b>spí</b> {split} {n}\t{split}{label}{n}\n'
    for split in ("tr", "va", "te")
    for n in range(10)
    for label, word in (("O", "aaaa"), ("I", "zzzz"))
)


def make_set(client, files, kind="tasks", title="=Tweets"):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    settings = {"seed": 0, "max_rows": 100, "vocabulary": "tiny", "parser": "xx_core_none"}
    page = client.post("/probing/", {"title": title, "kind": kind, "uploads": uploads, **settings}).url
    run_jobs()
    return page


@pytest.fixture
def page(lead):
    return make_set(lead, {"bigram_shift.tsv": SHIFT})


@pytest.fixture
def models(settings, tmp_path):
    settings.MODELS_DIR = str(tmp_path)
    save_tiny_encoder(tmp_path / "tiny")
    save_tiny_encoder(tmp_path / "other", seed=1)


def test_a_stored_set_is_frozen_and_has_the_checksum_of_its_files(lead, page):
    assert lead.get(f"{page}bigram_shift.tsv").content == SHIFT.encode()
    listing = f"{hashlib.sha256(SHIFT.encode()).hexdigest()}  bigram_shift.tsv\n"
    assert hashlib.sha256(listing.encode()).hexdigest() in lead.get(page).text
    for model, change in ((ProbeSet, {"checksum": "0"}), (ProbeFile, {"content": ""})):
        with pytest.raises(IntegrityError), transaction.atomic():
            model.objects.update(**change)


def test_a_set_is_its_owners(page, log_in):
    other = log_in("Otto", "lead")
    assert "Tweets" not in other.get("/probing/").text
    assert other.get(page).status_code == other.get(f"{page}bigram_shift.tsv").status_code == 404


def test_a_bad_file_is_explained_and_the_set_can_be_removed(lead):
    page = make_set(lead, {"bigram_shift.tsv": SHIFT + "test2\tO\tA text\tid\n"})
    assert "line 61" in lead.get(page).text
    lead.post(page, {"model": "some/model"})
    assert not ProbeRun.objects.exists()
    lead.post(page, {"remove": ""})
    assert not ProbeSet.objects.exists()


def test_a_corpus_without_a_parser_gives_the_other_tasks_and_says_why(lead, settings, tmp_path):
    settings.MODELS_DIR = str(tmp_path)
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "vocab.txt").write_text("word\n")
    corpus = "".join(" ".join(f"w{n}x{index}" for index in range(5 + n % 36)) + "\n" for n in range(400))
    text = lead.get(make_set(lead, {"tweets.txt": corpus}, kind="corpus")).text
    assert set(ProbeFile.objects.values_list("name", flat=True)) == {"sent_len", "bigram_shift"}
    assert "TreeDepth was not built" in text
    assert "spacy download xx_core_none" in text


def test_volunteers_label_a_sample_blind_and_their_majority_is_the_human_line(lead, page):
    assert "has 8 texts" in lead.post(f"{page}bigram_shift/volunteers/", {"size": 8}, follow=True).text
    lead.post(f"{page}bigram_shift/volunteers/", {"size": 8})
    project = Project.objects.exclude(slug="pairs").get()
    texts = [item.fields["text"] for item in Item.of(project)]
    assert Counter((text[:4], " te " in text) for text in texts) == {("aaaa", True): 4, ("zzzz", True): 4}
    # One is always right, one always wrong, and the third is wrong twice: so is the majority.
    for name, wrong_on in (("Jana", []), ("Peter", texts), ("Eva", texts[:2])):
        volunteer = Caller(add_member(project, name=name))
        while assignments := volunteer.next()["assignments"]:
            assert set(assignments[0]) == {"id", "fields", "skipped"}
            (text,) = assignments[0]["fields"].values()
            volunteer.vote(assignments[0], "OI"[text.startswith("z") != (text in wrong_on)])
    (row,) = csv_rows(lead.get(f"{page}results.csv").content)
    assert (row["Probe"], row["Accuracy"], row["Texts"], row["Set"]) == (
        "Volunteers",
        "0.75",
        "8",
        "'=Tweets",
    )
    assert [float(row["Low"]), float(row["High"])] == pytest.approx(
        binomtest(6, 8).proportion_ci(method="wilson")
    )
    assert "75.0" in lead.get(page).text


@pytest.mark.heavy("models")
def test_two_models_stand_side_by_side_in_the_chart_and_the_csv(lead, page, models):
    for model in ("tiny", "other", "absent/../model"):
        lead.post(page, {"model": model})
    run_jobs()
    assert [run.job.state for run in ProbeRun.objects.all()] == ["done", "done"]
    rows = csv_rows(lead.get(f"{page}results.csv").content)
    layers = ProbeRun.objects.first().details["layers"] + 1
    assert Counter((row["Model"], row["Probe"]) for row in rows if row["Model"]) == {
        (model, probe): 3 * layers for model in ("tiny", "other") for probe in ("Encoder", "Random weights")
    }
    assert {row["Probe"]: row["Accuracy"] for row in rows if not row["Model"]} == {
        "Commonest class": "0.5",
        "Length only": "0.5",
        "Bag of words": "1.0",
    }
    assert [(row["Model"], row["Accuracy"]) for row in rows if row["Best"] == "Yes"] == [
        ("tiny", "1.0"),
        ("other", "1.0"),
    ]
    assert {row["Checksum"] for row in rows} == {ProbeSet.objects.get().checksum}
    chart = " ".join(
        ElementTree.fromstring(lead.get(f"{page}bigram_shift.svg?pooling=max").content).itertext()
    )
    assert all(name in chart for name in ("tiny", "other", "Bag of words"))


@pytest.mark.heavy("models")
def test_a_failed_run_resumes_after_its_last_finished_task(lead, models, monkeypatch):
    page = make_set(lead, {"first.tsv": SHIFT, "second.tsv": SHIFT})
    real = running.probe_task
    calls = []

    def probe_task(*arguments, **options):
        calls.append(1)
        if len(calls) == 2:
            raise MemoryError
        return real(*arguments, **options)

    monkeypatch.setattr(running, "probe_task", probe_task)
    lead.post(page, {"model": "tiny"})
    run_jobs()
    assert "ran out of memory" in lead.get(page).text
    lead.post(f"{page}runs/{ProbeRun.objects.get().pk}/", {"action": "resume"})
    run_jobs()
    assert (len(calls), ProbeResult.objects.count(), ProbeRun.objects.get().job.state) == (3, 2, "done")


@pytest.mark.heavy("models")
def test_the_commands_build_and_probe_with_no_database(site):
    (site.folder / "vocab.txt").write_text("word\n")
    corpus = "".join(" ".join(f"w{n}x{index}" for index in range(5 + n % 36)) + "\n" for n in range(200))
    (site.folder / "tweets.txt").write_text(corpus)
    built = site.run(
        "probe", "build", "tweets.txt", "-o", "set", "--vocabulary", "vocab.txt", "--parser", "none"
    )
    assert built.split() == ["set/sent_len.tsv", "set/bigram_shift.tsv"]
    result = site.json("probe", "run", "set", "--model", save_tiny_encoder(site.folder / "tiny"))
    assert result["checksum"] in (site.folder / "set" / "report.txt").read_text()
    assert result["tasks"]["bigram_shift"]["baselines"]["commonest"]["value"] == 0.5
    assert len(result["tasks"]["sent_len"]["classes"]) == 8
    assert not (site.data / "tercet.sqlite3").exists()


def test_a_corrected_text_has_no_known_class(lead, page):
    lead.post(f"{page}bigram_shift/volunteers/", {"size": 4})
    project = Project.objects.exclude(slug="pairs").get()
    lead.post(f"/projects/{project.slug}/items/1/correct/", {"field_text": "Another text altogether."})
    for name in ("Jana", "Peter", "Eva"):
        volunteer = Caller(add_member(project, name=name))
        while assignments := volunteer.next()["assignments"]:
            volunteer.vote(assignments[0], "OI"[assignments[0]["fields"]["text"].startswith("z")])
    (row,) = csv_rows(lead.get(f"{page}results.csv").content)
    assert (Item.of(project).count(), row["Texts"], row["Accuracy"]) == (4, "3", "1.0")


def test_each_act_on_a_set_or_a_run_is_logged_once(lead):
    Activity.objects.all().delete()
    page = make_set(lead, {"bigram_shift.tsv": SHIFT}, title="Tweets")
    lead.post(page, {"model": "absent/../model"})
    lead.post(page, {"model": "some/model"})
    run = ProbeRun.objects.get()
    states = []
    for action in ("cancel", "resume", "unknown", "remove"):
        lead.post(f"{page}runs/{run.pk}/", {"action": action})
        run.job.refresh_from_db()
        states.append(run.job.state)
    lead.post(page, {"remove": ""})
    assert states == ["cancelled", "open", "open", "cancelled"]
    entries = Activity.objects.order_by("pk")
    assert [entry.text for entry in entries] == [
        "Made the probing set Tweets",
        "Probing some/model on Tweets",
        "Cancelled the probing of some/model on Tweets",
        "Resumed the probing of some/model on Tweets",
        "Removed the probing of some/model on Tweets",
        "Removed the probing set Tweets",
    ]
    assert {entry.user_id for entry in entries} == {int(lead.session["_auth_user_id"])}
