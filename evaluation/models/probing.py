"""Probing sets, the runs on them, and the samples that volunteers label."""

from typing import NamedTuple

from django.db import models
from django.utils import timezone

from annotate.models import Project, User
from evaluation.probing.reports import SetReport
from evaluation.probing.results import TaskResult
from evaluation.probing.tasks import TASKS, ProbingTask
from tercet.jobs.models import Job


class ProbeSet(models.Model):
    """Task files that belong together. They arrive with the checksum, and a trigger then refuses changes."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    title = models.CharField(max_length=120)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    checksum = models.CharField(max_length=64, blank=True)
    report = models.JSONField(default=dict)  # the builder's; empty for ready-made files
    created = models.DateTimeField(default=timezone.now)

    @property
    def scope(self) -> str:
        """Marks the set's background jobs and uploads."""
        return f"probing-{self.pk}"

    @property
    def build_report(self) -> SetReport | None:
        return self.report or None

    @staticmethod
    def of(user: User) -> models.QuerySet["ProbeSet"]:
        sets = ProbeSet.objects.exclude(job=None).select_related("job")
        return sets if user.is_admin else sets.filter(owner=user)


class ClassSize(NamedTuple):
    """The rows of one class in each split."""

    label_name: str
    tr: int
    va: int
    te: int


class ProbeFile(models.Model):
    """One task of a set. `content` is its task file."""

    probe_set = models.ForeignKey(ProbeSet, models.CASCADE, db_index=False, related_name="files")
    name = models.CharField(max_length=100)
    sizes = models.JSONField()  # [class, tr, va, te] rows
    warnings = models.JSONField()
    content = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["probe_set", "name"], name="task_once_in_a_set")]

    @property
    def task(self) -> ProbingTask:
        return TASKS.get(self.name) or ProbingTask(self.name, "")

    @property
    def class_sizes(self) -> list[ClassSize]:
        return [ClassSize(label_name=name, tr=tr, va=va, te=te) for name, tr, va, te in self.sizes]

    @property
    def row_count(self) -> int:
        return sum(size.tr + size.va + size.te for size in self.class_sizes)


class ProbeRun(models.Model):
    probe_set = models.ForeignKey(ProbeSet, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    model = models.CharField(max_length=200)
    details = models.JSONField(default=dict)  # `EncoderDetails`, once the model is loaded
    created = models.DateTimeField(default=timezone.now)


class ProbeResult(models.Model):
    run = models.ForeignKey(ProbeRun, models.CASCADE, db_index=False, related_name="results")
    file = models.ForeignKey(ProbeFile, models.CASCADE, related_name="results")
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "file"], name="task_probed_once")]

    @property
    def found(self) -> TaskResult:
        return self.data


class HumanSample(models.Model):
    """The project in which volunteers label some of a task's texts."""

    file = models.OneToOneField(ProbeFile, models.CASCADE, related_name="sample")
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
