"""Protocol 3, checked on the written bytes against the corpus, with none of the builder's code."""

import os
import statistics
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from evaluation.probing.building import Built, build_tasks
from tests.evaluation.probing.corpora import NOUNS, VERBS, build, conllu, files, nonsense, read_treebank
from tests.support import ROOT, SHARED

BINS = [(5, 8), (9, 12), (13, 16), (17, 20), (21, 25), (26, 29), (30, 33), (34, 70)]
FEWEST = {"sent_len": 170, "word_content": 300, "bigram_shift": 400, "tree_depth": 400, "odd_man_out": 400}


class Line(NamedTuple):
    split: str
    label: str
    tokens: list[str]
    id: str


class Case(NamedTuple):
    source: dict
    vocabulary: set[str]
    built: Built
    fewest: dict[str, int]

    def lines(self, task):
        cells = (line.split("\t") for line in files(self.built)[task].decode().split("\n")[:-1])
        return [Line(split, label, text.split(" "), name) for split, label, text, name in cells]

    def changes(self, task, label):
        """Each changed text with its source, and the indexes where they differ."""
        for line in self.lines(task):
            source = self.source[line.id]
            indexes = [at for at, (a, b) in enumerate(zip(line.tokens, source.forms, strict=True)) if a != b]
            assert line.label == (label if indexes else "O")
            if indexes:
                yield line.tokens, source, indexes


@pytest.fixture(
    scope="module",
    params=["nonsense", pytest.param("tweebank", marks=pytest.mark.heavy("the shared data", "models"))],
)
def case(request, tmp_path_factory):
    if request.param == "nonsense":
        source = nonsense()
        built = build(tmp_path_factory.mktemp("corpus"), conllu(source))
        return Case(source, {*NOUNS[1:], *VERBS}, built, dict.fromkeys(FEWEST, 100))
    from huggingface_hub import hf_hub_download

    paths = sorted((SHARED / "tweebank").glob("*.conllu"))
    # The builder reads tokenizer.json.
    entries = Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt")).read_text(encoding="utf-8")
    source = read_treebank(paths)
    assert len(source) == 2349
    return Case(source, set(entries.split("\n")), build_tasks(paths), FEWEST)


@pytest.mark.parametrize("task", FEWEST)
def test_a_task_is_large_enough_and_balanced_in_every_split(case, task):
    lines = case.lines(task)
    assert len(lines) >= case.fewest[task]
    counts = Counter((line.split, line.label) for line in lines)
    assert {line.split for line in lines} == {"tr", "va", "te"}
    for split, share in (("tr", 0.8), ("va", 0.1), ("te", 0.1)):
        assert len({counts[split, line.label] for line in lines}) == 1
        assert sum(line.split == split for line in lines) / len(lines) == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("task", FEWEST)
def test_no_text_is_used_twice_in_any_split_or_form(case, task):
    lines = case.lines(task)
    assert len({line.id for line in lines}) == len(lines)
    owners = {}
    for line in lines:
        for tokens in (line.tokens, case.source[line.id].forms):
            assert owners.setdefault(" ".join(tokens).lower(), line.id) == line.id


@pytest.mark.parametrize("task", ["sent_len", "word_content", "tree_depth"])
def test_three_tasks_leave_their_texts_untouched(case, task):
    assert all(line.tokens == case.source[line.id].forms for line in case.lines(task))


def test_bins_match_token_counts(case):
    lines = case.lines("sent_len")
    assert {line.label for line in lines} == set("01234567")
    for line in lines:
        low, high = BINS[int(line.label)]
        assert low <= len(line.tokens) <= high


def test_a_text_holds_one_of_the_ten_commonest_words_once(case):
    lines = case.lines("word_content")
    targets = {line.label for line in lines}
    usable = [sentence.forms for sentence in case.source.values() if 5 <= len(sentence.forms) <= 70]
    counts = Counter(form.lower() for forms in usable for form in forms)
    candidates = {word for word in counts if len(word) >= 4 and word in case.vocabulary}
    assert len(targets) == 10
    assert targets < candidates
    assert min(counts[word] for word in targets) >= max(counts[word] for word in candidates - targets)
    for line in lines:
        assert [token.lower() for token in line.tokens if token.lower() in targets] == [line.label]


def test_an_inverted_text_has_one_swap_that_spares_the_first_token_and_punctuation(case):
    changes = list(case.changes("bigram_shift", "I"))
    assert len(changes) >= 200
    for tokens, source, (left, right) in changes:
        assert right == left + 1 > 1
        assert (tokens[left], tokens[right]) == (source.forms[right], source.forms[left])
        assert tokens[left].lower() != tokens[right].lower()
        assert "PUNCT" not in source.tags[left : right + 1]
        assert not {tokens[left][0], tokens[right][0]} & set("@#")


def test_a_changed_text_has_one_noun_or_verb_replaced_by_its_like(case):
    changes = list(case.changes("odd_man_out", "C"))
    assert len(changes) >= 200
    tagged = {pair for s in case.source.values() for pair in zip(s.forms, s.tags, strict=True)}
    texts = [[*map(str.lower, s.forms), ""] for s in case.source.values() if 5 <= len(s.forms) <= 70]
    counts = Counter(word for text in texts for word in (*text, *pairwise(text)))

    def alike(old, new):
        # Within a factor of two, give or take the use that is being replaced and a dropped copy.
        return counts[new] <= 2 * counts[old] and counts[old] <= 2 * counts[new] + 2

    for tokens, source, (at,) in changes:
        assert source.tags[at] in ("NOUN", "VERB")
        assert (tokens[at], source.tags[at]) in tagged
        left, old, right = [*map(str.lower, source.forms), ""][at - 1 : at + 2]
        new = tokens[at].lower()
        assert new != old
        assert alike(old, new)
        assert alike((left, old), (left, new))
        assert alike((old, right), (new, right))


def test_depths_match_the_trees_and_length_does_not_give_them_away(case):
    def correlation(sentences):
        return statistics.correlation([len(s.forms) for s in sentences], [s.depth for s in sentences])

    lines = case.lines("tree_depth")
    sources = [case.source[line.id] for line in lines]
    assert [line.label for line in lines] == [str(source.depth) for source in sources]
    assert any(source.heads.count(0) > 1 for source in sources)
    assert correlation(case.source.values()) > 0.5
    assert abs(correlation(sources)) < 0.15
    first, *between, last = sorted({source.depth for source in sources})
    assert between == list(range(first + 1, last)) != []
    assert f"dependency depths {first} to {last}" in "\n".join(case.built.lines())


@pytest.mark.parametrize("task", FEWEST)
def test_the_report_accounts_for_every_text(case, task):
    report = case.built.report
    dropped = [*report["dropped"].values(), *report["tasks"][task]["dropped"].values()]
    assert report["texts"] == len(case.source) == sum(dropped) + len(case.lines(task))
    short = sum(len(sentence.forms) < 5 for sentence in case.source.values())
    assert report["dropped"].get("fewer than 5 tokens", 0) == short


def test_the_seed_alone_decides_the_bytes_and_neither_django_nor_torch_is_loaded(tmp_path):
    here = files(build(tmp_path, conllu(nonsense(300)), seed=3))
    script = """
import sys
from pathlib import Path
from evaluation.probing.building import build_tasks
from evaluation.probing.files import task_bytes
built = build_tasks([Path(sys.argv[1], "corpus.txt")], vocabulary=sys.argv[1], seed=3)
sys.stdout.buffer.write(b"".join(map(task_bytes, built.tasks.values())))
sys.exit(" ".join({"django", "torch", "transformers"} & sys.modules.keys()) or 0)
"""
    assert here.keys() == FEWEST.keys()
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path], cwd=ROOT, env=environment, capture_output=True
    )
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout == b"".join(here.values())
    other = files(build(tmp_path, conllu(nonsense(300)), seed=4))
    assert all(other[task] != here[task] for task in FEWEST)
