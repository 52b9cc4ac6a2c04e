"""Prompts, and the runs that need no model."""

import re
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from adjudicate.releases.freezing import make_release
from annotate.items.importing import import_file
from annotate.tasks import load_task
from evaluation.locations import allowed_location
from evaluation.models import Run
from evaluation.prompts.assembling import choose, pick_shots, preamble
from evaluation.runs.starting import ModelSettings, start_model_run
from tercet.errors import TercetError
from tests.support import FIXTURES, csv_rows, run_jobs, words

BOARD = "/projects/pairs/releases/1/models/"
GOLD = [row["Label"] for row in csv_rows(FIXTURES / "gold.csv")]
PROMPT = {"name": "mine", "template": "{{ premise }} So {{hypothesis}}?", "rule": "sum"}
PROMPT |= {f"choice_{label}": word for label, word in enumerate(["yes", "maybe", "no", "what"])}


@pytest.fixture
def release(project):
    import_file(project, FIXTURES / "votes.csv")
    return make_release(project).release


def upload(lead, answers, name="answers.csv", **more):
    text = "ID;Prediction\n" + "".join(f"{key};{label}\n" for key, label in answers.items())
    form = {"file": SimpleUploadedFile(name, text.encode()), "split": "test", **more}
    return lead.post(BOARD + "upload/", form, follow=True)


def test_the_italian_prompts_are_the_benchmarks_to_the_character():
    prompts = load_task("wic").prompts
    fields = {"lemma": "L", "sentence1": "{{lemma}}", "sentence2": "B"}
    assert preamble(prompts["mcqa-it"], [(fields, "1")]) + prompts["cloze-it"].stem(fields) == (
        "Date due frasi, che contengono un lemma in comune, indica se tale lemma ha o meno lo stesso significato "
        "in entrambe le frasi.\n\nFrase 1: {{lemma}}\nFrase 2: B\nDomanda:La parola 'L' nelle due frasi precedenti ha "
        "lo stesso signicato? Rispondi sì o no: sì\n\nFrase 1: {{lemma}}\nFrase 2: B\nLa parola 'L' nelle due frasi "
        "precedenti ha"
    )


@pytest.mark.parametrize("sampler", ["first", "random"])
def test_an_item_is_never_its_own_shot(sampler):
    train = list(range(6))
    for item, shots in zip(train, pick_shots(train, train, count=5, sampler=sampler, seed=1), strict=True):
        assert sorted(shots) == [other for other in train if other != item]


def test_the_three_rules_can_each_pick_another_answer():
    numbers = {"scores": [-4, -6, -8], "tokens": [1, 3, 2], "choices": ["ab", "abc", "abcdefgh"]}
    assert [choose(rule, **numbers) for rule in ("sum", "perplexity", "per-character")] == [0, 1, 2]


def test_shots_without_a_train_split_are_refused_with_the_way_to_one(release):
    with pytest.raises(TercetError, match="tercet release pairs --splits train="):
        start_model_run(release, ModelSettings(model="some/model", shots=5))
    assert not Run.objects.exists()


def test_the_baseline_needs_no_worker(release, lead):
    form = {"model": "commonest", "split": "test", "shots": 0, "sampler": "first", "seed": 1}
    page = words(lead.post(BOARD + "new/", form, follow=True))
    assert "Commonest label counted in test 36.4" in page  # 4 Entailment of the 11 that are decided
    assert "1 undecided item is left out" in page
    assert "agree with each other on 75.0%" in page


def test_uploaded_predictions_report_missing_and_unknown_ids(release, lead):
    answers = {str(n): label for n, label in enumerate(GOLD, 1)} | {"1": "o", "77": "Other"}
    del answers["2"]
    page = words(upload(lead, answers))
    assert "81.8" in page  # 9 of 11
    assert "1 id with no prediction, counted as wrong: 2." in page
    assert "1 id not in this split, ignored: 77." in page
    run = f"/projects/pairs/runs/{Run.objects.get().pk}/"
    page = words(lead.get(run))
    assert "Verdict Gold 75.0" in page
    assert "Verdict Majority 100.0" in page
    assert "2 errors" in page
    assert "Entailment 3 votes Answered Other" in words(lead.get(run + "?truth=0&label=3"))


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"1": "Entailmnet"}, "row 2, column"),
        ({"x": "Other"}, "none of its ids"),
        ({"1": ""}, "no predictions"),
    ],
)
def test_bad_predictions_store_nothing(release, lead, answers, message):
    assert message in upload(lead, answers).text
    assert not Run.objects.exists()


def test_the_leaderboard_ranks_warns_compares_and_downloads(release, lead):
    upload(lead, dict.fromkeys(range(1, 13), "Other"), name="=same_&|.csv")
    page = words(upload(lead, dict(enumerate(GOLD, 1)), name="perfect.csv"))
    assert page.index("perfect.csv") < page.index("=same")
    assert page.count("so the accuracy only shows how common that label is") == 1
    assert page.count("Every answer is right") == 1
    assert page.count("Every answer is") == 2
    both = "&".join(f"run={run.pk}" for run in Run.objects.all())
    assert "Only A is right on 8, and only B on 0" in words(lead.get(f"{BOARD}compare/?{both}"))
    rows = csv_rows(lead.get(BOARD + "?download=csv").content)
    assert [(row["Model"], float(row["accuracy"])) for row in rows] == [
        ("perfect.csv", 1),
        ("'=same_&|.csv", 3 / 11),
    ]
    assert r"| =same\_\&\|.csv |" in lead.get(BOARD + "?download=md").text
    assert r"=same\_\&\textbar{}.csv &" in lead.get(BOARD + "?download=tex").text


def test_a_leads_prompt_is_previewed_on_a_real_item_and_saved(release, project, lead):
    assert "Tatrách. So Najvyšší" in lead.post("/projects/pairs/prompts/", PROMPT).text
    assert not project.prompts.exists()
    lead.post("/projects/pairs/prompts/", {**PROMPT, "save": ""})
    assert '<option value="mine">' in lead.get(BOARD + "new/").text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"template": "{{premise}} True?"}, "leaves out {{hypothesis}}"),
        ({"template": "{{premise}} {{hypothesis}} {{label}}"}, "not a field"),
        ({"template": "{{premise}} {{hypothesis}} {{premise.__class__}}"}, "only around a field"),
        ({"template": "{% if 1 %}{{premise}} {{hypothesis}}{% endif %}"}, "only around a field"),
        ({"choice_1": "yes"}, "no two the same"),
        ({"name": "nli-en"}, "Choose another name"),
    ],
)
def test_a_bad_prompt_is_refused(project, lead, change, message):
    assert message in lead.post("/projects/pairs/prompts/", {**PROMPT, **change, "save": ""}).text
    assert not project.prompts.exists()


def test_a_browser_names_only_hub_models_and_allowed_folders(settings, tmp_path, monkeypatch):
    for name in ("allowed/mine", "secret/model"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "allowed/link").symlink_to(tmp_path / "secret")
    settings.MODELS_DIR = str(tmp_path / "allowed")
    monkeypatch.chdir(tmp_path)
    assert allowed_location("mine") == str(tmp_path / "allowed/mine")
    assert allowed_location("owner/model-1.5") == "owner/model-1.5"
    for name in ("../secret/model", str(tmp_path / "secret"), "secret/model", "link/model/", "http://a/b"):
        with pytest.raises(TercetError, match="TERCET_MODELS_DIR"):
            allowed_location(name)


def test_a_worker_without_the_models_extra_says_how_to_install_it(release, lead, monkeypatch):
    for module in ("torch", "transformers"):
        monkeypatch.setitem(sys.modules, module, None)
    start_model_run(release, ModelSettings(model="some/model"))
    assert "tercet serve" in words(lead.get(BOARD))
    run_jobs()
    assert re.search(r"pip install .*(models|transformers)", words(lead.get(BOARD)))


def test_the_true_labels_beside_the_predictions_are_never_scored_unasked(release, lead):
    def send(heading, **more):
        text = f"id,Label,{heading}\n" + "".join(f"{n},{label},Other\n" for n, label in enumerate(GOLD, 1))
        form = {"file": SimpleUploadedFile("both.csv", text.encode()), "split": "test", **more}
        return words(lead.post(BOARD + "upload/", form, follow=True))

    assert "Say which column to score" in send("gpt")
    send("gpt", column="gpt")
    send("y_pred")
    assert [run.results["metrics"]["accuracy"]["value"] for run in Run.objects.all()] == [3 / 11, 3 / 11]


def test_two_files_of_one_name_do_not_look_the_same(release, lead):
    upload(lead, dict.fromkeys(range(1, 13), "Other"))
    upload(lead, dict(enumerate(GOLD, 1)))
    worse, better = Run.objects.order_by("pk").values_list("pk", flat=True)
    setups = [f'uploaded, from the column "Prediction", run {pk}' for pk in (better, worse)]
    assert [row["Setup"] for row in csv_rows(lead.get(BOARD + "?download=csv").content)] == setups


def test_the_leaderboard_reads_the_release_once_however_many_runs_it_has(release, lead):
    def reads_of_facts():
        with CaptureQueriesContext(connection) as queries:
            lead.get(BOARD)
        return len(queries), sum('"facts"' in query["sql"] for query in queries)

    upload(lead, {"1": "Other"})
    with_one = reads_of_facts()
    for _ in range(3):
        upload(lead, {"1": "Other"})
    assert reads_of_facts() == with_one
    assert with_one[1] == 1
