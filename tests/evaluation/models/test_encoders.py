import weakref
from pathlib import Path

import numpy as np
import pytest

from evaluation.probing.probes import load_encoder
from evaluation.scorers import load_scorer
from tercet.errors import TercetError
from tests.evaluation.models.tiny import save_tiny_causal, save_tiny_encoder

pytestmark = pytest.mark.heavy("models")

TEXTS = ["QW", "The dog sleeps in the garden.", "XY", "Pes spí 😴 @vet #psy", "Z", "JK", "yes, no or maybe"]
SEQ2SEQ = {"head": "AutoModelForSeq2SeqLM"}
FAMILIES = {
    "bert": {},
    "roberta": {},
    "distilbert": {"hidden_dim": 64},
    "albert": {"embedding_size": 16},
    "convbert": {"embedding_size": 32},  # padding would reach its vectors through the convolutions
    "deberta-v2": {},
    "modernbert": {"cls_token_id": 1, "sep_token_id": 2, "local_attention": 8},
    "t5": SEQ2SEQ | {"d_ff": 64, "d_kv": 8, "num_decoder_layers": 1},
    "bart": SEQ2SEQ | {"encoder_ffn_dim": 64, "decoder_layers": 1, "decoder_ffn_dim": 64, "init_std": 0.3},
}


@pytest.fixture
def bert(tmp_path):
    return save_tiny_encoder(tmp_path / "bert")


def vectors_of(encoder, texts):
    """By text, layer, pooling and feature."""
    found = {}
    for indexes, vectors in encoder.encode(encoder.tokenize(texts).ids):
        assert not found.keys() & indexes
        found.update(zip(indexes, vectors.transpose(2, 0, 1, 3), strict=True))
    return np.array([found[index] for index in range(len(texts))])


def plain_vectors(folder, texts):
    """From the whole model as transformers loads it, one text at a time."""
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    found = []
    for text in texts:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        if model.config.is_encoder_decoder:
            layers = model(ids, decoder_input_ids=ids, output_hidden_states=True).encoder_hidden_states
        else:
            layers = model(ids, output_hidden_states=True).hidden_states
        tokens = [layer[0].detach().numpy() for layer in layers]
        found.append([[states[0], states.mean(axis=0), states.max(axis=0)] for states in tokens])
    return np.array(found)


@pytest.mark.parametrize("family", FAMILIES)
def test_vectors_equal_a_plain_pass_and_the_random_twins_do_not(tmp_path, family):
    folder = save_tiny_encoder(tmp_path, family, seed=5, **FAMILIES[family])
    encoder = load_encoder(folder, device="cpu")
    expected = plain_vectors(folder, TEXTS)
    assert (encoder.details["layers"], encoder.width) == (2, 32)
    random = vectors_of(encoder.randomized(0), TEXTS)
    assert random.shape == expected.shape == (7, 3, 3, 32)
    assert np.abs(random - expected).mean(axis=(0, 3)).min() > 0.05
    np.testing.assert_allclose(vectors_of(encoder, TEXTS), expected, rtol=1e-3, atol=2e-4)


def test_each_text_is_read_once_with_no_padding(bert, on_embedding):
    encoder = load_encoder(bert)
    ids = encoder.tokenize(TEXTS).ids
    read = []
    on_embedding(lambda batch: read.append(batch.tolist()) if batch[0, 0] == 1 else None)  # starts with <s>
    list(encoder.encode(ids))
    assert sorted(row for batch in read for row in batch) == sorted(tokens.tolist() for tokens in ids)
    assert max(map(len, read)) == 3


def test_a_seed_fixes_the_random_weights_and_no_other_draw(bert):
    import torch

    encoder = load_encoder(bert)
    state = torch.get_rng_state()
    first, again, other = (vectors_of(encoder.randomized(seed), TEXTS) for seed in (1, 1, -2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.1)
    assert torch.equal(torch.get_rng_state(), state)


def test_half_precision_is_close_to_full(bert):
    encoder = load_encoder(bert, dtype="bfloat16")
    assert 1e-4 < np.abs(vectors_of(encoder, TEXTS) - plain_vectors(bert, TEXTS)).mean() < 0.05
    assert vectors_of(encoder.randomized(0), TEXTS).dtype == np.float32


def test_full_precision_on_a_cpu_equals_a_plain_pass(bert):
    found = vectors_of(load_encoder(bert, device="cpu"), TEXTS)
    np.testing.assert_allclose(found, plain_vectors(bert, TEXTS), atol=2e-4)


@pytest.mark.parametrize(("family", "limit"), [("bert", 12), ("roberta", 11)])
def test_an_over_long_text_keeps_its_start_and_is_counted(tmp_path, family, limit):
    folder = save_tiny_encoder(tmp_path, family, max_tokens=12)
    encoder = load_encoder(folder)
    fits = "Q" * (limit - 2)
    assert encoder.tokenize([fits]).warnings == []
    assert encoder.tokenize([fits, fits + "X", "Z"]).warnings == [
        f"Texts longer than the model's {limit} tokens: 1 of 3. The encoder read only their start."
    ]
    np.testing.assert_allclose(vectors_of(encoder, [fits + "XYZ"]), plain_vectors(folder, [fits]), atol=2e-4)


def test_a_vocabulary_that_lacks_the_texts_words_is_pointed_out(bert):
    from transformers import BertTokenizer

    words = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "a", "b", "it", "was", "so", "late"]
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(bert)
    encoder = load_encoder(bert)
    assert encoder.tokenize(["it was late"]).warnings == []
    assert "lacks 40% of the tokens" in encoder.tokenize(["it bolo neskoro"]).warnings[0]


def test_batches_shrink_until_they_fit(bert, on_embedding):
    texts = [letter * 8 for letter in "QWXYZJKV"]
    expected = plain_vectors(bert, texts)
    encoder = load_encoder(bert, device="cpu")
    room = [25]

    def allocate(ids):
        if ids.numel() > room[0]:
            raise RuntimeError("CUDA out of memory.")

    on_embedding(allocate)
    np.testing.assert_allclose(vectors_of(encoder, texts), expected, atol=2e-4)
    room[0] = 5
    with pytest.raises(TercetError, match="even with one item at a time; use shorter texts"):
        vectors_of(encoder, texts)


def test_an_overflow_is_refused(bert):
    from safetensors.torch import load_file, save_file

    path = Path(bert, "model.safetensors")
    save_file({name: weights * 1000 for name, weights in load_file(path).items()}, path)
    with pytest.raises(
        TercetError, match="vectors that are not finite numbers in float16; run it in float32"
    ):
        vectors_of(load_encoder(bert, dtype="float16"), TEXTS)


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_a_decoder_is_refused(tmp_path, family):
    with pytest.raises(TercetError, match="reads left to right"):
        load_encoder(save_tiny_causal(tmp_path, family))


def test_a_model_that_shortens_the_text_on_the_way_is_refused(tmp_path):
    from transformers import FunnelConfig, FunnelModel

    folder = save_tiny_encoder(tmp_path)
    config = FunnelConfig(vocab_size=400, block_sizes=[1, 1], d_model=32, n_head=4, d_head=8, d_inner=64)
    FunnelModel(config).save_pretrained(folder)
    with pytest.raises(TercetError, match="does not give one vector of one width for each token"):
        load_encoder(folder)


def test_weights_that_are_missing_or_pickled_are_refused(bert):
    from safetensors.torch import load_file, save_file

    path = Path(bert, "model.safetensors")
    save_file({name: weights for name, weights in load_file(path).items() if "layer.1." not in name}, path)
    with pytest.raises(TercetError, match=r"has no weights for encoder\.layer\.1\."):
        load_encoder(bert)
    path.rename(path.with_name("pytorch_model.bin"))
    with pytest.raises(TercetError, match="has no complete safetensors weights"):
        load_encoder(bert)


def test_one_model_of_either_kind_stays_loaded(bert, llama, capfd):
    capfd.readouterr()
    encoder = weakref.ref(load_encoder(bert))
    assert capfd.readouterr() == ("", "")
    assert set(encoder().details) == {"revision", "dtype", "device", "layers", "max_tokens", "versions"}
    assert load_encoder(bert, revision=encoder().details["revision"]) is encoder()
    scorer = weakref.ref(load_scorer(llama))
    assert encoder() is None
    load_encoder(bert)
    assert scorer() is None
