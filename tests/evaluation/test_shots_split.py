"""Shots never come from the split that is tested on, unless the user names it."""

import re

import pytest
import yaml

from adjudicate.exports.writing import export
from adjudicate.releases.freezing import make_release
from evaluation.models import Run
from evaluation.runs.starting import ModelSettings, start_model_run
from tercet.exporting.datasets import gather
from tercet.jobs.running import run_here
from tests.support import import_rows, pairs

NEW_RUN = "/projects/pairs/releases/1/models/new/"
FORM = {"model": "some/model", "shots": 2, "sampler": "first", "seed": 1}


def release_of(project, *splits):
    for split in splits:
        import_rows(project, pairs(4, premise=split + " {}.", votes=["n", "n"]), split=split)
    return make_release(project).release


def preselected_split(lead):
    choices = re.search(r'<select name="split".*?</select>', lead.get(NEW_RUN).text, re.DOTALL)[0]
    marked_or_first = re.search(r'value="(\w*)" selected', choices) or re.search(r'value="(\w*)"', choices)
    return marked_or_first[1]


@pytest.mark.parametrize(
    ("splits", "tested", "shots"),
    [
        (["train"], "train", None),
        (["test"], "test", None),
        (["validation", "test"], "test", None),
        (["train", "validation"], "validation", "train"),
        (["train", "test"], "test", "train"),
    ],
)
def test_the_harness_gets_shots_only_from_another_split(project, tmp_path, splits, tested, shots):
    notes = " ".join(
        export(gather(project, release_of(project, *splits)), tmp_path / "out", format="lm-eval")
    )
    task = yaml.load((tmp_path / "out/pairs_nli_sk.yaml").read_bytes(), yaml.BaseLoader)
    assert (task["test_split"], task.get("fewshot_split")) == (tested, shots)
    assert task.get("num_fewshot") == (None if shots else "0")
    assert ("zero-shot" in notes) == (not shots)
    assert (f"test on the {tested} split" in notes) == (tested != "test")


def test_shots_on_a_release_that_is_all_train_need_the_split_named(project, caller):
    release_of(project, "train")
    api = caller("Robot", "lead").client

    def start(**more):
        body = {"release": 1, "model": "some/model", **more}
        return api.post("/api/v1/projects/pairs/runs/", body, content_type="application/json")

    assert "the shots would come from the items that are scored" in start(shots=2).text
    assert not Run.objects.exists()
    assert [start(shots=2, split="train").status_code, start().status_code] == [202, 202]


def test_the_form_does_not_name_the_train_split_for_the_user(project, lead):
    release_of(project, "train")
    refused = lead.post(NEW_RUN, FORM | {"split": preselected_split(lead)})
    assert "the shots would come from the items that are scored" in refused.text
    assert lead.post(NEW_RUN, FORM | {"split": "train"}).status_code == 302


def test_without_a_test_split_the_form_opens_on_a_held_out_one(project, lead):
    release_of(project, "train", "validation")
    assert preselected_split(lead) == "validation"


def test_a_score_on_a_release_that_is_all_train_says_so(project, lead):
    run_here(start_model_run(release_of(project, "train"), ModelSettings(model="commonest")).job)
    assert "All of pairs@1 is in the train split" in lead.get("/projects/pairs/releases/1/models/").text
