"""The routes of the labelling page. Whatever they answer, an annotator sees."""

import math

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.authentication import acting_member
from annotate.api.base import valid
from annotate.display import for_annotator
from annotate.labelling import queue, voting
from annotate.models import Assignment, Member
from annotate.training.manual import current_manual
from tercet.base import sql


class _Next(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=queue.MAX_HELD, default=1)


class _Vote(serializers.Serializer):
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    revision = serializers.IntegerField(min_value=0, max_value=10**9, default=None, allow_null=True)
    seconds = serializers.FloatField(min_value=0, default=None, allow_null=True)

    def validate_seconds(self, seconds: float | None) -> float | None:
        if seconds is not None and not math.isfinite(seconds):
            raise serializers.ValidationError("A finite number is required.")
        return seconds


class _Flag(serializers.Serializer):
    comment = serializers.CharField(max_length=2000)


class _Assignment(serializers.Serializer):
    id = serializers.CharField()
    fields = serializers.DictField()  # type: ignore[assignment]
    marked = serializers.DictField(required=False, help_text="The text before, in and after each target.")
    skipped = serializers.BooleanField()


class _Turn(serializers.Serializer):
    state = serializers.ChoiceField(["open", "waiting", "done"])
    assignments = _Assignment(many=True)


class _Stored(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    revision = serializers.IntegerField()


@extend_schema(request=_Next, responses=_Turn)
@api_view(["POST"])
def next_items(request: Request, slug: str) -> Response:
    """Get items to label

    What you hold already comes first. `count` is how many to hold in all.
    """
    member = acting_member(request, slug)
    turn = queue.next_assignments(member, **valid(_Next, request.data))
    assignments = [
        {
            "id": assignment.token,
            **for_annotator(member.project.task, assignment.fields),
            "skipped": assignment.skipped,
        }
        for assignment in turn.assignments
    ]
    response = Response({"state": turn.state, "assignments": assignments})
    if "X-Tercet-Member" in request.headers:  # the page, which shows a changed manual
        has_read = member.manual_read == current_manual(member.project).number
        response["X-Tercet-Manual"] = "read" if has_read else "new"
    return response


@extend_schema(request=_Vote, responses=_Stored)
@api_view(["PUT"])
def vote(request: Request, id: str) -> Response:
    """Cast or change a vote

    It is safe to send again. A revision that is not above the stored one changes nothing.
    """
    assignment = _own_assignment(request, id)
    stored = voting.cast_vote(assignment, **valid(_Vote, request.data))
    label_name = assignment.member.project.task.label_names[stored.label]
    # Whether the vote counted would tell of other people's votes, so it is not said.
    return Response({"label": label_name, "revision": stored.revision})


@extend_schema(request=None, responses=dict)
@api_view(["POST"])
def skip(request: Request, id: str) -> Response:
    """Leave an item for later"""
    queue.skip(_own_assignment(request, id))
    return Response({})


@extend_schema(request=_Flag, responses=dict)
@api_view(["POST"])
def flag(request: Request, id: str) -> Response:
    """Flag an item for review"""
    voting.flag(_own_assignment(request, id), **valid(_Flag, request.data))
    return Response({})


def _own_assignment(request: Request, token: str) -> Assignment:
    by_token = "SELECT * FROM annotate_assignment WHERE token = %(token)s"
    for assignment in sql.objects(Assignment, by_token, token=token):
        member = request.auth if isinstance(request.auth, Member) else sql.get(Member, assignment.member_id)
        if member.pk == assignment.member_id and member.user_id == request.user.pk:
            assignment.member = member
            return assignment
    raise NotFound(_("That pair is not yours to label, or its writer has just edited it."))
