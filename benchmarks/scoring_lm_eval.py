"""lm-evaluation-harness's side of scoring.py, run by the interpreter that has it installed."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM

_DESCRIPTION = (
    "Date due frasi, che contengono un lemma in comune, "
    "indica se tale lemma ha o meno lo stesso significato in entrambe le frasi.\n\n"
)
_STEM = "Frase 1: {{sentence1}}\nFrase 2: {{sentence2}}\nLa parola '{{lemma}}' nelle due frasi precedenti ha"


class _TimedModel(HFLM):
    seconds = 0.0

    def loglikelihood(self, *args: Any, **kwargs: Any) -> Any:
        start = time.perf_counter()
        results = super().loglikelihood(*args, **kwargs)
        self.seconds += time.perf_counter() - start
        return results


def main(model_name: str, data: str, shots: str, sampler: str, limit: str, output: str) -> None:
    task = {
        "task": "wic_ita_cloze",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {split: f"{data}/{split}.jsonl" for split in ("train", "test")}},
        "test_split": "test",
        "fewshot_split": "train",
        "fewshot_config": {"sampler": {"first": "first_n", "random": "default"}[sampler]},
        "output_type": "multiple_choice",
        "description": _DESCRIPTION,
        "doc_to_text": _STEM,
        "doc_to_choice": ["un significato differente", "lo stesso significato"],
        "doc_to_target": "label",
        "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
    }
    # Larger batches are slower on a CPU, and take more memory.
    model = _TimedModel(pretrained=model_name, dtype="float32", device="cpu", batch_size=1)
    results = simple_evaluate(
        model, tasks=[task], num_fewshot=int(shots), limit=int(limit), bootstrap_iters=0
    )
    samples = sorted(results["samples"][task["task"]], key=lambda sample: sample["doc_id"])
    items = [{"loglikelihoods": [score for score, _ in sample["filtered_resps"]]} for sample in samples]
    Path(output).write_text(json.dumps({"scoring_seconds": model.seconds, "items": items}))


if __name__ == "__main__":
    main(*sys.argv[1:])
