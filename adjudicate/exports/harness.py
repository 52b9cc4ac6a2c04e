"""Data and task files for lm-evaluation-harness."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

import yaml

from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import write_json_lines
from adjudicate.exports.rows import Row
from adjudicate.snapshots import DEFAULT_SPLIT
from adjudicate.splits import in_usual_order
from annotate.tasks import Prompt
from annotate.tasks.definition import PROMPT_NAME
from tercet.errors import TercetError

# A path in a task file would be taken from wherever the harness is started, so this finds the data.
_LOADER = '''"""Loads the splits that lie beside this file."""

import json
from pathlib import Path

import datasets


def splits(**_):
    return datasets.DatasetDict(
        {
            path.stem: datasets.Dataset.from_list([json.loads(line) for line in path.read_bytes().splitlines()])
            for path in sorted(Path(__file__).parent.glob("data/*.jsonl"))
        }
    )
'''


class _Metric(TypedDict):
    metric: str
    aggregation: str
    higher_is_better: bool


class _ShotSettings(TypedDict):
    sampler: str
    samples: NotRequired[list[Row]]


class _TaskFile(TypedDict):
    """The settings of one task, under the harness's own keys."""

    task: str
    output_type: str
    test_split: str
    description: str
    doc_to_text: str
    doc_to_target: str
    doc_to_choice: list[str]
    metric_list: list[_Metric]
    metadata: dict[str, str]
    num_fewshot: NotRequired[int]
    training_split: NotRequired[str]
    fewshot_split: NotRequired[str]
    fewshot_config: NotRequired[_ShotSettings]


class SplitRoles(NamedTuple):
    tested: str
    shots: str  # empty if the tasks take none

    @staticmethod
    def among(splits: list[str]) -> "SplitRoles":
        """Shots come from the train split, unless that is the only one and so the one tested on."""
        tested = DEFAULT_SPLIT if DEFAULT_SPLIT in splits else splits[-1]
        has_shots = "train" in splits and tested != "train"
        return SplitRoles(tested, shots="train" if has_shots else "")

    def notes(self) -> Iterator[str]:
        if self.tested != DEFAULT_SPLIT:
            yield f"No decided item is in a test split, so the tasks test on the {self.tested} split."
        if not self.shots:
            yield (
                "The tasks are zero-shot and ignore --num_fewshot: shots need a train split beside the one "
                "that is tested on."
            )


def write_tasks(folder: Path, dataset: Dataset) -> tuple[list[str], SplitRoles]:
    """One task for each prompt; returns their names. Undecided items have no answer and are left out."""
    # The card also shows earlier versions of prompts, under headings that could not name a task.
    prompts = {name: prompt for name, prompt in dataset.prompts.items() if re.fullmatch(PROMPT_NAME, name)}
    dataset = replace(dataset, prompts=prompts)
    if not dataset.prompts:
        raise TercetError("This task has no prompt. Write one under Models, and export again.")
    decided = (item for item in dataset.snapshots() if item.verdict.label is not None)
    splits = in_usual_order({item.split or DEFAULT_SPLIT for item in decided})
    if not splits:
        raise TercetError("Every item is undecided, so there is nothing to score a model on.")
    (folder / "data").mkdir()
    for split in splits:
        with (folder / "data" / f"{split}.jsonl").open("wb") as file:
            write_json_lines(file, _documents(dataset, split))
    (folder / "load.py").write_text(_LOADER, encoding="utf-8")
    roles = SplitRoles.among(splits)
    names = []
    for prompt_name, prompt in dataset.prompts.items():
        name = f"{dataset.name}_{prompt_name}".replace("-", "_")
        names.append(name)
        task = _task(dataset, name, prompt_name, prompt, roles)
        settings = yaml.safe_dump(task, sort_keys=False, allow_unicode=True)
        (folder / f"{name}.yaml").write_text(
            f"{settings}custom_dataset: !function load.splits\n", encoding="utf-8"
        )
    return names, roles


def _documents(dataset: Dataset, split: str) -> Iterator[Row]:
    for item in dataset.snapshots():
        if (item.split or DEFAULT_SPLIT) == split and item.verdict.label is not None:
            # Each prompt is filled in here, so that no text of ours passes through the harness's Jinja.
            stems = {f"prompt:{name}": prompt.stem(item.fields) for name, prompt in dataset.prompts.items()}
            yield {"id": item.id, "split": split, **item.fields, "label": item.verdict.label, **stems}


def _task(dataset: Dataset, name: str, prompt_name: str, prompt: Prompt, roles: SplitRoles) -> _TaskFile:
    task: _TaskFile = {
        "task": name,
        "output_type": "multiple_choice",
        "test_split": roles.tested,
        "description": prompt.description.replace("{", "{{ '{' }}"),
        "doc_to_text": f"prompt:{prompt_name}",
        "doc_to_target": "label",
        "doc_to_choice": [prompt.choices[label] for label in dataset.task.judged.label_names],
        "metric_list": [
            {"metric": "acc", "aggregation": "mean", "higher_is_better": True},
            {"metric": "acc_norm", "aggregation": "mean", "higher_is_better": True},
        ],
        "metadata": {"version": dataset.release or "live"},
    }
    if roles.shots:
        task["training_split"] = roles.shots
        task["fewshot_split"] = roles.shots
        task["fewshot_config"] = {"sampler": "first_n"}
    else:
        # Given no split, the harness takes shots from the tested one. It lets no option override a 0.
        task["num_fewshot"] = 0
        task["fewshot_config"] = {"sampler": "first_n", "samples": []}
    return task
