"""Scoring a model or a file of predictions, and reading the results."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from adjudicate.api.items import Estimate
from adjudicate.models import Release
from annotate.api.base import Choice, ProjectView, Strict, optional_text, valid
from annotate.api.imports import FileUpload
from annotate.api.jobs import JobShape, describe_job
from annotate.items.uploads import uploaded
from annotate.reading import ReadingOptions
from evaluation.models import Run
from evaluation.prompts.assembling import DEFAULT_SEED, RULES
from evaluation.runs import starting
from evaluation.runs.managing import remove_run
from evaluation.runs.results import answers_json, in_release_order, run_json
from evaluation.runs.splits import MAX_SHOTS
from evaluation.scorers import DTYPES


class _NewRun(Strict):
    release = serializers.IntegerField(min_value=1)
    model = serializers.CharField(max_length=200, help_text=f"A name on the Hub, or {starting.COMMONEST}.")
    split = optional_text(40, help_text="test by default. With shots, train is scored only if it is named.")
    limit = serializers.IntegerField(min_value=1, allow_null=True, default=None)
    prompt = optional_text(40)
    shots = serializers.IntegerField(min_value=0, max_value=MAX_SHOTS, default=0)
    sampler = Choice(["first", "random"], default="first")
    seed = serializers.IntegerField(min_value=0, max_value=10**9, default=DEFAULT_SEED)
    rule = Choice(list(RULES), required=False)
    chat = serializers.BooleanField(default=False)
    dtype = Choice(DTYPES, required=False)
    device = optional_text(20)
    label_map = serializers.DictField(child=serializers.CharField(max_length=200), default=dict)

    def validate_label_map(self, mapping: dict[str, str]) -> dict[str, str]:
        if not all(name.isprintable() for name in mapping):
            raise serializers.ValidationError("A label's name must be visible text.")
        return mapping


class _NewPredictions(FileUpload):
    release = serializers.IntegerField(min_value=1)
    name = optional_text(100, help_text="For the leaderboard. The file's name by default.")


class _Run(serializers.Serializer):
    """A finished run also has the rest of what `tercet score --json` prints, apart from the items."""

    id = serializers.IntegerField()
    job = JobShape()
    release = serializers.CharField(help_text="As in pairs@1.")
    checksum = serializers.CharField()
    name = serializers.CharField()
    split = serializers.CharField()
    settings = serializers.DictField()
    details = serializers.DictField()
    labels = serializers.ListField(child=serializers.CharField())
    scoring_seconds = serializers.FloatField()
    metrics = serializers.DictField(child=Estimate(), required=False)


class _Answer(serializers.Serializer):
    id = serializers.CharField()
    prediction = serializers.CharField(allow_null=True)
    loglikelihoods = serializers.ListField(child=serializers.FloatField())


_STARTED = {200: _Run, 202: _Run}


class _RunView(ProjectView):
    reviewers_read = True

    def find(self, pk: int) -> Run:
        return get_object_or_404(Run.of(self.project), pk=pk)

    def release(self, number: int) -> Release:
        return get_object_or_404(Release.of(self.project), number=number)

    def describe(self, run: Run) -> dict[str, Any]:
        """`_Run` gives its keys."""
        assert run.job
        return {"id": run.pk, "job": describe_job(self.project, run.job), **run_json(run)}

    def started(self, run: Run) -> Response:
        starting.run_if_short(run)
        run = self.find(run.pk)
        return Response(self.describe(run), status=200 if run.results else 202)


class Runs(_RunView):
    @extend_schema(responses=_Run(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the runs"""
        return self.paged(Run.of(self.project).order_by("pk"), lambda page: map(self.describe, page))

    @extend_schema(request=_NewRun, responses=_STARTED)
    def post(self, request: Request, slug: str) -> Response:
        """Score a model on a release"""
        data = valid(_NewRun, request.data)
        release = self.release(data.pop("release"))
        split = data.pop("split")
        limit = data.pop("limit")
        settings = starting.ModelSettings(**data)
        run = starting.start_model_run(release, settings, split=split, limit=limit, by=self.member)
        return self.started(run)


class Predictions(_RunView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=_NewPredictions, responses=_STARTED)
    def post(self, request: Request, slug: str) -> Response:
        """Score a file of ids and labels"""
        data = valid(_NewPredictions, request.data)
        release = self.release(data.pop("release"))
        name = data.pop("name")
        split = data.pop("split")
        with uploaded(self.project, data.pop("file")) as upload:
            run = starting.start_predictions_run(
                release,
                upload.path,
                file_name=upload.name,
                name=name,
                split=split,
                options=ReadingOptions(**data),
                by=self.member,
            )
        return self.started(run)


class OneRun(_RunView):
    @extend_schema(responses=_Run)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Read a run's progress and results"""
        return Response(self.describe(self.find(pk)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Stop a run and remove it"""
        remove_run(self.find(pk), by=self.member)
        return Response(status=204)


class Answers(_RunView):
    @extend_schema(responses=_Answer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """List a run's answers so far, in release order"""
        run = self.find(pk)
        return self.paged(in_release_order(run), lambda page: answers_json(run, page))
