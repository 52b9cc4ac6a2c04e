"""Making an export, and fetching it."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from adjudicate.exports.files import ENDINGS
from adjudicate.exports.writing import FORMATS
from adjudicate.models import Release
from annotate.api.base import Choice, ProjectView, Strict, valid
from annotate.api.jobs import STARTED, started
from tercet.exporting.jobs import exported_file, start_export
from tercet.jobs.models import Job


class _NewExport(Strict):
    release = serializers.IntegerField(
        min_value=1, allow_null=True, default=None, help_text="With none, the project as it is now."
    )
    format = Choice(FORMATS, default="gold")
    type = Choice(
        [ending[1:] for ending in ENDINGS],
        default="csv",
        help_text="For gold and votes. The others are a zip.",
    )
    exact = serializers.BooleanField(default=False, help_text="Guard no CSV cell with an apostrophe.")
    only_gold = serializers.BooleanField(default=False)
    rulings = serializers.BooleanField(default=False, help_text="Let reviewers' rulings replace verdicts.")


class Exports(ProjectView):
    @extend_schema(tags=["exports"], request=_NewExport, responses=STARTED)
    def post(self, request: Request, slug: str) -> Response:
        """Make an export

        The job's result has `download`, the file's path, and `notes` on what was left out or guarded.
        """
        data = valid(_NewExport, request.data)
        if data["release"]:
            get_object_or_404(Release.of(self.project), number=data["release"])
        job = start_export(
            self.project,
            release=data["release"],
            format=data["format"],
            ending=f".{data['type']}",
            exact=data["exact"],
            only_gold=data["only_gold"],
            rulings=data["rulings"],
            by=self.member,
        )
        return started(job, self.project)


class Download(ProjectView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The file is what it is, whichever types the caller says that it accepts."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(tags=["exports"], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """Download an export"""
        job = get_object_or_404(Job, pk=pk, scope=self.project.scope, kind="export", state=Job.State.DONE)
        path = exported_file(job)
        if not path.exists():
            raise NotFound("Exports are kept for a day. Make this one again.")
        return FileResponse(path.open("rb"), as_attachment=True, filename=job.params["name"])
