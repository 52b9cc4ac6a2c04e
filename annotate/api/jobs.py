"""Jobs. Whatever may take long answers with one: finished (200) if it was short, or else to be watched (202)."""

from typing import Any, TypedDict

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.base import ProjectView
from annotate.jobs import cancel_job
from annotate.models import Project
from tercet.jobs import control
from tercet.jobs.models import Job


class JobShape(serializers.Serializer):
    class Meta:
        ref_name = "Job"

    id = serializers.IntegerField()
    url = serializers.CharField(help_text="The path at which to watch it.")
    title = serializers.CharField()
    state = serializers.ChoiceField(Job.State.values)
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    waiting = serializers.CharField(help_text="Why an open job is not moving.")
    error = serializers.CharField()
    result = serializers.DictField()


STARTED = {200: JobShape, 202: JobShape}


class JobJson(TypedDict):
    """What `JobShape` describes."""

    id: int
    url: str
    title: str
    state: str
    done: int
    total: int
    error: str
    result: dict[str, Any]  # each kind of job has its own keys
    waiting: str


def describe_job(project: Project, job: Job) -> JobJson:
    return JobJson(
        id=job.pk,
        url=reverse("api-job", args=[project.slug, job.pk]),
        title=job.title,
        state=job.state,
        done=job.done,
        total=job.total,
        error=job.error,
        result=job.result,
        waiting=control.waiting_for(job),
    )


def started(job: Job, project: Project) -> Response:
    return Response(describe_job(project, job), status=202 if job.is_open else 200)


class OneJob(ProjectView):
    @extend_schema(responses=JobShape)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Watch a job"""
        return Response(describe_job(self.project, get_object_or_404(Job, pk=pk, scope=self.project.scope)))

    @extend_schema(responses={200: JobShape})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Cancel a job

        One that has ended stays as it is.
        """
        job = get_object_or_404(Job, pk=pk, scope=self.project.scope)
        if job.is_open:
            cancel_job(job, by=self.member)
        return self.get(request, slug, pk)
