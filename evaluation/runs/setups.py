"""Saying what sets one run apart from another."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotate.tasks import Prompt
from evaluation.models import Run
from evaluation.runs.stored_form import RunSettings
from tercet.base.text import quote


def prompt_version(prompt: Prompt) -> str:
    """A short digest of all that the model reads of a prompt."""
    wording = json.dumps([prompt.description, prompt.template, prompt.choices], sort_keys=True)
    return hashlib.sha256(wording.encode()).hexdigest()[:8]


def prompt_of(run: Run) -> Prompt:
    """A prompted run's copy of its prompt."""
    return Prompt.model_validate(run.settings["definition"])


def setup_of(run: Run) -> str:
    """How it was run, but for the name of its prompt."""
    if run.is_prompted:
        parts = list(_prompting(run))
    elif run.kind == Run.Kind.MODEL:
        parts = ["classifier"]
        parts += [f"{name} as {label_name}" for name, label_name in run.settings["label_map"].items()]
    elif run.kind == Run.Kind.PREDICTIONS:
        columns = " and ".join(map(quote, run.details["columns"]))
        parts = [f"uploaded, from the column {columns}"]
    else:
        parts = [f"counted in {run.details['counted_in']}"]
    if run.limit:
        parts.append(f"first {run.limit:,} only")
    return ", ".join(parts)


def distinct_setups(runs: Sequence[Run]) -> dict[int, str]:
    """Each run's setup by its id. Runs that would look the same also say in what they differ."""
    setups = {run.pk: setup_of(run) for run in runs}
    for fact in ("revision", "dtype", "device"):
        for alike in _look_alikes(runs, setups):
            shown = {run.pk: _shown(run, fact) for run in alike}
            if len(set(shown.values())) > 1:
                setups |= {pk: f"{setups[pk]}, {text}" for pk, text in shown.items()}
    # Two files may have one name, and two runs may differ in something that is not recorded.
    for alike in _look_alikes(runs, setups):
        setups |= {run.pk: f"{setups[run.pk]}, run {run.pk}" for run in alike}
    return setups


def _prompting(run: Run) -> Iterator[str]:
    settings: RunSettings = run.settings
    if settings["prompt"] not in run.release.project.task.prompts:  # the task's own cannot be edited
        yield f"prompt version {prompt_version(prompt_of(run))}"
    if not settings["shots"]:
        yield "0-shot"
    elif settings["sampler"] == "random":
        yield f"{settings['shots']}-shot (random), seed {settings['seed']}"
    else:
        yield f"{settings['shots']}-shot ({settings['sampler']})"
    if settings["shots"] and run.split == "train":
        yield "shots from the scored split"
    yield settings["rule"]
    if settings["chat"]:
        yield "chat"


def _look_alikes(runs: Sequence[Run], setups: dict[int, str]) -> list[list[Run]]:
    by_look = defaultdict(list)
    for run in runs:
        prompt = run.settings["prompt"] if run.is_prompted else ""
        by_look[run.name, run.split, prompt, setups[run.pk]].append(run)
    return [alike for alike in by_look.values() if len(alike) > 1]


def _shown(run: Run, fact: str) -> str:
    value = str(run.details.get(fact, ""))
    return f"revision {value[:12]}" if fact == "revision" else value
