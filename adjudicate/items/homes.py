"""The split that each premise of a project is in. An item with no split of its own goes with its premise."""

from django.db.models import Case, CharField, F, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from adjudicate.models import Release
from adjudicate.splits import Homes
from annotate.models import Item, Project
from annotate.sameness import sameness
from tercet.base.text import fold

FINISHED = Q(counted=F("wanted")) | ~Q(given_status="")


def last_release(project: Project) -> int:
    """Its number, or 0."""
    return Release.of(project).values_list("number", flat=True).last() or 0


def split_as_of(project: Project, release: int | None) -> Case:
    """An item's split, without one that was assigned after this release, or by default the last whole one."""
    last = Coalesce(Subquery(Release.of(project).reverse().values("number")[:1]), 0)
    assigned_later = Q(split_in__gt=last if release is None else release)
    return Case(When(assigned_later, then=Value("")), default="split", output_field=CharField())


def fixed_split(item: Item) -> str:
    """Its split, unless a release that is not whole assigned it."""
    assigned_in = item.split_in or 0
    return "" if assigned_in > last_release(item.project) else item.split


def project_homes(project: Project, *, as_of: int) -> Homes:
    """Pending and excluded items count too, since they can join an export later."""
    premise = project.task.fields[0].name
    homes = Homes()
    placed = _placed(project, as_of=as_of).values_list("fields", "split")
    exported = FINISHED & Q(excluded=False)
    for fields, split in placed.filter(exported).iterator(2000):
        homes.add(fields[premise], split)
    for fields, split in placed.exclude(exported).iterator(2000):
        homes.add(fields[premise], split, exported=False)
    return homes


def home_of(project: Project, premise: str) -> Item | None:
    """An item that has this premise and a split, if there is one."""
    name = project.task.fields[0].name
    longest_word = max(fold(premise).split(), key=len, default="")
    similar = _placed(project, as_of=last_release(project)).filter(search__contains=longest_word)
    for item in similar.order_by("excluded", "number").iterator(2000):
        if sameness(item.fields[name]) == sameness(premise):
            return item
    return None


def _placed(project: Project, *, as_of: int) -> QuerySet[Item]:
    return Item.ever_in(project).exclude(split="").exclude(split_in__gt=as_of).order_by("number")
