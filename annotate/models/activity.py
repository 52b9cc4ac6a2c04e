from django.db import models
from django.utils import timezone

from annotate.models.people import Member, User
from annotate.models.projects import Project


class Activity(models.Model):
    """Something that a lead, a reviewer or the operator did.

    People are referred to and never named in the text, so that the name of one who leaves goes from here too.
    """

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    member = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="+")
    # Who it was, where the act belongs to no project.
    user = models.ForeignKey(User, models.SET_NULL, null=True, db_index=False, related_name="+")
    text = models.TextField()
    about = models.ForeignKey(Member, models.SET_NULL, null=True, db_index=False, related_name="+")
    time = models.DateTimeField(default=timezone.now)

    @property
    def who(self) -> str:
        person = self.member or self.user
        return person.name if person else "Command line"

    @property
    def what(self) -> str:
        return f"{self.text}: {self.about.name}" if self.about else self.text


class Strike(models.Model):
    """One try that counts toward a rate limit."""

    key = models.CharField(max_length=64)
    detail = models.CharField(max_length=64)
    time = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "detail"], name="same_try_counts_once")]
