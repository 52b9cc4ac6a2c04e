"""The Python names that each release made public still import from where they did, with no Django."""

import subprocess
import sys

RELEASED = {
    "annotate.tasks": "load_task, parse_task, builtin_tasks, Task",
    "annotate.reading": "read_items, ReadingOptions, ReadError, Record",
    "adjudicate.verdicts": "decide, Verdict, Status",
    "adjudicate.agreement": "measure_agreement, Estimate",
    "adjudicate.statistics.cohen": "cohen_kappa",
    "adjudicate.statistics.dawid_skene": "dawid_skene",
    "adjudicate.summary": "summarise_records",
    "evaluation.metrics": "measure, compare, spearman, Outcome",
    "evaluation.scorers": "load_scorer, Question, Answer, Scorer, ScorerError",
    "evaluation.probing.building": "build_tasks, Built",
    "evaluation.probing.files": "read_task_file, task_bytes",
    "evaluation.probing.tasks": "Row, ProbingError",
    "evaluation.probing.probes": "load_encoder, probe_task",
    "tercet.errors": "TercetError",
}


def test_they_import_with_neither_django_nor_torch():
    imports = [f"from {module} import {names}" for module, names in RELEASED.items()]
    program = "\n".join([*imports, "import sys", "print({'django', 'torch'} & sys.modules.keys())"])
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stderr, result.stdout) == ("", "set()\n")
