"""The routes of the labelling page. Whatever they answer, an annotator sees."""

import math
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import queue, voting
from annotate.api.authentication import acting_member
from annotate.display import for_annotator
from annotate.manual import current_manual
from annotate.models import Assignment, Member
from tercet import sql


class _NextRequest(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=queue.MAX_HELD, default=1)


class _VoteRequest(serializers.Serializer):
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    revision = serializers.IntegerField(min_value=0, max_value=10**9, default=None, allow_null=True)
    seconds = serializers.FloatField(min_value=0, default=None, allow_null=True)

    def validate_seconds(self, seconds: float | None) -> float | None:
        if seconds is not None and not math.isfinite(seconds):
            raise serializers.ValidationError("A finite number is required.")
        return seconds


class _FlagRequest(serializers.Serializer):
    comment = serializers.CharField(max_length=2000)


@api_view(["POST"])
def next_items(request: Request, slug: str) -> Response:
    member = acting_member(request, slug)
    turn = queue.next_assignments(member, **_valid(_NextRequest, request))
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
        response["X-Tercet-Manual"] = (
            "read" if member.manual_read == current_manual(member.project).number else "new"
        )
    return response


@api_view(["PUT"])
def vote(request: Request, token: str) -> Response:
    assignment = _own_assignment(request, token)
    stored = voting.cast_vote(assignment, **_valid(_VoteRequest, request))
    # Whether the vote counted would tell of other people's votes, so it is not said.
    return Response(
        {"label": assignment.member.project.task.label_names[stored.label], "revision": stored.revision}
    )


@api_view(["POST"])
def skip(request: Request, token: str) -> Response:
    queue.skip(_own_assignment(request, token))
    return Response({})


@api_view(["POST"])
def flag(request: Request, token: str) -> Response:
    voting.flag(_own_assignment(request, token), **_valid(_FlagRequest, request))
    return Response({})


def _valid(kind: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    serializer = kind(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _own_assignment(request: Request, token: str) -> Assignment:
    by_token = "SELECT * FROM annotate_assignment WHERE token = %(token)s"
    for assignment in sql.objects(Assignment, by_token, token=token):
        member = request.auth if isinstance(request.auth, Member) else sql.get(Member, assignment.member_id)
        if member.pk == assignment.member_id and member.user_id == request.user.pk:
            assignment.member = member
            return assignment
    raise NotFound(_("That pair is not yours to label, or its writer has just edited it."))
