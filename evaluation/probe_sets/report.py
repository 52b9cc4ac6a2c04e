"""What a set's runs and volunteers found, task by task."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from adjudicate.agreement import EstimateJson
from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import Sheet
from evaluation.models import ProbeFile, ProbeResult, ProbeSet
from evaluation.probe_sets.chart import Curve, layer_chart
from evaluation.probe_sets.people import PEOPLES_TASKS, HumanLine, human_line, task_for_people
from evaluation.probe_sets.storing import files_of
from evaluation.probing.tables import BASELINES, by_layer
from tercet.base.svg import shortened

_COLUMNS = (
    "Set", "Checksum", "Task", "Model", "Revision", "Probe", "Layer", "Pooling", "Best",
    "Validation", "Accuracy", "Low", "High", "Texts",
)  # fmt: skip


@dataclass
class TaskReport:
    file: ProbeFile
    results: list[ProbeResult]
    human: HumanLine | None
    pooling: str
    building: dict[str, Any]  # the builder's notes, and what it dropped

    @property
    def baselines(self) -> list[tuple[str, dict[str, Any]]]:
        """Those that need no model, and so are the same in every run."""
        figures = self.results[0].data["baselines"] if self.results else {}
        return [(t, figures[name]) for name, t in BASELINES.items() if figures and name != "random_encoder"]

    @property
    def warnings(self) -> list[str]:
        """Each once, and under the model's name unless it is true of every run."""
        runs = [(result.run.model, result.data["warnings"]) for result in self.results]
        told = (
            w if all(w in other for _, other in runs) else f"{model}: {w}" for model, own in runs for w in own
        )
        return list(dict.fromkeys(told))

    @property
    def layers(self) -> list[tuple[int, list[dict[str, Any] | None]]]:
        columns = [by_layer(result.data, self.pooling) for result in self.results]
        depth = max(map(len, columns), default=0)
        return [(n, [column[n] if n < len(column) else None for column in columns]) for n in range(depth)]

    @property
    def totals(self) -> list[int]:
        return [sum(column) for column in list(zip(*self.file.sizes, strict=True))[1:]]

    @property
    def is_for_people(self) -> bool:
        return self.file.name in PEOPLES_TASKS

    @property
    def can_go_to_people(self) -> bool:
        return not self.human and bool(task_for_people(self.file))

    @property
    def svg(self) -> SafeString:
        def accuracies(result: ProbeResult, *, random: bool) -> list[float]:
            return [
                probe["accuracy"]["value"] for probe in by_layer(result.data, self.pooling, random=random)
            ]

        curves = [
            Curve(r.run.model, accuracies(r, random=False), accuracies(r, random=True)) for r in self.results
        ]
        levels = [(title, figure["value"]) for title, figure in self.baselines]
        levels.append(("Volunteers", self.human.accuracy.value if self.human else None))
        return mark_safe(
            layer_chart(f"{shortened(self.file.task.title, 20)}: accuracy by layer", curves, levels)
        )  # escaped there


def task_reports(probe_set: ProbeSet, *, pooling: str = "") -> list[TaskReport]:
    results = list(ProbeResult.objects.filter(run__probe_set=probe_set).select_related("run").order_by("run"))
    return [
        TaskReport(
            file,
            [result for result in results if result.file_id == file.pk],
            human_line(file),
            pooling,
            probe_set.report.get("tasks", {}).get(file.name, {}),
        )
        for file in files_of(probe_set)
    ]


def results_csv(probe_set: ProbeSet) -> bytes:
    head = dict.fromkeys(_COLUMNS, "") | {"Set": probe_set.title, "Checksum": probe_set.checksum}
    rows = [head | {"Task": r.file.task.title} | row for r in task_reports(probe_set) for row in _rows(r)]
    file = io.BytesIO()
    write_csv(file, Sheet(dict.fromkeys(_COLUMNS, str), rows, {}))
    return file.getvalue()


def _rows(report: TaskReport) -> Iterator[dict[str, Any]]:
    for result in report.results:
        model = {"Model": result.run.model, "Revision": result.run.details["revision"]}
        for kind, key in (("Encoder", "layers"), (BASELINES["random_encoder"], "random_layers")):
            for probe in result.data[key]:
                best = "Yes" if key == "layers" and probe == result.data["best"] else "No"
                where = {
                    "Layer": probe["layer"],
                    "Pooling": probe["pooling"],
                    "Validation": probe["validation"],
                }
                yield model | where | {"Probe": kind, "Best": best} | _figure(probe["accuracy"])
    for title, figure in report.baselines:
        yield {"Probe": title} | _figure(figure)
    if report.human and report.human.accuracy.n:
        yield {"Probe": "Volunteers"} | _figure(report.human.accuracy.as_json())


def _figure(figure: EstimateJson) -> dict[str, Any]:
    return {"Accuracy": figure["value"], "Low": figure["low"], "High": figure["high"], "Texts": figure["n"]}
