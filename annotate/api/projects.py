"""Projects, and the token that a program acts by."""

from typing import cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api.base import PagedView, ProjectView, Strict, optional_text, valid
from annotate.models import Member, Project, Role, User
from annotate.people.accounts import is_lead
from annotate.people.members import issue_token, revoke_own_token
from annotate.projects import Settings, change_project, create_project, projects_of
from annotate.tasks import Task, builtin_tasks, parse_task
from annotate.tasks.definition import MAX_VOTES
from tercet.base.text import quote
from tercet.errors import TercetError


class _Project(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    language = serializers.CharField()
    task = serializers.CharField(source="task.name")
    labels = serializers.ListField(child=serializers.CharField(), source="task.label_names")
    votes = serializers.IntegerField(source="votes_wanted")
    leads_vote = serializers.BooleanField()
    created = serializers.DateTimeField()


class _CreatedProject(_Project):
    token = serializers.CharField(
        required=False, help_text="For the new project, if you called with a token."
    )


class _NewProject(Strict):
    slug = serializers.CharField(max_length=50)
    task = serializers.CharField(
        help_text="A built-in task's name, or a whole definition as YAML or JSON.", trim_whitespace=False
    )
    votes = serializers.IntegerField(min_value=1, max_value=MAX_VOTES, required=False)
    language = optional_text(20)
    title = optional_text(120)
    description = optional_text(2000)


class _Settings(Strict):
    title = serializers.CharField(max_length=120, required=False)
    description = serializers.CharField(max_length=2000, required=False, allow_blank=True)
    language = serializers.CharField(max_length=20, required=False, allow_blank=True)
    leads_vote = serializers.BooleanField(required=False)


class Projects(PagedView):
    @extend_schema(responses=_Project(many=True))
    def get(self, request: Request) -> Response:
        """List your projects

        A token sees its own alone.
        """
        if isinstance(request.auth, Member):
            projects = Project.objects.filter(pk=request.auth.project_id)
        else:
            projects = projects_of(cast(User, request.user))
        return self.paged(projects.order_by("pk"), lambda page: _Project(page, many=True).data)

    @extend_schema(request=_NewProject, responses={201: _CreatedProject})
    def post(self, request: Request) -> Response:
        """Create a project

        You become its lead. A token works in one project, so the answer holds another for the new one.
        """
        user = cast(User, request.user)
        may_create = request.auth.role == Role.LEAD if isinstance(request.auth, Member) else is_lead(user)
        if not may_create:
            raise PermissionDenied("This is for leads.")
        data = valid(_NewProject, request.data)
        project = create_project(task=_task(data.pop("task")), lead=user, **data)
        answer = _Project(project).data
        if request.auth:
            answer["token"] = issue_token(project.members.get())
        return Response(answer, status=201)


class OneProject(ProjectView):
    reviewers_read = True

    @extend_schema(responses=_Project)
    def get(self, request: Request, slug: str) -> Response:
        """Read a project's settings"""
        return Response(_Project(self.project).data)

    @extend_schema(request=_Settings, responses=_Project)
    def patch(self, request: Request, slug: str) -> Response:
        """Change a project's settings"""
        changes = valid(_Settings, request.data, partial=True)  # or a form with no leads_vote would say false
        change_project(self.project, cast(Settings, changes), by=self.member)
        return Response(_Project(self.project).data)


class OwnToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that you call with"""
        if not isinstance(request.auth, Member):
            raise TercetError("You called with no token. A lead revokes others' tokens on the People page.")
        secret = request.headers["Authorization"].split()[-1]
        revoke_own_token(request.auth, secret)
        return Response(status=204)


def _task(text: str) -> Task:
    """Never `load_task`, which would open a file of the server's."""
    if ":" in text:
        return parse_task(text.encode())
    task = builtin_tasks().get(text.strip().lower())
    if not task:
        raise TercetError(f"{quote(text)} is not a built-in task ({', '.join(builtin_tasks())}).")
    return task
