"""Items with their votes and verdicts, and the figures on them all."""

from collections.abc import Iterator
from typing import TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudicate.items.live import item_snapshots, project_summary
from adjudicate.items.replacements import links_of
from adjudicate.items.searching import STATUSES, find_items
from adjudicate.snapshots import VoteSnapshot
from annotate.api.base import Choice, ProjectView, optional_text, valid
from annotate.models import Item
from annotate.tasks import Fields, Task
from tercet.base.text import quote, suggest
from tercet.errors import TercetError


class _Filter(serializers.Serializer):
    q = optional_text(300, help_text="Words of the text or the id.")
    status = Choice(STATUSES, required=False)
    label = optional_text(help_text="The verdict's.")  # type: ignore[assignment]
    source = optional_text()  # type: ignore[assignment]
    id = serializers.ListField(child=serializers.CharField(max_length=200), max_length=200, default=list)


class _Vote(serializers.Serializer):
    class Meta:
        ref_name = "_Ballot"  # as the released schema calls it

    voter = serializers.CharField(help_text="The pseudonym that exports use. Empty if anonymous.")
    label = serializers.CharField()  # type: ignore[assignment]
    by_author = serializers.BooleanField()
    counted = serializers.BooleanField()
    time = serializers.CharField()


class _Item(serializers.Serializer):
    id = serializers.CharField()
    number = serializers.IntegerField()
    fields = serializers.DictField()  # type: ignore[assignment]
    source = serializers.CharField()  # type: ignore[assignment]
    split = serializers.CharField()
    status = Choice(STATUSES[:-1])
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    score = serializers.FloatField(allow_null=True, help_text="The mean grade, in a graded task.")
    ruling = serializers.CharField(allow_null=True)
    wanted = serializers.IntegerField()
    votes = _Vote(many=True)
    replaces = serializers.CharField(allow_null=True, help_text="The id of the item that this one corrects.")
    replaced_by = serializers.CharField(
        allow_null=True, help_text="The id of the item that corrects this one."
    )


class _VoteJson(TypedDict):
    voter: str
    label: str
    by_author: bool
    counted: bool
    time: str


class _ItemJson(TypedDict):
    id: str
    number: int
    fields: Fields
    source: str
    split: str
    status: str
    label: str | None
    score: float | None
    ruling: str | None
    wanted: int
    votes: list[_VoteJson]
    replaces: str | None
    replaced_by: str | None


class Estimate(serializers.Serializer):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, required=False)
    high = serializers.FloatField(allow_null=True, required=False)
    n = serializers.IntegerField(required=False)
    reason = serializers.CharField(required=False, help_text="Why there is no value.")


class StatsShape(serializers.Serializer):
    class Meta:
        ref_name = "Stats"

    items = serializers.IntegerField()
    pending = serializers.IntegerField()
    gold = serializers.IntegerField()
    majority = serializers.IntegerField()
    undecided = serializers.IntegerField()
    given = serializers.IntegerField()
    votes = serializers.IntegerField()
    labels = serializers.DictField(child=serializers.IntegerField())
    sources = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))
    agreement = serializers.DictField(child=Estimate())


class Items(ProjectView):
    reviewers_read = True
    filters = tuple(_Filter().fields)

    @extend_schema(parameters=[_Filter], responses=_Item(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List items, in import order"""
        filters = valid(_Filter, request.query_params)
        items = find_items(
            self.project,
            q=filters["q"],
            status=filters.get("status", ""),
            label=_find_label(self.project.task.judged, filters["label"]),
            source=filters["source"],
            ids=filters["id"],
        )
        return self.paged(
            items.values_list("pk", flat=True), lambda page: _Item(list(self._describe(page)), many=True).data
        )

    def _describe(self, page: list[int]) -> Iterator[_ItemJson]:
        task = self.project.task
        items = Item.objects.filter(pk__in=page)
        links = links_of(items)
        for pk, number, item in item_snapshots(self.project, items, with_votes=True):
            yield {
                "id": item.id,
                "number": number,
                "fields": item.fields,
                "source": item.source,
                "split": item.split,
                "status": item.verdict.status.value,
                "label": _label_name(task.judged, item.verdict.label),
                "score": item.score,
                "ruling": _label_name(task.judged, item.ruling),
                "wanted": item.wanted,
                "votes": [_vote_json(vote, task) for vote in item.votes],
                "replaces": links[pk].replaces,
                "replaced_by": links[pk].replaced_by,
            }


def _find_label(task: Task, label_name: str) -> int | None:
    if not label_name:
        return None
    label = task.find_label(label_name)
    if label is None:
        raise TercetError(f"{quote(label_name)} is not a label. {suggest(label_name, task.label_names)}")
    return label


def _label_name(task: Task, label: int | None) -> str | None:
    return None if label is None else task.label_names[label]


def _vote_json(vote: VoteSnapshot, task: Task) -> _VoteJson:
    return {
        "voter": vote.voter,
        "label": task.label_names[vote.label],
        "by_author": vote.by_author,
        "counted": vote.counted,
        "time": vote.time,
    }


class Stats(ProjectView):
    reviewers_read = True

    @extend_schema(responses=StatsShape)
    def get(self, request: Request, slug: str) -> Response:
        """Count verdicts and measure agreement"""
        return Response(project_summary(self.project).as_json())
