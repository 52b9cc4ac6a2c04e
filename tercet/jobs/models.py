from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

WORKER_QUEUES = ("default", "models")
LOCAL = "local"  # the queue of a job that the process which made it runs


def lease() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


class Job(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=10)
    scope = models.CharField(max_length=100, db_index=True)  # whose it is, in the caller's own terms
    title = models.TextField()
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    touched = models.DateTimeField(default=timezone.now)
    # The first progress since the job was started or resumed: the pace is measured from there.
    paced_at = models.DateTimeField(null=True)
    paced_from = models.PositiveBigIntegerField(default=0)

    @property
    def is_open(self) -> bool:
        return self.state == Job.State.OPEN


class Part(models.Model):
    """What one worker takes at a time. A job's last part waits for all its others."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    params = models.JSONField(default=dict)
    last = models.BooleanField(default=False)
    done = models.BooleanField(default=False)
    attempt = models.PositiveIntegerField(default=0)
    losses = models.PositiveSmallIntegerField(default=0)  # attempts whose worker died
    leased_until = models.DateTimeField(null=True)


class Worker(models.Model):
    """A sign of life, so that a page can say when nobody is listening."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=10)
    seen = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_sign_a_worker")]
