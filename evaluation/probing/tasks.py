"""The five probing tasks, and a row of one."""

import re
from typing import NamedTuple

from tercet.errors import TercetError

SPLITS = ("tr", "va", "te")
FEWEST_ROWS = 30  # ten target words in three splits
DEFAULT_MAX_ROWS = 120_000  # as in SentEval
DEFAULT_PARSER = "en_core_web_sm"
DEFAULT_VOCABULARY = "google-bert/bert-base-uncased"


class ProbingError(TercetError):
    """A corpus, a task file or an encoder cannot be used."""


class Row(NamedTuple):
    split: str
    label: str  # the name of its class
    text: str
    id: str


class ProbingTask(NamedTuple):
    title: str
    asks: str


# By the name of the task's file, less ".tsv".
TASKS = {
    "sent_len": ProbingTask("SentLen", "How long is the text?"),
    "word_content": ProbingTask("WC", "Which of ten target words does it hold?"),
    "bigram_shift": ProbingTask("BShift", "Were two neighbouring words swapped?"),
    "tree_depth": ProbingTask("TreeDepth", "How deep is its dependency tree?"),
    "odd_man_out": ProbingTask("SOMO", "Was a noun or a verb replaced?"),
}


def natural_order(label_name: str) -> tuple[list[str | int], str]:
    """For sorting classes, so that 10 follows 9."""
    parts = re.split("([0-9]+)", label_name.casefold())  # every second part is a number
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], label_name
