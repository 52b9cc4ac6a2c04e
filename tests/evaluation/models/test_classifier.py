import pytest

from evaluation.scorers import Question, ScorerError, load_scorer
from tests.evaluation.models.reference import plain_classes
from tests.evaluation.models.tiny import save_tiny_classifier

pytestmark = pytest.mark.heavy("models")

PAIRS = [("Pes spí.", "Pes bdie."), ("The dog sleeps in the garden. " * 5, "No."), ("A", "The cat is awake.")]
BART = {"decoder_layers": 1, "decoder_attention_heads": 4, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64}


@pytest.mark.parametrize(
    ("family", "config"),
    [("bert", {}), ("roberta", {}), ("bart", BART), ("llama", {}), ("gpt2", {"pad_token_id": None})],
)
def test_scores_match_a_plain_pass(tmp_path, family, config):
    folder = save_tiny_classifier(
        tmp_path, family, classes=("neutral", "entailment", "contradiction"), **config
    )
    scorer = load_scorer(folder, device="cpu")
    assert (scorer.kind, scorer.classes) == ("classifier", ("neutral", "entailment", "contradiction"))
    answers = scorer.score([Question(texts=pair) for pair in PAIRS])
    assert answers == [(pytest.approx(scores, abs=1e-4), ()) for scores in plain_classes(folder, PAIRS)]


@pytest.mark.parametrize(("family", "limit"), [("bert", 32), ("roberta", 31)])
def test_a_pair_too_long_by_one_token_is_not_scored(tmp_path, family, limit):
    folder = save_tiny_classifier(tmp_path, family, max_tokens=32)
    # The hypothesis and the three special tokens make four.
    too_long, fits = (("Q" * length, "Z") for length in (limit - 3, limit - 4))
    answers = load_scorer(folder, device="cpu").score([Question(texts=too_long), Question(texts=fits)])
    assert [answer.scores for answer in answers] == [
        None,
        pytest.approx(plain_classes(folder, [fits])[0], abs=1e-4),
    ]


def test_a_classifier_takes_no_prompt_and_no_chat(tmp_path):
    scorer = load_scorer(save_tiny_classifier(tmp_path))
    with pytest.raises(ScorerError, match="takes one or two texts"):
        scorer.score([Question("Hi", (" yes",))])
    with pytest.raises(ScorerError, match="has no chat template"):
        scorer.score([Question(texts=PAIRS[0])], chat=True)


def test_a_regression_model_is_refused(tmp_path):
    with pytest.raises(ScorerError, match="gives one number and not a class"):
        load_scorer(save_tiny_classifier(tmp_path, classes=("score",)))
