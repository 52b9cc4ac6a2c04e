"""Every figure of a set, as one CSV file."""

import io
from collections.abc import Iterator
from typing import TypedDict

from adjudicate.agreement import EstimateJson
from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import Sheet
from evaluation.models import ProbeResult, ProbeSet
from evaluation.probe_sets.report import TaskReport, task_reports
from evaluation.probing.results import LayerResult
from evaluation.probing.tables import BASELINES

_COLUMNS = (
    "Set", "Checksum", "Task", "Model", "Revision", "Probe", "Layer", "Pooling", "Best",
    "Validation", "Accuracy", "Low", "High", "Texts",
)  # fmt: skip


class _Cells(TypedDict, total=False):
    """What a row says of one probe. A baseline has no model and no layer."""

    Model: str
    Revision: str
    Probe: str
    Layer: int
    Pooling: str
    Best: str
    Validation: float
    Accuracy: float | None
    Low: float | None
    High: float | None
    Texts: int


def results_csv(probe_set: ProbeSet) -> bytes:
    blank = dict.fromkeys(_COLUMNS, "")
    rows = []
    for report in task_reports(probe_set):
        where = {"Set": probe_set.title, "Checksum": probe_set.checksum, "Task": report.file.task.title}
        rows += [{**blank, **where, **cells} for cells in _task_cells(report)]
    file = io.BytesIO()
    write_csv(file, Sheet(dict.fromkeys(_COLUMNS, str), rows, {}))
    return file.getvalue()


def _task_cells(report: TaskReport) -> Iterator[_Cells]:
    for result in report.results:
        for probe in result.found["layers"]:
            yield _layer_cells("Encoder", result, probe, is_best=probe == result.found["best"])
        for probe in result.found["random_layers"]:
            yield _layer_cells(BASELINES["random_encoder"], result, probe, is_best=False)
    for title, figure in report.baselines:
        yield _figure_cells(title, figure)
    if report.human and report.human.accuracy.n:
        yield _figure_cells("Volunteers", report.human.accuracy.as_json())


def _layer_cells(title: str, result: ProbeResult, probe: LayerResult, *, is_best: bool) -> _Cells:
    return {
        "Model": result.run.model,
        "Revision": result.run.details["revision"],
        "Layer": probe["layer"],
        "Pooling": probe["pooling"],
        "Best": "Yes" if is_best else "No",
        "Validation": probe["validation"],
        **_figure_cells(title, probe["accuracy"]),
    }


def _figure_cells(title: str, figure: EstimateJson) -> _Cells:
    return {
        "Probe": title,
        "Accuracy": figure["value"],
        "Low": figure["low"],
        "High": figure["high"],
        "Texts": figure["n"],
    }
