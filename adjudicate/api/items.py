"""Items with their votes and verdicts, and the figures on them all."""

from collections.abc import Iterator
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudicate.items.live import item_snapshots, project_summary
from adjudicate.items.replacements import links_of
from adjudicate.items.searching import STATUSES, find_items
from annotate.api.base import Choice, ProjectView, optional_text, valid
from annotate.models import Item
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
        filters, task = valid(_Filter, request.query_params), self.project.task.judged
        label = task.find_label(name) if (name := filters.pop("label")) else None
        if name and label is None:
            raise TercetError(f"{quote(name)} is not a label. {suggest(name, task.label_names)}")
        items = find_items(self.project, label=label, ids=filters.pop("id"), **filters)
        return self.paged(
            items.values_list("pk", flat=True), lambda page: _Item(list(self._describe(page)), many=True).data
        )

    def _describe(self, page: list[int]) -> Iterator[dict[str, Any]]:
        votes, outcomes = self.project.task.label_names, dict(enumerate(self.project.task.judged.label_names))
        items = Item.objects.filter(pk__in=page)
        links = links_of(items)
        for pk, number, entry in item_snapshots(self.project, items, with_votes=True):
            named = {
                "number": number,
                **links[pk]._asdict(),
                "status": entry.verdict.status.value,
                "label": outcomes.get(entry.verdict.label),  # type: ignore[arg-type]
                "ruling": outcomes.get(entry.ruling),  # type: ignore[arg-type]
                "votes": [ballot._asdict() | {"label": votes[ballot.label]} for ballot in entry.votes],
            }
            yield entry._asdict() | named


class Stats(ProjectView):
    reviewers_read = True

    @extend_schema(responses=StatsShape)
    def get(self, request: Request, slug: str) -> Response:
        """Count verdicts and measure agreement"""
        return Response(project_summary(self.project).as_json())
