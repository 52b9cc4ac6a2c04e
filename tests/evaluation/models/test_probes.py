import errno
import io
import json
import random
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from evaluation.probing.probes import POOLINGS, load_encoder, probe_task
from evaluation.probing.probes._interface import Batch, Tokenized
from evaluation.probing.tasks import ProbingError, Row
from tests.evaluation.models.tiny import save_tiny_encoder
from tests.support import ROOT

pytestmark = pytest.mark.heavy("models")

PENALTIES = (10, 1, 0.1, 0.01, 0.001, 0.0001)


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    """For the reason that conftest.py gives PyTorch one. Only libraries already loaded can be limited."""
    import sklearn.linear_model  # noqa: F401
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


class Table:
    """An encoder that looks its vectors up, by the number that a text starts with, and gives them in disorder."""

    def __init__(self, vectors, untrained=None):
        self.vectors = vectors.astype(np.float32)
        self.untrained = untrained
        self.width = vectors.shape[-1]
        self.details = {"layers": len(vectors) - 1, "device": "cpu"}

    def tokenize(self, texts):
        return Tokenized([int(text.split()[0]) for text in texts], [])

    def encode(self, ids):
        for indexes in np.array_split(np.random.default_rng(0).permutation(len(ids)), 3):
            yield Batch(indexes.tolist(), self.vectors[:, :, np.array(ids)[indexes]])

    def randomized(self, seed):
        noise = np.random.default_rng(seed).normal(size=self.vectors.shape)
        return Table(noise if self.untrained is None else self.untrained)


def rows_of(labels, words=None):
    """Half in tr and a quarter each in va and te, interleaved."""
    return [
        Row(("te", "tr", "va", "tr")[n % 4], str(label), f"{n} {words[n] if words else ''}", str(n))
        for n, label in enumerate(labels)
    ]


def planted(classes=2, *, texts=800, strength=4.0, layers=2, seed=0):
    """Labels, and noise in which only the mean of the last layer depends on them."""
    chance = np.random.default_rng(seed)
    labels = chance.integers(classes, size=texts)
    vectors = chance.normal(size=(layers, 3, texts, 12))
    vectors[-1, 1] += strength * np.eye(12)[labels]
    return labels, vectors


def figures(result):
    return {name: value for name, value in result.items() if not name.endswith("_seconds")}


def scikit_learn(features, labels, train, penalty):
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    regression = LogisticRegression(C=1 / (penalty * len(labels[train])), tol=1e-9, max_iter=5000)
    return make_pipeline(StandardScaler(), regression).fit(features[train], labels[train])


@pytest.mark.parametrize(("classes", "width"), [(2, 20), (5, 20), (2, 200), (3, 200)])
def test_probabilities_agree_with_scikit_learn(classes, width):
    import torch

    from evaluation.probing.probes._logistic import logistic_path

    chance = np.random.default_rng(0)
    labels = np.minimum(chance.integers(classes + 1, size=200), classes - 1)
    causes = chance.normal(size=(200, 8)) + np.eye(8)[labels]
    features = causes @ chance.normal(size=(8, width)) + 0.3 * chance.normal(size=(200, width))
    features = features * chance.uniform(0.05, 50, width) + chance.normal(0, 30, width)
    features[:, 3] = 0.1
    given = torch.tensor(features, dtype=torch.float32), torch.tensor(labels[:150])
    for penalty, logits in zip(
        PENALTIES, logistic_path(*given, classes=classes, penalties=PENALTIES), strict=True
    ):
        expected = scikit_learn(features, labels, slice(150), penalty).predict_proba(features[150:])
        np.testing.assert_allclose(logits.softmax(0).T, expected, atol=2e-3 if penalty >= 0.01 else 0.03)


def test_the_figures_are_those_of_a_search_with_scikit_learn():
    from sklearn.metrics import log_loss
    from statsmodels.stats.proportion import proportion_confint

    labels, vectors = planted(3, texts=240, strength=1.5)
    vectors += 2 * vectors[..., 5:6]  # correlated, so that the penalty matters
    rows = rows_of(labels)
    tr, va, te = (np.array([row.split == split for row in rows]) for split in ("tr", "va", "te"))
    result = probe_task(rows, Table(vectors))
    features = vectors[1, 1]
    models = {penalty: scikit_learn(features, labels, tr, penalty) for penalty in PENALTIES}
    merits = {
        penalty: (
            model.score(features[va], labels[va]),
            -log_loss(labels[va], model.predict_proba(features[va])),
        )
        for penalty, model in models.items()
    }
    penalty = max(merits, key=merits.get)
    value = models[penalty].score(features[te], labels[te])
    low, high = proportion_confint(round(60 * value), 60, method="wilson")
    assert PENALTIES[0] > penalty > PENALTIES[-1]
    assert result["best"] == {
        "layer": 1,
        "pooling": "mean",
        "penalty": penalty,
        "validation": merits[penalty][0],
        "accuracy": pytest.approx({"value": value, "low": low, "high": high, "n": 60}),
    }
    assert result["sizes"] == {"tr": 120, "va": 60, "te": 60}


def test_a_planted_signal_is_found_only_where_it_is():
    labels, vectors = planted(11, strength=6)
    result = probe_task(rows_of(labels), Table(vectors, untrained=vectors[::-1, [0, 2, 1]]))
    assert result["classes"] == [str(number) for number in range(11)]
    for key, planted_at in (("layers", (1, "mean")), ("random_layers", (0, "max"))):
        found = {(probe["layer"], probe["pooling"]): probe["accuracy"]["value"] for probe in result[key]}
        assert list(found) == [(layer, pooling) for layer in (0, 1) for pooling in POOLINGS]
        assert found.pop(planted_at) > 0.97
        assert max(found.values()) < 0.17
    assert result["baselines"]["random_encoder"] == result["random_layers"][2]["accuracy"]
    assert result["warnings"] == []


def test_shuffled_labels_give_chance():
    labels, vectors = planted()
    result = probe_task(rows_of(np.random.default_rng(1).permutation(labels)), Table(vectors))
    for accuracy in (*(probe["accuracy"] for probe in result["layers"]), *result["baselines"].values()):
        assert accuracy["value"] == pytest.approx(0.5, abs=0.11)  # three standard errors


def test_te_influences_no_choice():
    def choices(result):
        probes = [result["best"], *result["layers"], *result["random_layers"]]
        return [{**probe, "accuracy": None} for probe in probes]

    labels, vectors = planted(strength=1)
    before = probe_task(rows_of(labels), Table(vectors))
    labels[::4] = 1 - labels[::4]
    flipped = probe_task(rows_of(labels), Table(vectors))
    for name, accuracy in before["baselines"].items():
        assert flipped["baselines"][name]["value"] == pytest.approx(1 - accuracy["value"])
    vectors[:, :, ::4, :2] = 1000 * vectors[:, :, ::4, :2] + 500
    assert choices(probe_task(rows_of(labels), Table(vectors))) == choices(flipped) == choices(before)


def test_rounding_is_not_a_signal():
    labels, vectors = planted(layers=1)
    vectors[0, 0] = np.linspace(0, 2, 12) + 2e-7 * labels[:, None]
    assert probe_task(rows_of(labels), Table(vectors))["layers"][0]["accuracy"]["value"] < 0.6


@pytest.mark.parametrize(
    ("texts", "solved"),
    [
        ((["a a", "a a a a"], ["a a a"]), {"length"}),  # no straight line parts these
        ((["cat sat"], ["DOG sat", "dog sat"]), {"bag_of_words"}),
        ((["cat sat"], ["sat cat"]), set()),
    ],
)
def test_each_baseline_sees_its_own_cue_and_no_other(texts, solved):
    labels, vectors = planted(layers=1, strength=0)
    labels[:] = np.arange(800) // 4 % 5 < 3
    chance = random.Random(0)
    rows = rows_of(labels, [chance.choice(texts[label]) for label in labels])
    baselines = probe_task(rows, Table(vectors))["baselines"]
    assert baselines["commonest"]["value"] == 0.6
    assert {name for name, accuracy in baselines.items() if accuracy["value"] > 0.9} == solved


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: row._replace(split="tr"), "no rows in va or te"),
        (lambda row: row._replace(split=row.split.replace("tr", "te")), "no rows in tr\\."),
        (lambda row: row._replace(split=row.split.replace("va", "dev")), '"dev" is not a split'),
        (lambda row: row._replace(label="O"), 'Every row in tr has the class "O"'),
        (lambda row: row._replace(label="X") if row.id == "4" else row, '"X" occurs in te but not in tr'),
        (lambda row: row._replace(text=" ") if row.id == "4" else row, 'The row "4" has no text'),
    ],
)
def test_a_task_that_cannot_be_probed_is_refused_before_any_encoding(change, message):
    with pytest.raises(ProbingError, match=message):
        probe_task([change(row) for row in rows_of([0, 0, 1, 1] * 3)], None)


def test_small_splits_and_repeated_texts_are_pointed_out():
    labels, vectors = planted(texts=40, layers=1)
    rows = rows_of(labels)
    va, repeated = probe_task([*rows, rows[1]._replace(split="te")], Table(vectors))["warnings"]
    assert "only 10 validation texts" in va
    assert "also in tr or va: 1." in repeated


def test_progress_rises_to_its_total_and_can_cancel(tmp_path):
    labels, vectors = planted(texts=40, layers=1)
    calls = []
    probe_task(rows_of(labels), Table(vectors), progress=lambda *call: calls.append(call))
    done, totals = zip(*calls, strict=True)
    assert (done[0], list(done), set(totals)) == (0, sorted(set(done)), {done[-1]})

    def cancel(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        probe_task(rows_of(labels), Table(vectors), scratch=tmp_path / "new", progress=cancel)
    assert list((tmp_path / "new").iterdir()) == []


def test_a_killed_process_leaves_no_vectors(tmp_path):
    code = """
import os, pathlib, sys, numpy
from evaluation.probing.probes._vectors import Batch, vector_file
with vector_file(pathlib.Path(sys.argv[1]), texts=1, layers=1, width=4) as file:
    file.append(Batch([0], numpy.ones((1, 3, 1, 4), "float32")))
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT).returncode == 9
    assert list(tmp_path.iterdir()) == []


def test_a_disk_that_is_too_small_or_fills_up_is_a_sentence(tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    labels, vectors = planted()
    disk = SimpleNamespace(free=vectors.size * 4 - 1)
    monkeypatch.setattr("shutil.disk_usage", lambda _: disk)
    with pytest.raises(ProbingError, match=r"The vectors of 800 texts need .* make room"):
        probe_task(rows_of(labels), Table(vectors), scratch=tmp_path)
    disk.free += 1
    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: io.BufferedWriter(Full()))
    with pytest.raises(ProbingError, match=r"cannot be kept in .* \(No space left on device\)"):
        probe_task(rows_of(labels), Table(vectors), scratch=tmp_path)


def test_a_run_is_repeatable_json_and_the_seed_moves_only_the_random_encoder(tmp_path):
    encoder = load_encoder(save_tiny_encoder(tmp_path, num_hidden_layers=1, max_tokens=12))
    rows = rows_of([0, 0, 1, 1, 1] * 12, ["cat", "Q" * 20, "dog"] * 20)
    first, again, other = (figures(probe_task(rows, encoder, seed=seed)) for seed in (0, 0, 1))
    assert json.loads(json.dumps(first, allow_nan=False)) == again
    assert other["layers"] == first["layers"]
    assert other["random_layers"] != first["random_layers"]
    assert "12 tokens: 20 of 60" in first["warnings"][0]


def test_a_trained_encoder_notices_a_swap_that_a_bag_of_words_cannot():
    chance = random.Random(0)
    parts = [
        "i we they you she he",
        "saw found lost bought sold wanted painted took",
        "the a my our that his",
        "old red small cheap new heavy",
        "car house book table boat chair lamp door",
    ]
    rows = []
    sources = set()
    while len(rows) < 320:
        words = [chance.choice(part.split()) for part in parts]
        if tuple(words) in sources:
            continue
        sources.add(tuple(words))
        if swapped := len(rows) % 2:
            index = chance.randrange(1, len(words) - 1)
            words[index : index + 2] = words[index + 1], words[index]
        split = ("tr", "va", "te", "tr", "te")[len(rows) % 5]
        rows.append(Row(split, "OI"[swapped], " ".join(words), str(len(rows))))
    result = probe_task(rows, load_encoder("sentence-transformers/all-MiniLM-L6-v2"))
    words = result["baselines"]["bag_of_words"]
    assert words["low"] < 0.5 < words["high"]
    assert result["best"]["accuracy"]["low"] > 0.85
