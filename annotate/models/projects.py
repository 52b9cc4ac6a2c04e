from functools import lru_cache

from django.db import models
from django.utils import timezone

from annotate.tasks import Task

_task = lru_cache(maxsize=64)(Task.model_validate_json)


class Project(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=120)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=20, blank=True)
    # A copy, so that a new edition of a built-in task cannot change what stored votes mean. It is
    # text because PostgreSQL's JSON would reorder the export columns.
    definition = models.TextField()
    votes_wanted = models.PositiveSmallIntegerField()
    last_number = models.PositiveIntegerField(default=0)  # of its items
    card = models.JSONField(default=dict)  # what the lead wrote for the dataset card
    tops_up = models.BooleanField(default=False)  # whether an undecided item asks for more votes by itself
    consent = models.TextField(blank=True)
    pass_mark = models.PositiveSmallIntegerField(default=0)  # per cent; with 0 there is no qualification
    tries = models.PositiveSmallIntegerField(default=2)
    control_rate = models.PositiveSmallIntegerField(default=0)  # per cent of the pairs served
    leads_vote = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    @property
    def scope(self) -> str:
        """Marks the project's background jobs."""
        return f"project-{self.pk}"

    @property
    def task(self) -> Task:
        return _task(self.definition)


class ManualVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="manuals")
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    examples = models.JSONField(default=list)  # each is a `ManualExample`
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="manual_numbered_once")]
