from django.db import models
from django.utils import timezone

from annotate.models.items import Item
from annotate.models.people import Member
from annotate.models.projects import Project


class Exercise(models.Model):
    """A pair whose answer the lead knows."""

    class Kind(models.TextChoices):
        PRACTICE = "practice"
        QUALIFICATION = "qualification"
        CONTROL = "control"

    project = models.ForeignKey(Project, models.CASCADE, related_name="exercises")
    kind = models.CharField(max_length=15, choices=Kind)
    fields = models.JSONField()
    label = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    # A control is served as an item, so that it looks and behaves like any other.
    item = models.OneToOneField(Item, models.PROTECT, null=True, related_name="+")


class Attempt(models.Model):
    """One try at the qualification. It keeps its own questions, whatever the lead changes meanwhile."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="attempts")
    questions = models.JSONField()  # [fields, label] pairs
    answers = models.JSONField(default=list)
    started = models.DateTimeField(default=timezone.now)

    @property
    def finished(self) -> bool:
        return len(self.answers) == len(self.questions)

    @property
    def right(self) -> int:
        right_labels = [label for _fields, label in self.questions]
        return sum(answer == label for answer, label in zip(self.answers, right_labels, strict=False))


class Consent(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="consents")
    text = models.TextField()  # as it stood when they accepted it
    time = models.DateTimeField(default=timezone.now)
