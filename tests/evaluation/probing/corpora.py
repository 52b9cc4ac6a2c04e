"""Corpora for the builder's tests, and a reading of CoNLL-U that shares no code with the builder's."""

import gzip
from pathlib import Path
from random import Random
from typing import NamedTuple

from evaluation.probing.building import build_tasks
from evaluation.probing.files import task_bytes

NOUNS = "river garden window coffee ticket letter winter market doctor bridge pocket rabbit".split()  # noqa: SIM905
VERBS = "see buy eat fix own ask".split()  # noqa: SIM905
_OTHERS = [*((word, "ADV") for word in ("so", "too", "now", "yet", "far")), (",", "PUNCT"), ("@ann", "X")]
_FILLERS = [f"{a}{b}{c}" for a in "bdgkmp" for b in "aeiou" for c in "lnrstz"]


class Sentence(NamedTuple):
    forms: list[str]
    tags: list[str]
    heads: list[int]

    @property
    def depth(self):
        def steps_to_a_root(word):
            return 1 + steps_to_a_root(self.heads[word - 1]) if word else 0

        return max(map(steps_to_a_root, range(1, len(self.heads) + 1)))


def nonsense(count=900):
    """Random words under random trees, some with several roots. Longer texts are deeper."""
    random = Random(7)
    sentences = {}
    for number in range(count):
        length = random.choice([5, 6, 8, 9, 12, 13, 16, 17, 20, 21, 25, 26, 29, 30, 33, 34, 70])
        words = [random.choice([*_OTHERS, *[(random.choice(_FILLERS), "ADJ")] * 14]) for _ in range(length)]
        words[random.randrange(length)] = (random.choice(VERBS), "VERB")
        for _ in range(random.choice([1, 1, 2])):
            words[random.randrange(length)] = (random.choice(NOUNS), "NOUN")
        heads = [random.randint(0, earlier) for earlier in range(length)]
        sentences[f"s{number}"] = Sentence([form for form, _ in words], [tag for _, tag in words], heads)
    return sentences


def conllu(sentences):
    lines = []
    for name, sentence in sentences.items():
        lines.append(f"# sent_id = {name}")
        for number, (form, tag, head) in enumerate(zip(*sentence, strict=True), start=1):
            lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\tdep\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def plain(sentences):
    return "".join(" ".join(sentence.forms) + "\n" for sentence in sentences.values())


def read_treebank(paths):
    sentences = {}
    for path in paths:
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            lines = block.split("\n")
            words = [line.split("\t") for line in lines if not line.startswith("#")]
            sentences[lines[0].partition(" = ")[2]] = Sentence(
                [word[1] for word in words], [word[3] for word in words], [int(word[6]) for word in words]
            )
    return sentences


def save(folder, content, name="corpus.txt"):
    content = content.encode() if isinstance(content, str) else content
    Path(folder, name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return Path(folder, name)


def build(folder, content, name="corpus.txt", **options):
    """With a vocabulary of its own, so that nothing is downloaded."""
    vocabulary = save(folder, "\n".join(["[PAD]", *NOUNS[1:], *VERBS]), "vocab.txt")
    return build_tasks([save(folder, content, name)], **{"vocabulary": str(vocabulary)} | options)


def files(built):
    return {name: task_bytes(rows) for name, rows in built.tasks.items()}
