"""Scoring real and tiny models through the whole product, against figures from elsewhere."""

import hashlib
import json
import os
import re
import subprocess
import sys

import pytest

from adjudicate.exports.writing import export
from adjudicate.releases.freezing import make_release
from annotate.items.importing import import_file
from annotate.projects import create_project
from annotate.reading import ReadingOptions
from annotate.tasks import load_task
from evaluation.prompts.storing import checked_prompt, save_prompt
from evaluation.runs import answering
from evaluation.runs.starting import ModelSettings, start_model_run, start_predictions_run
from evaluation.scorers import Question
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.evaluation.models.tiny import save_tiny_causal, save_tiny_classifier
from tests.evaluation.runs import finish
from tests.support import FIXTURES, SHARED, SNLI, import_rows, pairs

# These spend their time in the model, and the jobs' own tests cover both databases.
pytestmark = [pytest.mark.heavy("models"), pytest.mark.sqlite_only]
needs_data = pytest.mark.heavy("the shared data")
WIC_ITA = SHARED / "wic-ita"


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def score(release, model, *, limit=None, **settings):
    return finish(start_model_run(release, ModelSettings(model=model, **settings), limit=limit, here=True))


@pytest.fixture
def wic(db):
    project = create_project(slug="wic-ita", task=load_task("wic"), language="it")
    for split, name in [("train", "train"), ("validation", "dev"), ("test", "test")]:
        import_file(project, WIC_ITA / f"{name}.jsonl", options=ReadingOptions(label_is="final", split=split))
    return make_release(project).release


@pytest.fixture
def release(project):
    import_file(project, FIXTURES / "votes.csv")
    return make_release(project).release


@needs_data
@pytest.mark.parametrize(
    ("file", "model", "settings"),
    [
        ("distilgpt2_cloze_0shot", "distilbert/distilgpt2", {}),
        ("smollm2-135m_cloze_5shot", "HuggingFaceTB/SmolLM2-135M", {"shots": 5}),
        ("smollm2-135m_cloze_5shot_random", "HuggingFaceTB/SmolLM2-135M", {"shots": 5, "sampler": "random"}),
    ],
    ids=["0-shot", "first", "random"],
)
def test_log_likelihoods_match_lm_evals(wic, monkeypatch, file, model, settings):
    expected = json_lines(SHARED / "lm-eval" / f"{file}.jsonl")
    contexts = []

    def noted_question(context, choices):
        contexts.append(context)
        return Question(context, choices)

    monkeypatch.setattr(answering, "Question", noted_question)
    result = score(wic, model, limit=len(expected), **settings)
    assert [hashlib.sha256(c.encode()).hexdigest() for c in contexts] == [
        row["context_sha256"] for row in expected
    ]
    for ours, theirs in zip(result["items"], expected, strict=True):
        assert (ours["id"], ours["loglikelihoods"]) == (
            theirs["id"],
            pytest.approx(theirs["loglikelihoods"], abs=1e-3),
        )
    summed = [row["loglikelihoods"].index(max(row["loglikelihoods"])) == row["gold"] for row in expected]
    assert dict(result["by_rule"])["sum"]["accuracy"]["value"] == pytest.approx(sum(summed) / len(summed))
    assert (result["settings"]["rule"], result["details"]["dtype"]) == ("perplexity", "float32")
    assert len(result["details"]["revision"]) == 40


@needs_data
def test_wic_itas_example_predictions(wic):
    metrics = finish(start_predictions_run(wic, WIC_ITA / "predictions.jsonl"))["metrics"]
    assert (metrics["accuracy"]["value"], round(metrics["macro_f1"]["value"], 6)) == (0.518, 0.517983)
    assert any("pensare.verb.10" in line for line in wic.facts["shared_examples"])


@needs_data
def test_the_minilm_classifier_on_snli(db):
    project = create_project(slug="snli", task=load_task("nli3"))
    import_file(project, SNLI, options=ReadingOptions(first_votes=True, author_first=True))
    result = score(make_release(project).release, "cross-encoder/nli-MiniLM2-L6-H768", limit=1000)
    counts = {
        name: (round(f["accuracy"]["value"] * f["accuracy"]["n"]), f["accuracy"]["n"])
        for name, f in result["by_status"]
    }
    assert counts == {"gold": (668, 691), "majority": (230, 301)}
    assert result["left_out"]["undecided"] == 8


def test_a_three_way_classifier_leaves_other_out_unless_it_is_mapped(release, tmp_path):
    model = save_tiny_classifier(tmp_path)
    plain = score(release, model)
    mapped = score(release, model, label_map={"other": "Neutral"})
    assert (plain["metrics"]["accuracy"]["n"], plain["left_out"]["unsayable"]) == (8, 3)
    assert "Left out: 3 items whose label this model cannot say." in plain["warnings"]
    assert [sum(row) for row in mapped["confusion"]] == [4, 4, 3, 0]


def test_classes_that_are_no_labels_must_be_mapped(release, tmp_path):
    model = save_tiny_classifier(tmp_path, classes=("LABEL_0", "LABEL_1"))
    with pytest.raises(TercetError, match="LABEL_0=Entailment"):
        score(release, model)
    result = score(release, model, label_map={"LABEL_0": "Other", "LABEL_1": "Neutral"})
    assert {item["prediction"] for item in result["items"]} <= {"Other", "Neutral"}
    assert [value is None for value in result["items"][0]["loglikelihoods"]] == [True, False, True, False]


def test_prompts_that_are_too_long_are_counted_and_shown(project, lead, tmp_path):
    import_rows(
        project, pairs(2, votes=["n", "n"]) + pairs(1, id="long", premise="slovo " * 200, votes=["n", "n"])
    )
    release = make_release(project).release
    result = score(release, save_tiny_causal(tmp_path / "a", max_tokens=400))
    assert (result["metrics"]["accuracy"]["n"], result["left_out"]["too_long"]) == (2, 1)
    assert result["items"][2] == {"id": "long", "prediction": None, "loglikelihoods": []}
    assert ">long</a>" in lead.get(f"/projects/pairs/runs/{release.runs.get().pk}/").text
    with pytest.raises(TercetError, match="Every prompt is longer"):
        score(release, save_tiny_causal(tmp_path / "b", max_tokens=20))


@needs_data
def test_datasets_opens_the_hub_export(wic, tmp_path):
    import datasets

    export(gather(wic.project, wic), tmp_path / "hub", format="hf")
    loaded = datasets.load_dataset(str(tmp_path / "hub"), cache_dir=tmp_path / "cache")
    strings = ["lemma", "sentence1", "sentence2"]
    numbers = ["start1", "end1", "start2", "end2", "label"]
    features = [(name, feature.dtype) for name, feature in loaded["train"].features.items()]
    assert features == [(name, "string") for name in strings] + [(name, "int64") for name in numbers]
    counts = {split: [list(rows["label"]).count(label) for label in (0, 1)] for split, rows in loaded.items()}
    assert counts == {"train": [806, 1999], "validation": [250, 250], "test": [250, 250]}
    originals = json_lines(WIC_ITA / "test.jsonl")
    assert loaded["test"].to_list() == [{name: row[name] for name in strings + numbers} for row in originals]


@needs_data
def test_lm_eval_runs_our_export_and_finds_our_log_likelihoods(wic, tmp_path):
    model = save_tiny_causal(tmp_path / "model", bos=False)
    export(gather(wic.project, wic), tmp_path / "tasks", format="lm-eval")
    command = [
        sys.executable,
        "-m",
        "lm_eval",
        "--model",
        "hf",
        "--model_args",
        f"pretrained={model},dtype=float32",
    ]
    command += ["--include_path", "tasks", "--tasks", "wic_ita_cloze_it,wic_ita_mcqa_it", "--device", "cpu"]
    command += ["--num_fewshot", "2", "--limit", "10", "--log_samples", "--output_path", "out"]
    subprocess.run(
        command, cwd=tmp_path, check=True, env={**os.environ, "HF_DATASETS_CACHE": str(tmp_path / "cache")}
    )
    for prompt in ("cloze", "mcqa"):
        (samples,) = (tmp_path / "out").rglob(f"samples_wic_ita_{prompt}_it*")
        ours = score(wic, model, prompt=f"{prompt}-it", shots=2, limit=10)["items"]
        for item, sample in zip(ours, json_lines(samples), strict=True):
            theirs = [float(value) for value, _ in sample["filtered_resps"]]
            assert (item["id"], item["loglikelihoods"]) == (
                sample["doc"]["id"],
                pytest.approx(theirs, abs=1e-3),
            )


def test_runs_with_other_settings_never_look_the_same(project, lead, tmp_path):
    for split in ("train", "test"):
        import_rows(project, pairs(3, premise=split + " {}.", votes=["n", "n"]), split=split)
    release = make_release(project).release
    model = save_tiny_causal(tmp_path / "tiny")
    choices = dict(zip(project.task.label_names, "abcd", strict=True))
    for wording in ("Earlier wording", "Later wording"):
        template = "{{premise}} {{hypothesis}} " + wording
        save_prompt(project, "mine", checked_prompt(project, template=template, choices=choices))
        score(release, model, prompt="mine")
    for seed in (1, 2):
        score(release, model, shots=1, sampler="random", seed=seed)
    for dtype in ("float32", "bfloat16"):
        score(release, model, dtype=dtype)
    board = "/projects/pairs/releases/1/models/"
    setups = re.findall(r">tiny</a><br><small>(.*?)\s*</small>", lead.get(board).text)
    assert len(set(setups)) == 6
    assert {
        "nli-sk, 1-shot (random), seed 2, per-character",
        "nli-sk, 0-shot, per-character, bfloat16",
    } < set(setups)
    first_two = "&".join(f"run={run.pk}" for run in release.runs.order_by("pk")[:2])
    versions = re.findall(r"mine, prompt version (\w+),", lead.get(f"{board}compare/?{first_two}").text)
    assert len(set(versions)) == 2
    export(gather(project, release, format="hf"), tmp_path / "hub", format="hf")
    card = (tmp_path / "hub/README.md").read_text(encoding="utf-8")
    assert len({tuple(row.split("|")[3:5]) for row in card.splitlines() if row.startswith("| tiny")}) == 6
    earlier = re.search(r"### mine \(version (\w+)\)\n\n[^#]*Earlier wording", card)
    assert earlier[1] in versions
    assert re.search(r"### mine\n\n[^#]*Later wording", card)
    export(gather(project, release), tmp_path / "tasks", format="lm-eval")
    assert len(list((tmp_path / "tasks").glob("*mine*"))) == 1


def test_shots_from_the_scored_split_are_owned_up_to(project, lead, tmp_path):
    import_rows(project, pairs(3, votes=["n", "n"]), split="train")
    settings = ModelSettings(model=save_tiny_causal(tmp_path), shots=1)
    result = finish(start_model_run(make_release(project).release, settings, split="train", here=True))
    assert any("shots come from the split that is scored" in warning for warning in result["warnings"])
    assert "shots from the scored split" in lead.get("/projects/pairs/releases/1/models/?download=tex").text


def test_lm_eval_takes_no_shots_from_the_tested_split(release, tmp_path):
    export(gather(release.project, release), tmp_path / "tasks", format="lm-eval")
    command = [sys.executable, "-m", "lm_eval", "--model", "dummy", "--include_path", "tasks"]
    command += ["--tasks", "pairs_nli_en", "--num_fewshot", "2", "--log_samples", "--output_path", "out"]
    environment = {**os.environ, "HF_DATASETS_CACHE": str(tmp_path / "cache")}
    subprocess.run(command, cwd=tmp_path, check=True, env=environment)
    (samples,) = (tmp_path / "out").rglob("samples_*")
    description = release.project.task.prompts["nli-en"].description
    contexts = [(row["arguments"]["gen_args_0"]["arg_0"], row["doc"]) for row in json_lines(samples)]
    assert [context == description + doc["prompt:nli-en"] for context, doc in contexts] == [True] * 11
