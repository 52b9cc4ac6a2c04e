import pytest

from evaluation.scorers import Question, ScorerError, load_scorer
from tests.evaluation.models.reference import plain_likelihoods
from tests.evaluation.models.tiny import save_tiny_causal

pytestmark = pytest.mark.heavy("models")

PREFIX = "Frase 1: Il cane dorme. The dog sleeps in the garden, and nobody knows why.\n\n"
ITEMS = [
    ("La parola ha", (" un significato differente", " lo stesso significato")),
    ("Pes spí v záhrade, ale mačka nie. Odpoveď:", (" yes", " no", " možno, ktovie, ťažko povedať")),
    ("X", (" is", " the", " a very much longer choice than the rest", " žiadna")),
    ("The cat is awake. " * 3 + "Q" * 270, (" yes", " no way")),
    ("La parola ha", (" no", " yes")),
]
SLIDING = {"use_sliding_window": True, "sliding_window": 8, "max_window_layers": 1}
# A row for each packed family, with its window switched on if it can have one.
PACKED = {
    "gemma": {},
    "gemma2": {"attn_logit_softcapping": 2.0, "final_logit_softcapping": 3.0, "query_pre_attn_scalar": 6},
    "gemma3_text": {"layer_types": ["sliding_attention", "full_attention"]},
    "gpt2": {"scale_attn_by_inverse_layer_idx": True},
    "gpt_neox": {},
    "llama": {},
    "mistral": {},
    "mixtral": {},
    "olmo2": {},
    "phi3": {},
    "qwen2": SLIDING,
    "qwen3": SLIDING,
}


def ask(prefix="", items=ITEMS):
    return [Question(prefix + stem, choices) for stem, choices in items]


def assert_match(answers, expected):
    assert [answer.tokens for answer in answers] == [counts for _, counts in expected]
    assert [answer.scores for answer in answers] == [pytest.approx(sums, abs=1e-3) for sums, _ in expected]


def assert_plain(folder, questions, answers):
    assert_match(answers, plain_likelihoods(folder, [question[:2] for question in questions]))


def assert_plain_across_calls(folder, method):
    scorer = load_scorer(folder, device="cpu")
    assert (scorer.kind, scorer.classes, scorer.details["method"]) == ("causal", (), method)
    for prefix in (PREFIX, "", "Another prefix. "):
        questions = ask(prefix)
        chunks = (questions[:3], questions[3:4], questions[4:])
        answers = [answer for chunk in chunks for answer in scorer.score(chunk, prefix=prefix)]
        assert_plain(folder, questions, answers)


def test_every_packed_family_is_tested():
    from evaluation.scorers._packed import FAMILIES

    assert set(PACKED) == FAMILIES


@pytest.mark.parametrize("family", PACKED)
def test_packed_scores_match_a_plain_pass(tmp_path, family):
    assert_plain_across_calls(save_tiny_causal(tmp_path, family, **PACKED[family]), "packed")


@pytest.mark.parametrize("window", range(2, 60, 7))
def test_scores_match_wherever_the_window_ends(tmp_path, window):
    folder = save_tiny_causal(tmp_path, "mistral", sliding_window=window)
    scorer = load_scorer(folder, device="cpu")
    questions = [Question("Q" * length, (" no", "ZZZ")) for length in range(max(1, window - 5), window + 2)]
    assert_plain(folder, questions, [scorer.score([question], prefix="QQ")[0] for question in questions])


@pytest.mark.parametrize(("family", "config"), [("bloom", {}), ("starcoder2", {}), ("opt", {"ffn_dim": 64})])
def test_other_families_continue_from_their_own_cache(tmp_path, family, config):
    assert_plain_across_calls(save_tiny_causal(tmp_path, family, **config), "cached")


def test_positions_rescaled_by_length_are_never_cached(tmp_path):
    rope = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    folder = save_tiny_causal(tmp_path, "phi3", rope_parameters=rope, original_max_position_embeddings=80)
    assert_plain_across_calls(folder, "plain")


def test_a_fast_method_that_fails_is_not_used(tmp_path, monkeypatch):
    # BLOOM stands in for a listed family whose attention a new transformers has changed.
    folder = save_tiny_causal(tmp_path, "bloom")
    monkeypatch.setattr("evaluation.scorers._methods.FAMILIES", {"bloom"})
    assert_plain_across_calls(folder, "cached")


def test_a_fast_method_with_wrong_numbers_is_not_used(tmp_path, monkeypatch):
    folder = save_tiny_causal(tmp_path, seed=7)
    monkeypatch.setattr("evaluation.scorers._attention._attend_in_two_parts", lambda query, *_: query)
    assert_plain_across_calls(folder, "cached")


@pytest.mark.parametrize(
    "prefix", ["The gar", "The garden.\n", "The garden. ", "Not how it starts", PREFIX * 3]
)
def test_the_prefix_never_changes_a_score(llama, prefix):
    questions = ask(
        items=[("The garden.\n\nThe cat", (" is", " no")), ("The garden. The dog", (" is", " no"))]
    )
    assert_plain(llama, questions, load_scorer(llama, device="cpu").score(questions, prefix=prefix))


def test_the_prefix_is_read_once_a_run_and_a_stem_once_an_item(llama, on_embedding):
    scorer = load_scorer(llama, device="cpu")
    read = []
    on_embedding(lambda ids: read.append(ids.numel()))
    # Each of these capitals is a token of its own.
    scorer.score(ask("Q" * 100, [("X" * 10, ("ZZ", "JJJ")), ("Y" * 20, ("ZZ", "JJJ"))]), prefix="Q" * 100)
    assert sum(read) == 1 + 100 + (10 + 1 + 2) + (20 + 1 + 2)
    read.clear()
    scorer.score(ask("Q" * 100, [("K" * 30, ("ZZ", "JJJ")), ("W" * 5, ("Z", "J"))]), prefix="Q" * 100)
    assert sum(read) == (30 + 1 + 2) + 5


def test_a_chunk_scores_the_same_whatever_came_before(llama):
    scorer = load_scorer(llama, device="cpu", dtype="bfloat16")
    first = scorer.score(ask(PREFIX)[:2], prefix=PREFIX)
    scorer.score(ask(PREFIX)[2:3], prefix=PREFIX)
    assert scorer.score(ask(PREFIX)[:2], prefix=PREFIX) == first


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_is_close(llama, dtype):
    scorer = load_scorer(llama, device="cpu", dtype=dtype)
    assert (scorer.details["dtype"], scorer.details["method"]) == (dtype, "packed")
    expected = plain_likelihoods(llama, [question[:2] for question in ask(PREFIX)])
    found = [answer.scores for answer in scorer.score(ask(PREFIX), prefix=PREFIX)]
    assert found == [pytest.approx(sums, rel=0.03) for sums, _ in expected]


def test_trailing_spaces_move_to_the_choice(llama):
    answers = load_scorer(llama, device="cpu").score([Question("The answer is \n", (" yes", "no"))])
    assert_match(answers, plain_likelihoods(llama, [("The answer is", (" \n yes", " \nno"))]))


@pytest.mark.parametrize("bos", [True, False])
def test_bos_is_the_tokenizers_default_and_stands_in_for_no_context(tmp_path, bos):
    folder = save_tiny_causal(tmp_path, bos=bos)
    choices = (" yes", " no way")
    answers = load_scorer(folder, device="cpu").score(
        [Question(text, choices) for text in ("Hi", "<s>Hi", "")]
    )
    contexts = ("<s>Hi" if bos else "Hi", "<s>Hi", "<s>")
    assert_match(
        answers, plain_likelihoods(folder, [(text, choices) for text in contexts], add_special_tokens=False)
    )


def test_chat_makes_the_context_a_message_with_one_bos(tmp_path):
    folder = save_tiny_causal(tmp_path, chat=True)
    answers = load_scorer(folder, device="cpu").score(ask(PREFIX), prefix=PREFIX, chat=True)
    pairs = [
        (f"<s>[user] {PREFIX}{stem}\n[reply]", [f"\n{c[1:]}" for c in choices]) for stem, choices in ITEMS
    ]
    assert_match(answers, plain_likelihoods(folder, pairs, add_special_tokens=False))


def test_an_input_too_long_by_one_token_is_not_scored(tmp_path):
    folder = save_tiny_causal(tmp_path, "gpt2", max_tokens=64)
    scorer = load_scorer(folder, device="cpu")
    fits, too_long = (Question("Q" * length, ("Z", "ZZZ")) for length in (61, 62))
    answers = scorer.score([too_long, fits, too_long], prefix="Q" * 62)
    assert scorer.details["max_tokens"] == 64
    assert answers[0] == answers[2] == (None, (1, 3))
    assert_plain(folder, [fits], answers[1:2])
    assert scorer.score([Question("Q" * 200, ("Z",))], prefix="Q" * 199) == [(None, (1,))]
    assert scorer.score([], prefix="Q") == []


@pytest.mark.parametrize(
    ("question", "chat", "message"),
    [
        (Question("Hi", (" yes",)), True, "has no chat template; run it without one"),
        (Question("Hi", (" yes", "")), False, 'The choice "" adds no token'),
        (Question(texts=("A", "B")), False, "needs a prompt with choices"),
    ],
)
def test_a_question_that_cannot_be_scored_is_refused(llama, question, chat, message):
    with pytest.raises(ScorerError, match=message):
        load_scorer(llama).score([question], chat=chat)


def test_scores_that_are_not_finite_are_refused(llama):
    from safetensors.torch import load_file, save_file

    path = f"{llama}/model.safetensors"
    save_file({name: weights * 1000 for name, weights in load_file(path).items()}, path)
    with pytest.raises(ScorerError, match="not finite numbers in float16; run it in float32"):
        load_scorer(llama, dtype="float16").score(ask())


@pytest.mark.parametrize(
    "words",
    ["CUDA out of memory.", "MPS backend out of memory", "DefaultCPUAllocator: can't allocate memory"],
)
def test_batches_shrink_until_they_fit_and_stay_small(tmp_path, on_embedding, words):
    folder = save_tiny_causal(tmp_path)
    scorer = load_scorer(folder, device="cpu")
    questions = ask(PREFIX, [(letter * 30, (" yes", " no way")) for letter in "QWXYZJKV"])
    refused = []

    def allocate(ids):
        if ids.numel() > 100:
            refused.append(ids.numel())
            raise RuntimeError(words)

    on_embedding(allocate)
    answers = scorer.score(questions, prefix=PREFIX)
    assert len(refused) == 2
    assert scorer.score(questions, prefix=PREFIX) == answers
    assert len(refused) == 2
    assert_plain(folder, questions, answers)


def test_no_memory_for_one_item_is_a_sentence_and_does_no_lasting_harm(llama, on_embedding):
    import torch

    scorer = load_scorer(llama, device="cpu")
    failures = [torch.OutOfMemoryError()]

    def allocate(ids):
        if failures:
            raise failures[0]

    on_embedding(allocate)
    with pytest.raises(ScorerError, match="ran out of memory on cpu even with one item at a time"):
        scorer.score(ask(PREFIX), prefix=PREFIX)
    failures[0] = RuntimeError("Something else")
    with pytest.raises(RuntimeError, match="Something else"):
        scorer.score(ask(PREFIX), prefix=PREFIX)
    failures.clear()
    assert_plain(llama, ask(PREFIX), scorer.score(ask(PREFIX), prefix=PREFIX))
