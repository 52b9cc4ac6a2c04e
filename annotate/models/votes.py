import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotate.models.items import Import, Item
from annotate.models.people import Member, new_secret
from annotate.models.projects import Project


def random_position() -> int:
    return secrets.randbits(62) + 1


class Slot(models.Model):
    """A vote that an item still wants. The vote that fills it takes its `place`, and the row goes."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, db_index=False, related_name="slots")
    batch = models.ForeignKey(Import, models.PROTECT, null=True, db_index=False, related_name="+")
    place = models.PositiveSmallIntegerField()
    position = models.BigIntegerField(default=random_position)
    holder = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="+")
    expires = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "place"], name="one_slot_a_place"),
            models.UniqueConstraint(
                "holder", "item", condition=Q(holder__isnull=False), name="one_slot_a_person"
            ),
        ]
        indexes = [models.Index(fields=["project", "position"], name="slot_queue")]

    @staticmethod
    def free() -> Q:
        return Q(holder=None) | Q(expires__lte=timezone.now())


class Assignment(models.Model):
    """An item as one person knows it. The token tells them nothing about the item."""

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    item = models.ForeignKey(Item, models.CASCADE, db_index=False, related_name="assignments")
    member = models.ForeignKey(Member, models.CASCADE, db_index=False, related_name="assignments")
    skipped = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="one_assignment_a_person")]


class Vote(models.Model):
    item = models.ForeignKey(Item, models.PROTECT, db_index=False, related_name="votes")
    voter = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="votes")
    label = models.PositiveSmallIntegerField()  # its index among the task's labels
    place = models.PositiveSmallIntegerField(null=True)  # from 1; a vote with none is not counted
    # Set on the votes that an item has when extra ones are asked for, so that they never fill those places.
    last_place = models.PositiveSmallIntegerField(null=True)
    frozen_in = models.PositiveIntegerField(null=True)  # the first release to hold it
    by_author = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=1)
    seconds = models.FloatField(null=True)
    manual = models.PositiveIntegerField(null=True)  # the version that the voter had read
    cast = models.DateTimeField(null=True)  # unknown for an imported vote

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "place"], name="one_vote_a_place"),
            models.UniqueConstraint(fields=["voter", "item"], name="one_vote_a_person"),
        ]


class VoteChange(models.Model):
    """What a vote said before it was changed."""

    vote = models.ForeignKey(Vote, models.CASCADE, related_name="changes")
    label = models.PositiveSmallIntegerField()
    revision = models.PositiveIntegerField()
    replaced = models.DateTimeField(default=timezone.now)
