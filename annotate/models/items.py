from functools import lru_cache

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotate.imported import Given
from annotate.models.people import Member
from annotate.models.projects import Project

# The columns from which a verdict and agreement follow.
STATE = ("tally", "wanted", "given_status", "given_label", "first_tally")
# An extra column that gives the right answer for an item's very texts. A corrected item does not inherit it.
KNOWN_CLASS = "known class"


@lru_cache(maxsize=4096)
def tally_text(counts: tuple[int, ...]) -> str:
    return ",".join(map(str, counts))


def tally_counts(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def given_verdict(status: str, label: int | None) -> Given | None:
    return Given(status, label) if status else None


class Import(models.Model):
    """One file's items. They are written in short steps, and nobody sees them until `done` is set."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    checksum = models.CharField(max_length=64)
    item_count = models.PositiveIntegerField()
    has_ids = models.BooleanField(default=False)
    votes_left_out = models.PositiveIntegerField(default=0)  # for being more than an item wants
    done = models.BooleanField(default=False)
    touched = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("project", condition=Q(done=False), name="one_import_at_a_time")
        ]

    @staticmethod
    def unfinished() -> models.QuerySet["Import"]:
        return Import.objects.filter(done=False)


class UnfinishedRelease(models.Model):
    """Says that the marks with this number, on items and votes, are those of a release that is not whole."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    given_up = models.BooleanField(default=False)


class Item(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    batch = models.ForeignKey(Import, models.PROTECT, null=True, db_index=False, related_name="items")
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=200)  # the permanent id: the imported one, or else the number
    source = models.CharField(max_length=200, blank=True)
    split = models.CharField(max_length=40, blank=True)
    wanted = models.PositiveSmallIntegerField()
    extra = models.PositiveSmallIntegerField(default=0)  # of the wanted votes, those that a reviewer added
    counted = models.PositiveSmallIntegerField(default=0)
    tally = models.CharField(max_length=40)  # counted votes for each label, as in "2,1,0"
    first_tally = models.CharField(max_length=40, blank=True)  # with extra votes, the tally without them
    given_status = models.CharField(max_length=10, blank=True)
    given_label = models.PositiveSmallIntegerField(null=True)
    given_score = models.FloatField(null=True)
    reviewed_votes = models.CharField(max_length=40, blank=True)  # the fingerprint of those last reviewed
    review_holds = models.BooleanField(default=False)  # whether they are still the counted votes
    ruling = models.PositiveSmallIntegerField(null=True)  # while the review holds
    lapsed_ruling = models.PositiveSmallIntegerField(null=True)  # while it does not
    control = models.PositiveSmallIntegerField(null=True)  # the known label of a hidden control
    is_example = models.BooleanField(default=False)  # the manual gives its answer, so it is served no more
    flagged = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    stranded = models.BooleanField(default=False)  # excluded only for being an example that is short of votes
    replaced_by = models.PositiveIntegerField(null=True)  # the number of the item with the corrected texts
    frozen_in = models.PositiveIntegerField(null=True)  # the first release to hold it
    split_in = models.PositiveIntegerField(null=True)  # the release that assigned its split, if one did
    digest = models.BigIntegerField()
    fields = models.JSONField()
    extras = models.JSONField(default=dict)
    search = models.TextField()  # id and texts without case and accents, which SQLite cannot ignore

    class Meta:
        constraints = [
            models.UniqueConstraint("project", "number", name="item_numbered_once"),
            models.UniqueConstraint("project", "key", name="item_id_used_once"),
            models.CheckConstraint(condition=Q(counted__lte=F("wanted")), name="no_more_votes_than_wanted"),
            models.CheckConstraint(condition=Q(given_status="") | Q(counted=0), name="given_without_votes"),
            models.CheckConstraint(condition=Q(ruling=None) | Q(review_holds=True), name="ruling_holds"),
        ]
        indexes = [
            # The dashboard reads this index alone, and never the texts.
            models.Index(
                fields=["project", "source", *STATE, "excluded", "batch"],
                name="item_groups",
            ),
            models.Index(fields=["project"], condition=Q(flagged=True), name="item_flags"),
            models.Index(fields=["project", "digest"], condition=Q(is_example=True), name="item_examples"),
            models.Index(
                fields=["project", "replaced_by"],
                condition=Q(replaced_by__isnull=False),
                name="item_replaced",
            ),
        ]

    @staticmethod
    def of(project: Project) -> models.QuerySet["Item"]:
        """The items that count."""
        return Item._written(project).filter(excluded=False)

    @staticmethod
    def ever_in(project: Project) -> models.QuerySet["Item"]:
        """A project's items, excluded ones too, less controls and those of an unfinished import."""
        return Item._written(project).filter(control=None)

    @staticmethod
    def _written(project: Project) -> models.QuerySet["Item"]:
        return Item.objects.filter(project=project).exclude(batch__in=Import.unfinished())

    @property
    def counts(self) -> tuple[int, ...]:
        return tally_counts(self.tally)

    @property
    def given(self) -> Given | None:
        return given_verdict(self.given_status, self.given_label)


class Event(models.Model):
    """An entry in an item's history."""

    class Kind(models.TextChoices):
        FLAGGED = "flagged"
        RULING = "ruling", "Ruled"
        LAPSED = "lapsed", "The ruling lapsed"
        RESTORED = "restored", "The ruling holds again"
        ACCEPTED = "accepted", "Left it as it is"
        MORE_VOTES = "more-votes", "Asked for more votes"
        EXCLUDED = "excluded"
        INCLUDED = "included", "Brought it back"
        CORRECTED = "corrected", "Corrected the text"
        EXAMPLE = "example", "Made it an example"

    item = models.ForeignKey(Item, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=12, choices=Kind)
    by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")  # none if automatic
    label = models.PositiveSmallIntegerField(null=True)
    text = models.TextField(blank=True)
    time = models.DateTimeField(default=timezone.now)
