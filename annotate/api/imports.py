"""Importing files, and undoing imports."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import jobs
from annotate.api.base import Choice, ProjectView, Strict, optional_text, valid
from annotate.api.jobs import STARTED, started
from annotate.items.uploads import save_upload
from annotate.reading import ReadingOptions
from tercet.errors import TercetError


class FileUpload(Strict):
    """A table, and the options that any table may need."""

    file = serializers.FileField(max_length=255)
    map = serializers.ListField(
        child=serializers.CharField(max_length=500, allow_blank=True),
        default=[],
        help_text="FIELD=COLUMN, once for each column that is not recognised by name.",
    )
    encoding = optional_text(40)
    sheet = optional_text()
    split = optional_text(40)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        mapping = {}
        for pair in data.pop("map"):
            if not pair:
                continue
            field, equals, column = pair.partition("=")
            if not equals:
                raise serializers.ValidationError({"map": "Write FIELD=COLUMN."})
            mapping[field.strip()] = column.strip()
        return data | {"mapping": mapping}


class _NewImport(FileUpload):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what importing would do.")
    vote_columns = optional_text(2000, help_text="With commas between them.")
    label_is = Choice(["author", "final"], allow_blank=True, default="")
    author_first = serializers.BooleanField(default=False)
    first_votes = serializers.BooleanField(default=False)
    literal_quotes = serializers.BooleanField(default=False)
    only_new = serializers.BooleanField(default=False)

    def validate_vote_columns(self, text: str) -> list[str]:
        return [column.strip() for column in text.split(",") if column.strip()]


class _Import(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    items = serializers.IntegerField(source="item_count")
    checksum = serializers.CharField(help_text="The file's SHA-256.")


class Imports(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=_Import(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the imported files"""
        imports = self.project.imports.filter(done=True).order_by("pk")
        return self.paged(imports, lambda page: _Import(page, many=True).data)

    @extend_schema(request=_NewImport, responses=STARTED)
    def post(self, request: Request, slug: str) -> Response:
        """Import a file

        All of it goes in, or none. The job's result has `added`, and in `report` how the file was read.
        """
        data = valid(_NewImport, request.data)
        upload = save_upload(self.project, data.pop("file"))
        dry_run = data.pop("dry_run")
        try:
            job = jobs.start_import(
                self.project, upload, ReadingOptions(**data), dry_run=dry_run, by=self.member
            )
        except TercetError:
            upload.remove()
            raise
        return started(job, self.project)


class OneImport(ProjectView):
    @extend_schema(responses=STARTED)
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Undo an import that nobody has voted on"""
        batch = get_object_or_404(self.project.imports, pk=pk, done=True)
        return started(jobs.start_undo(batch, by=self.member), self.project)
