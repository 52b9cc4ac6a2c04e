"""Data and task files for lm-evaluation-harness."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from adjudicate.entries import DEFAULT_SPLIT
from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import write_json_lines
from adjudicate.splits import in_usual_order
from annotate.tasks import Prompt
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


def write_tasks(folder: Path, dataset: Dataset) -> list[str]:
    """One task for each prompt; returns their names. Undecided items have no answer and are left out."""
    if not dataset.prompts:
        raise TercetError("This task has no prompt. Write one under Models, and export again.")
    splits = in_usual_order(
        {e.split or DEFAULT_SPLIT for e in dataset.entries() if e.verdict.label is not None}
    )
    if not splits:
        raise TercetError("Every item is undecided, so there is nothing to score a model on.")
    (folder / "data").mkdir()
    for split in splits:
        with (folder / "data" / f"{split}.jsonl").open("wb") as file:
            write_json_lines(file, _documents(dataset, split))
    (folder / "load.py").write_text(_LOADER, encoding="utf-8")
    names = []
    for prompt_name, prompt in dataset.prompts.items():
        names.append(name := f"{dataset.name}_{prompt_name}".replace("-", "_"))
        settings = yaml.safe_dump(
            _task(dataset, name, prompt_name, prompt, splits), sort_keys=False, allow_unicode=True
        )
        (folder / f"{name}.yaml").write_text(
            f"{settings}custom_dataset: !function load.splits\n", encoding="utf-8"
        )
    return names


def _documents(dataset: Dataset, split: str) -> Iterator[dict[str, Any]]:
    for entry in dataset.entries():
        if (entry.split or DEFAULT_SPLIT) == split and entry.verdict.label is not None:
            # Each prompt is filled in here, so that no text of ours passes through the harness's Jinja.
            stems = {f"prompt:{name}": prompt.stem(entry.fields) for name, prompt in dataset.prompts.items()}
            yield {"id": entry.id, "split": split, **entry.fields, "label": entry.verdict.label, **stems}


def _task(dataset: Dataset, name: str, prompt_name: str, prompt: Prompt, splits: list[str]) -> dict[str, Any]:
    task: dict[str, Any] = {
        "task": name,
        "output_type": "multiple_choice",
        "test_split": DEFAULT_SPLIT if DEFAULT_SPLIT in splits else splits[-1],
        "description": prompt.description.replace("{", "{{ '{' }}"),
        "doc_to_text": f"prompt:{prompt_name}",
        "doc_to_target": "label",
        "doc_to_choice": [prompt.choices[label] for label in dataset.task.judged.label_names],
        "metric_list": [
            {"metric": m, "aggregation": "mean", "higher_is_better": True} for m in ("acc", "acc_norm")
        ],
        "metadata": {"version": dataset.release or "live"},
    }
    if "train" in splits:
        task |= {
            "training_split": "train",
            "fewshot_split": "train",
            "fewshot_config": {"sampler": "first_n"},
        }
    return task
