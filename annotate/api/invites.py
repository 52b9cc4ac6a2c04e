"""Invite links."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.base import Choice, ProjectView, Strict, valid
from annotate.models import Invite, Role
from annotate.people import invites
from tercet.base.http import absolute


class _NewInvite(Strict):
    role = Choice(Role.values, default=Role.ANNOTATOR.value)
    days = serializers.IntegerField(min_value=1, max_value=invites.MAX_DAYS, default=invites.DEFAULT_DAYS)


class _Invite(serializers.Serializer):
    id = serializers.IntegerField()
    link = serializers.SerializerMethodField()
    role = serializers.CharField()
    expires = serializers.DateTimeField()
    uses = serializers.IntegerField()

    def get_link(self, invite: Invite) -> str:
        return absolute(self.context["request"], invites.invite_path(invite))


class Invites(ProjectView):
    @extend_schema(responses=_Invite(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the invite links that still work"""
        usable = invites.open_invites().filter(project=self.project).order_by("pk")
        return self.paged(usable, lambda page: _Invite(page, many=True, context={"request": request}).data)

    @extend_schema(request=_NewInvite, responses={201: _Invite})
    def post(self, request: Request, slug: str) -> Response:
        """Make an invite link"""
        invite = invites.create_invite(self.project, by=self.member, **valid(_NewInvite, request.data))
        return Response(_Invite(invite, context={"request": request}).data, status=201)


class OneInvite(ProjectView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Revoke an invite link"""
        invites.revoke_invite(get_object_or_404(self.project.invites, pk=pk), by=self.member)
        return Response(status=204)
