"""Jobs that an earlier version queued still run, and what they store keeps its keys."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.items.uploads import save_upload
from annotate.models import User
from evaluation.models import ProbeSet
from tercet.jobs import control
from tests.evaluation.models.tiny import save_tiny_encoder
from tests.evaluation.probing.corpora import NOUNS, conllu, nonsense
from tests.support import run_jobs

pytestmark = pytest.mark.django_db

TASK = "".join(
    f"{split}\t{label_name}\t{split} text {label_name} {number}\t{split}{label_name}{number}\n"
    for split, count in (("tr", 3), ("va", 2), ("te", 1))
    for label_name in "OI"
    for number in range(count)
)


@pytest.fixture(autouse=True)
def models_folder(settings, tmp_path):
    settings.MODELS_DIR = str(tmp_path)


def filled_set(file_name, content, *, build):
    probe_set = ProbeSet.objects.create(owner=User.objects.create(name="Lea"), title="Tweets")
    upload = save_upload(probe_set, SimpleUploadedFile(file_name, content.encode()))
    params = {"set": probe_set.pk, "uploads": [upload.token], "build": build}
    control.start("probe-set", scope=probe_set.scope, title="Tweets", params=params)
    run_jobs()
    probe_set.refresh_from_db()
    return probe_set


def test_a_queued_job_reads_ready_made_files():
    probe_set = filled_set("bigram_shift.tsv", TASK, build=None)
    file = probe_set.files.get()
    assert probe_set.report == {}
    assert (file.name, file.content) == ("bigram_shift", TASK)
    assert file.sizes == [["I", 3, 2, 1], ["O", 3, 2, 1]]


def test_a_queued_job_builds_from_a_corpus(tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "vocab.txt").write_text("\n".join(NOUNS))
    options = {"seed": 3, "max_rows": 40, "vocabulary": "tiny", "parser": "xx_core_none", "language": "sk"}
    probe_set = filled_set("tweets.conllu", conllu(nonsense(200)), build=options)
    assert set(probe_set.report) == {"texts", "dropped", "notes", "tasks", "skipped", "options"}
    assert probe_set.report["options"] == options
    assert set(probe_set.report["tasks"]["word_content"]) == {"dropped", "notes"}
    assert probe_set.files.get(name="bigram_shift").content.count("\n") == 40


@pytest.mark.heavy("models")
def test_a_queued_job_probes(tmp_path):
    save_tiny_encoder(tmp_path / "tiny")
    probe_set = filled_set("bigram_shift.tsv", TASK, build=None)
    run = probe_set.runs.create(model="tiny")
    job = control.start("probe", scope=probe_set.scope, title="Tiny", params={"run": run.pk}, queue="models")
    run_jobs()
    job.refresh_from_db()
    run.refresh_from_db()
    assert (job.state, job.result) == ("done", {})
    assert set(run.details) == {"revision", "dtype", "device", "max_tokens", "versions", "layers"}
    stored = run.results.get().data
    assert set(stored) == {
        "sizes", "classes", "layers", "best", "random_layers", "baselines", "warnings",
        "encoding_seconds", "fitting_seconds",
    }  # fmt: skip
    assert set(stored["best"]) == {"layer", "pooling", "penalty", "validation", "accuracy"}
    assert set(stored["baselines"]) == {"commonest", "length", "bag_of_words", "random_encoder"}
