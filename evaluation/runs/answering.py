"""Asking a loaded model about a chunk of items."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from adjudicate.snapshots import ItemSnapshot
from annotate.tasks import Prompt, Task
from evaluation.prompts.assembling import choose, preamble
from evaluation.scorers import Question, Scorer
from tercet.base.text import fold, quote
from tercet.errors import TercetError


class Answered(NamedTuple):
    label: int | None = None
    truth: int | None = None
    scores: list[float | None] | None = None  # none if the item was too long for the model
    tokens: list[int] | None = None


def ask_language_model(
    scorer: Scorer,
    items: Sequence[tuple[ItemSnapshot, Sequence[ItemSnapshot]]],
    *,
    shared_shots: Sequence[ItemSnapshot],
    task: Task,
    settings: Mapping[str, Any],
) -> list[Answered]:
    """Each item comes with its shots."""
    if not settings["definition"]:
        raise TercetError("This is a language model, and the project has no prompt. Write one under Models.")
    prompt = Prompt.model_validate(settings["definition"])
    choices = [prompt.choices[name] for name in task.label_names]

    def opening(shots: Sequence[ItemSnapshot]) -> str:
        return preamble(prompt, [(shot.fields, shot.verdict.label_name(task)) for shot in shots])

    continuations = tuple(f" {choice}" for choice in choices)
    questions = [
        Question(opening(shots) + prompt.stem(entry.fields), continuations) for entry, shots in items
    ]
    answers = scorer.score(questions, prefix=opening(shared_shots), chat=settings["chat"])
    return [
        Answered(
            choose(settings["rule"], scores=answer.scores, tokens=answer.tokens, choices=choices),
            entry.verdict.label,
            list(answer.scores),
            list(answer.tokens),
        )
        if answer.scores
        else Answered()
        for (entry, _), answer in zip(items, answers, strict=True)
    ]


def ask_classifier(
    scorer: Scorer, entries: Sequence[ItemSnapshot], *, task: Task, settings: Mapping[str, Any]
) -> list[Answered]:
    if settings["shots"] or settings["chat"]:
        raise TercetError(
            "This model is a classifier, which takes no shots and no chat template. Ask for none."
        )
    if len(task.fields) > 2:
        raise TercetError("This model is a classifier, which reads one or two texts, and this task has more.")
    label_of_class, counts_as = _mapping(scorer.classes, task, settings["label_map"])
    questions = [
        Question(texts=tuple(entry.fields[field.name] for field in task.fields)) for entry in entries
    ]
    answered = []
    for entry, answer in zip(entries, scorer.score(questions), strict=True):
        if not answer.scores:
            answered.append(Answered())
            continue
        sayable = {
            label: float(
                np.logaddexp.reduce(
                    [s for s, of in zip(answer.scores, label_of_class, strict=True) if of == label]
                )
            )
            for label in sorted(set(label_of_class))
        }
        truth = counts_as.get(entry.verdict.label, entry.verdict.label)
        scores = [sayable.get(label) for label in range(len(task.labels))]
        answered.append(
            Answered(max(sayable, key=sayable.__getitem__), truth if truth in sayable else None, scores)
        )
    return answered


def _mapping(
    classes: Sequence[str], task: Task, label_map: Mapping[str, str]
) -> tuple[list[int], dict[int | None, int | None]]:
    """The label of each of the model's classes, and what each label that it cannot say counts as."""
    asked = {fold(name): task.find_label(label) for name, label in label_map.items()}
    labels = []
    for name in classes:
        if (label := asked.pop(fold(name), task.find_label(name))) is None:
            raise TercetError(
                f"The model's classes are {', '.join(map(quote, classes))}, and {quote(name)} is no label of this "
                f"project. Map each to a label, as in {name}={task.label_names[0]} (--map-label)."
            )
        labels.append(label)
    counts_as = {task.find_label(name): label for name, label in asked.items()}
    if None in counts_as:
        stray = next(name for name in label_map if fold(name) in asked and task.find_label(name) is None)
        raise TercetError(
            f"{quote(stray)} is neither one of the model's classes nor a label, so it cannot be mapped."
        )
    return labels, counts_as
