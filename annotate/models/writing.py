from django.db import models

from annotate.models.items import Item
from annotate.models.people import Member


class Premise(models.Model):
    """All of a task's texts but the last, for which one writer writes that last text under each label."""

    writer = models.ForeignKey(Member, models.CASCADE, related_name="premises")
    source = models.CharField(max_length=200)
    texts = models.JSONField()  # as written, with each target as [[word]]
    picture = models.BinaryField(null=True)
    drafts = models.JSONField(default=dict)  # by the name of the label
    draft_texts = models.JSONField(default=dict)  # changes to `texts` that are not sent yet


class Written(models.Model):
    premise = models.ForeignKey(Premise, models.PROTECT, related_name="written")
    label = models.PositiveSmallIntegerField()
    item = models.OneToOneField(Item, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["premise", "label"], name="one_hypothesis_a_label")]
