"""Pages, the API and the command each leave one entry in the log for what they do to runs and prompts."""

import pytest
from django.core.management import call_command

from adjudicate.releases.freezing import make_release
from annotate.models import Activity
from evaluation.models import Run
from evaluation.runs.starting import ModelSettings, start_model_run
from tercet.errors import TercetError
from tests.support import import_rows, pairs, write_jsonl

STARTED = "Scoring Commonest label on pairs@1"


@pytest.fixture
def release(project):
    import_rows(project, pairs(2, votes=["n", "n"]))
    return make_release(project).release


def logged(project):
    entries = Activity.objects.filter(project=project).exclude(text="Created the project")
    return [entry.text for entry in entries.order_by("pk")]


def test_the_pages_log_each_step_of_a_run(project, release, lead):
    form = {"model": "some/model", "split": "test", "shots": 0, "sampler": "first", "seed": 1}
    lead.post("/projects/pairs/releases/1/models/new/", form)
    page = f"/projects/pairs/runs/{Run.objects.get().pk}/"
    for action in ("cancel", "resume", "remove"):
        lead.post(page, {"action": action})
    assert logged(project) == [
        "Scoring some/model on pairs@1",
        "Cancelled the run of some/model on pairs@1",
        "Resumed the run of some/model on pairs@1",
        "Removed the run of some/model on pairs@1",
    ]


def test_the_api_logs_in_the_callers_name(release, caller):
    api = caller("Robot", "lead").client
    runs = "/api/v1/projects/pairs/runs/"
    run = api.post(runs, {"release": 1, "model": "commonest"}, content_type="application/json").json()
    api.delete(f"{runs}{run['id']}/")
    entries = Activity.objects.filter(member__name="Robot").order_by("pk")
    assert [entry.text for entry in entries] == [STARTED, "Removed the run of Commonest label on pairs@1"]


def test_the_command_logs_its_runs_and_the_prompt_that_it_saves(project, release, tmp_path):
    prompt = tmp_path / "mine.yaml"
    choices = "{Entailment: a, Neutral: b, Contradiction: c, Other: d}"
    prompt.write_text("template: '{{premise}} {{hypothesis}}'\nchoices: " + choices)
    answers = write_jsonl(tmp_path / "answers.jsonl", [{"id": 1, "pred": "Other"}])
    call_command("score", "pairs@1", "--model", "commonest", "--prompt", str(prompt))
    call_command("score", "pairs@1", "--predictions", str(answers))
    assert logged(project) == ["Saved the prompt mine", STARTED, "Scoring answers.jsonl on pairs@1"]


def test_a_run_that_is_refused_is_not_logged(project, release, caller):
    member = caller("Robot", "lead").member
    with pytest.raises(TercetError, match="has no split"):
        start_model_run(release, ModelSettings(model="commonest"), split="other", by=member)
    assert not Activity.objects.filter(member=member).exists()
