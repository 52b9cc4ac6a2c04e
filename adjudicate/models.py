from typing import Any

from django.db import models
from django.db.models.deletion import Collector
from django.utils import timezone

from annotate.models import Item, Project


class Release(models.Model):
    """Written in short steps, and seen by nobody until it has a checksum. A trigger then refuses changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()
    manual = models.PositiveIntegerField()
    leads_voted = models.BooleanField()
    shares = models.JSONField(default=list)  # [split, share] pairs by which new items were assigned
    seed = models.PositiveIntegerField(default=0)
    checksum = models.CharField(max_length=64, blank=True)
    facts = models.JSONField(default=dict)  # counts and changes, so that pages need not read every item
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="release_numbered_once")]

    def __str__(self) -> str:
        return f"{self.project.slug}@{self.number}"

    @staticmethod
    def of(project: Project) -> models.QuerySet["Release"]:
        return project.releases.exclude(checksum="").order_by("number")


def protect_if_whole(collector: Collector, field: Any, copies: models.QuerySet, using: str) -> None:
    """A whole release keeps its items from being deleted. One whose maker was killed does not."""
    if copies.exclude(release__checksum="").exists():
        models.PROTECT(collector, field, copies, using)
    models.CASCADE(collector, field, copies, using)


class ReleasedItem(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, db_index=False, related_name="items")
    item = models.ForeignKey(Item, protect_if_whole, related_name="+")
    number = models.PositiveIntegerField()  # the item's, which gives the order
    split = models.CharField(max_length=40)
    entry = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "number"], name="item_released_once")]


class Finding(models.Model):
    """The latest analysis or audit of a project. It can always be worked out again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    fingerprint = models.CharField(max_length=64, blank=True)
    data = models.JSONField()
    made = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind"], name="one_finding_a_kind")]
