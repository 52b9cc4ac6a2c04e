"""Asking a loaded model about a chunk of items."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from adjudicate.snapshots import ItemSnapshot
from annotate.tasks import Prompt, Task
from evaluation.prompts.assembling import choose, preamble
from evaluation.runs.stored_form import RunSettings
from evaluation.scorers import Question, Scorer
from tercet.base.text import fold, quote
from tercet.errors import TercetError


class Answered(NamedTuple):
    label: int | None = None
    truth: int | None = None
    scores: list[float | None] | None = None  # none if the item was too long for the model
    tokens: list[int] | None = None


class _ClassMapping(NamedTuple):
    label_of_class: list[int]
    counts_as: dict[int | None, int | None]  # for a label that the model cannot say


def ask_language_model(
    scorer: Scorer,
    items: Sequence[ItemSnapshot],
    *,
    shots: Sequence[Sequence[ItemSnapshot]],
    shared_shots: Sequence[ItemSnapshot],
    task: Task,
    settings: RunSettings,
) -> list[Answered]:
    """`shots` has each item's own."""
    if not settings["definition"]:
        raise TercetError("This is a language model, and the project has no prompt. Write one under Models.")
    prompt = Prompt.model_validate(settings["definition"])
    choices = [prompt.choices[label_name] for label_name in task.label_names]
    continuations = tuple(f" {choice}" for choice in choices)

    def opening(examples: Sequence[ItemSnapshot]) -> str:
        return preamble(prompt, [(shot.fields, shot.verdict.label_name(task)) for shot in examples])

    questions = [
        Question(opening(own_shots) + prompt.stem(item.fields), continuations)
        for item, own_shots in zip(items, shots, strict=True)
    ]
    answers = scorer.score(questions, prefix=opening(shared_shots), chat=settings["chat"])
    answered = []
    for item, answer in zip(items, answers, strict=True):
        if not answer.scores:
            answered.append(Answered())
            continue
        label = choose(settings["rule"], scores=answer.scores, tokens=answer.tokens, choices=choices)
        answered.append(Answered(label, item.verdict.label, list(answer.scores), list(answer.tokens)))
    return answered


def ask_classifier(
    scorer: Scorer, items: Sequence[ItemSnapshot], *, task: Task, settings: RunSettings
) -> list[Answered]:
    if settings["shots"] or settings["chat"]:
        raise TercetError(
            "This model is a classifier, which takes no shots and no chat template. Ask for none."
        )
    if len(task.fields) > 2:
        raise TercetError("This model is a classifier, which reads one or two texts, and this task has more.")
    mapping = _map_classes(scorer.classes, task, settings["label_map"])
    questions = [Question(texts=tuple(item.fields[field.name] for field in task.fields)) for item in items]
    answered = []
    for item, answer in zip(items, scorer.score(questions), strict=True):
        if not answer.scores:
            answered.append(Answered())
            continue
        sayable = _scores_by_label(answer.scores, mapping.label_of_class)
        best = max(sayable, key=sayable.__getitem__)
        truth = mapping.counts_as.get(item.verdict.label, item.verdict.label)
        scores = [sayable.get(label) for label in range(len(task.labels))]
        answered.append(Answered(best, truth if truth in sayable else None, scores))
    return answered


def _scores_by_label(class_scores: Sequence[float], label_of_class: Sequence[int]) -> dict[int, float]:
    """Log-probabilities in the order of the labels. Classes that map to one label add up."""
    gathered = defaultdict(list)
    for score, label in zip(class_scores, label_of_class, strict=True):
        gathered[label].append(score)
    return {label: float(np.logaddexp.reduce(gathered[label])) for label in sorted(gathered)}


def _map_classes(classes: Sequence[str], task: Task, label_map: Mapping[str, str]) -> _ClassMapping:
    """A key of `label_map` is one of the model's classes, or else a label that the model cannot say."""
    asked = {fold(name): task.find_label(label_name) for name, label_name in label_map.items()}
    label_of_class = []
    for name in classes:
        label = asked.pop(fold(name), task.find_label(name))
        if label is None:
            raise TercetError(
                f"The model's classes are {', '.join(map(quote, classes))}, and {quote(name)} is no label of this "
                f"project. Map each to a label, as in {name}={task.label_names[0]} (--map-label)."
            )
        label_of_class.append(label)
    counts_as = {task.find_label(name): label for name, label in asked.items()}
    if None in counts_as:
        stray = next(name for name in label_map if fold(name) in asked and task.find_label(name) is None)
        raise TercetError(
            f"{quote(stray)} is neither one of the model's classes nor a label, so it cannot be mapped."
        )
    return _ClassMapping(label_of_class, counts_as)
