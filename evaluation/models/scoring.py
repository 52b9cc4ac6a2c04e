from django.db import models
from django.utils import timezone

from adjudicate.models import Release, ReleasedItem
from annotate.models import Project
from tercet.jobs.models import Job


class OwnPrompt(models.Model):
    """A prompt that a lead wrote. A run keeps a copy, so editing this changes no result."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="prompts")
    name = models.CharField(max_length=40)
    definition = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("project", "name", name="prompt_named_once")]


class Run(models.Model):
    class Kind(models.TextChoices):
        MODEL = "model"
        COMMONEST = "commonest"
        PREDICTIONS = "predictions"

    release = models.ForeignKey(Release, models.PROTECT, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=200)
    split = models.CharField(max_length=40)
    limit = models.PositiveIntegerField(null=True)  # set only if it leaves items out
    # evaluation/runs/stored_form.py has the keys of these three.
    settings = models.JSONField(default=dict)  # what was asked for
    details = models.JSONField(default=dict)  # what was found: the model's revision, the device and so on
    results = models.JSONField(null=True)
    scoring_seconds = models.FloatField(default=0)
    created = models.DateTimeField(default=timezone.now)

    @staticmethod
    def of(project: Project) -> models.QuerySet["Run"]:
        return (
            Run.objects.filter(release__project=project)
            .exclude(job=None)
            .select_related("job", "release__project")
            .defer("release__facts")  # they can be large, and would be decoded once for each run
        )

    @property
    def is_prompted(self) -> bool:
        return self.details.get("kind") == "causal"


class Prediction(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="predictions")
    item = models.ForeignKey(ReleasedItem, models.PROTECT, related_name="+")
    label = models.PositiveSmallIntegerField(null=True)
    truth = models.PositiveSmallIntegerField(null=True)  # none if the item is left out of the metrics
    scores = models.JSONField(null=True)  # in the order of the labels
    score = models.FloatField(null=True)  # an uploaded grade
    tokens = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "item"], name="item_scored_once")]
