"""Making and reading releases."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudicate.api.items import StatsShape
from adjudicate.jobs import start_release, start_release_preview
from adjudicate.models import Release
from adjudicate.releases.reading import describe_release, release_summary, split_sizes
from adjudicate.splits import EXAMPLE, parse_shares
from annotate.api.base import ProjectView, Strict, optional_text, valid
from annotate.api.jobs import STARTED, started


class _NewRelease(Strict):
    splits = optional_text(300, help_text=f"Such as {EXAMPLE}, for items that have no split.")
    seed = serializers.IntegerField(min_value=0, max_value=10**9, required=False)
    dry_run = serializers.BooleanField(default=False, help_text="Only say how the items would be divided.")


class _Release(serializers.Serializer):
    number = serializers.IntegerField()
    checksum = serializers.CharField()
    created = serializers.DateTimeField()
    splits = serializers.SerializerMethodField()
    notes = serializers.SerializerMethodField()

    def get_splits(self, release: Release) -> dict[str, int]:
        return split_sizes(release)

    def get_notes(self, release: Release) -> list[str]:
        return list(describe_release(release))


class _ReleaseWithStats(_Release):
    stats = StatsShape()


class Releases(ProjectView):
    reviewers_read = True

    @extend_schema(responses=_Release(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the releases"""
        return self.paged(Release.of(self.project), lambda page: _Release(page, many=True).data)

    @extend_schema(request=_NewRelease, responses=STARTED)
    def post(self, request: Request, slug: str) -> Response:
        """Freeze the finished items

        The job's result has `release`, which is the last one's number if nothing has changed.
        That of a dry run has `splits`, the number of items in each.
        """
        data = valid(_NewRelease, request.data)
        shares = parse_shares(data["splits"]) if data["splits"] else []
        if data["dry_run"]:
            job = start_release_preview(self.project, splits=data["splits"], seed=data.get("seed"))
        else:
            job = start_release(self.project, shares=shares, seed=data.get("seed"), by=self.member)
        return started(job, self.project)


class OneRelease(ProjectView):
    reviewers_read = True

    @extend_schema(responses=_ReleaseWithStats)
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Read a release"""
        release = get_object_or_404(Release.of(self.project), number=number)
        return Response(_Release(release).data | {"stats": release_summary(release).as_json()})
