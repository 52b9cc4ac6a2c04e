"""What a set's runs and volunteers found, task by task."""

from dataclasses import dataclass
from itertools import zip_longest

from django.utils.safestring import SafeString, mark_safe

from adjudicate.agreement import EstimateJson
from evaluation.models import ProbeFile, ProbeResult, ProbeSet
from evaluation.probe_sets.chart import Curve, Level, layer_chart
from evaluation.probe_sets.people import PEOPLES_TASKS, HumanLine, human_line, task_for_people
from evaluation.probe_sets.storing import files_of
from evaluation.probing.reports import Account
from evaluation.probing.results import LayerResult
from evaluation.probing.tables import BASELINES, accuracy_of, by_layer
from evaluation.probing.tasks import TASKS
from tercet.base.svg import shortened


@dataclass
class TaskReport:
    file: ProbeFile
    results: list[ProbeResult]
    human: HumanLine | None
    pooling: str
    building: Account | None  # a ready-made file has none

    @property
    def baselines(self) -> list[tuple[str, EstimateJson]]:
        """The title and figure of those that need no model, and so are the same in every run."""
        if not self.results:
            return []
        figures = self.results[0].found["baselines"]
        return [(title, figures[name]) for name, title in BASELINES.items() if name != "random_encoder"]

    @property
    def warnings(self) -> list[str]:
        """Each once, and under the model's name unless it is true of every run."""
        told = []
        for result in self.results:
            for warning in result.found["warnings"]:
                is_general = all(warning in other.found["warnings"] for other in self.results)
                told.append(warning if is_general else f"{result.run.model}: {warning}")
        return list(dict.fromkeys(told))

    @property
    def layers(self) -> list[tuple[int, tuple[LayerResult | None, ...]]]:
        """Each layer's number, and its probe in each run. A model with fewer layers has None."""
        columns = [by_layer(result.found, self.pooling) for result in self.results]
        return list(enumerate(zip_longest(*columns)))

    @property
    def totals(self) -> list[int]:
        """The rows in tr, va and te."""
        sizes = self.file.class_sizes
        return [
            sum(size.tr for size in sizes),
            sum(size.va for size in sizes),
            sum(size.te for size in sizes),
        ]

    @property
    def is_for_people(self) -> bool:
        return self.file.name in PEOPLES_TASKS

    @property
    def can_go_to_people(self) -> bool:
        return not self.human and bool(task_for_people(self.file))

    @property
    def svg(self) -> SafeString:
        title = f"{shortened(self.file.task.title, 20)}: accuracy by layer"
        curves = [self._curve(result) for result in self.results]
        levels = [Level(name, figure["value"]) for name, figure in self.baselines]
        levels.append(Level("Volunteers", self.human.accuracy.value if self.human else None))
        return mark_safe(layer_chart(title, curves, levels))  # which escapes every text

    def _curve(self, result: ProbeResult) -> Curve:
        trained = by_layer(result.found, self.pooling)
        random = by_layer(result.found, self.pooling, random=True)
        return Curve(result.run.model, list(map(accuracy_of, trained)), list(map(accuracy_of, random)))


def task_reports(probe_set: ProbeSet, *, pooling: str = "") -> list[TaskReport]:
    results = list(ProbeResult.objects.filter(run__probe_set=probe_set).select_related("run").order_by("run"))
    accounts = probe_set.build_report["tasks"] if probe_set.build_report else {}
    reports = []
    for file in files_of(probe_set):
        own_results = [result for result in results if result.file_id == file.pk]
        reports.append(TaskReport(file, own_results, human_line(file), pooling, accounts.get(file.name)))
    return reports


def skipped_tasks(probe_set: ProbeSet) -> list[tuple[str, str]]:
    """The title of each task that the corpus did not give, and why."""
    if not probe_set.build_report:
        return []
    return [(TASKS[name].title, why) for name, why in probe_set.build_report["skipped"].items()]
