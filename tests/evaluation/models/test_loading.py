import json
import weakref
from pathlib import Path

import pytest

from evaluation.scorers import Question, ScorerError, load_scorer
from tests.evaluation.models.reference import plain_likelihoods
from tests.evaluation.models.tiny import save_tiny_causal, save_tiny_classifier

pytestmark = pytest.mark.heavy("models")


def edit_config(folder, **changes):
    path = Path(folder, "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_details_record_what_ran_and_nothing_is_printed(llama, capfd):
    import torch
    import transformers

    capfd.readouterr()
    scorer = load_scorer(llama, device="cpu")
    scorer.score([Question("Hi", (" yes",))])
    assert capfd.readouterr() == ("", "")
    details = json.loads(json.dumps(scorer.details))
    assert len(details.pop("revision")) == 64
    assert details == {
        "dtype": "float32",
        "device": "cpu",
        "max_tokens": 4096,
        "method": "packed",
        "versions": {"torch": torch.__version__, "transformers": transformers.__version__},
    }


def test_a_half_precision_checkpoint_runs_in_float32_on_a_cpu(tmp_path):
    folder = save_tiny_causal(tmp_path, dtype="bfloat16")
    [answer] = load_scorer(folder, device="cpu").score([Question("Hi there", (" yes or no",))])
    [(expected, _)] = plain_likelihoods(folder, [("Hi there", (" yes or no",))])
    assert answer.scores == pytest.approx(expected, abs=1e-4)


def test_one_model_stays_loaded_and_is_freed_before_the_next(llama, tmp_path, on_embedding):
    scorer = load_scorer(llama)
    assert load_scorer(llama) is scorer
    assert load_scorer(llama, revision=scorer.details["revision"], dtype=scorer.details["dtype"]) is scorer
    previous = weakref.ref(scorer)
    alive = set()
    del scorer
    on_embedding(lambda _: alive.add(previous() is not None))
    load_scorer(save_tiny_causal(tmp_path / "other", seed=1))
    assert alive == {False}


def test_a_folder_that_changed_is_a_new_revision(llama):
    revision = load_scorer(llama).details["revision"]
    save_tiny_causal(llama, seed=1)
    with pytest.raises(ScorerError, match="have changed since the run began"):
        load_scorer(llama, revision=revision)
    assert load_scorer(llama).details["revision"] != revision
    save_tiny_causal(llama)
    assert load_scorer(llama, revision=revision).details["revision"] == revision


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "gpu"}, '"gpu" is not a device'),
        ({"device": "cuda:99"}, 'has no device "cuda:99"; use .*cpu'),
        ({"dtype": "int8"}, '"int8" is not a dtype; use float32 or bfloat16 or float16'),
    ],
)
def test_a_wrong_device_or_dtype_is_refused(llama, options, message):
    with pytest.raises(ScorerError, match=message):
        load_scorer(llama, **options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"model_type": "bert", "architectures": ["BertForMaskedLM"]},
            "is a BertForMaskedLM, which cannot be scored",
        ),
        ({"model_type": "bart", "architectures": ["BartForConditionalGeneration"]}, "cannot be scored"),
        ({"model_type": "t5", "architectures": ["T5ForConditionalGeneration"]}, "cannot be scored"),
        ({"architectures": None}, "no declared architecture"),
        ({"model_type": "novel"}, 'of the type "novel", which transformers .* does not know'),
        ({"architectures": ["LlamaForSequenceClassification"]}, "has no weights for score.weight"),
        ({"hidden_size": 64}, "could not be loaded"),
    ],
)
def test_a_model_of_another_kind_is_refused(llama, changes, message):
    edit_config(llama, **changes)
    with pytest.raises(ScorerError, match=message):
        load_scorer(llama)


def test_an_encoder_with_a_causal_head_is_refused(tmp_path):
    with pytest.raises(ScorerError, match="reads text in both directions"):
        load_scorer(save_tiny_causal(tmp_path, "bert"))


def test_a_models_own_code_is_never_run(llama, tmp_path):
    Path(llama, "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit_config(llama, auto_map={"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"})
    assert load_scorer(llama).kind == "causal"
    edit_config(llama, model_type="own")
    with pytest.raises(ScorerError, match="needs its own code, which Tercet never runs"):
        load_scorer(llama)
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_are_refused(llama):
    Path(llama, "model.safetensors").rename(Path(llama, "pytorch_model.bin"))
    with pytest.raises(ScorerError, match="has no complete safetensors weights"):
        load_scorer(llama)
    Path(llama, "model.safetensors.index.json").write_text('{"weight_map": {"a": "pytorch_model.bin"}}')
    with pytest.raises(ScorerError, match="has no complete safetensors weights"):
        load_scorer(llama)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_file_is_one_sentence(llama, name):
    Path(llama, name).write_text("{ cut short")
    with pytest.raises(ScorerError, match=r"could not be loaded: [^\n]+\.$"):
        load_scorer(llama)


def test_a_folder_with_parts_missing_is_refused(tmp_path):
    with pytest.raises(ScorerError, match=r"has no config\.json"):
        load_scorer(str(tmp_path))
    save_tiny_classifier(tmp_path)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(ScorerError, match="has no tokenizer"):
        load_scorer(str(tmp_path))


def test_no_memory_to_load_is_a_sentence(llama, on_embedding):
    def allocate(_):
        raise MemoryError

    on_embedding(allocate)
    with pytest.raises(ScorerError, match="ran out of memory on cpu while loading"):
        load_scorer(llama, device="cpu")
