"""Making a stored set from uploads, and reading it back."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotate.items.uploads import Upload, find_upload, save_upload
from annotate.models import User
from annotate.projects import checked_language
from evaluation.locations import allowed_location
from evaluation.models import ProbeFile, ProbeSet
from evaluation.probing.files import size_warnings, sizes, task_bytes
from evaluation.probing.sets import in_usual_order, read_set, set_checksum
from evaluation.probing.tasks import ProbingError, Row
from tercet.base.text import quote
from tercet.jobs import control
from tercet.jobs.models import Job
from tercet.jobs.running import Step

# spaCy imports the package of that name, or opens the folder.
_PARSER = re.compile(r"[a-z]{2,3}_(core|dep)_[a-z_]{1,30}")


def start_set(
    owner: User, *, title: str, files: Sequence[UploadedFile], build: dict[str, Any] | None
) -> ProbeSet:
    """With `build`, the files are a corpus and those are the builder's options. Otherwise they are tasks."""
    if build:
        allowed_location(build["vocabulary"])
        build = build | {"language": checked_language(build["language"])}
        if not _PARSER.fullmatch(build["parser"]) or Path(build["parser"]).exists():
            raise ProbingError(
                f"{quote(build['parser'])} is not a spaCy model's name, such as en_core_web_sm."
            )
    probe_set = ProbeSet.objects.create(owner=owner, title=title)
    params = {
        "set": probe_set.pk,
        "uploads": [save_upload(probe_set, f).token for f in files],
        "build": build,
    }
    with transaction.atomic():
        doing = "Building" if build else "Reading"
        probe_set.job = control.start(
            "probe-set", scope=probe_set.scope, title=f"{doing} {title}", params=params
        )
        probe_set.save(update_fields=["job"])
    return probe_set


def fill_set(step: Step) -> None:
    params = step.job.params
    if not (probe_set := ProbeSet.objects.filter(pk=params["set"]).first()):
        return
    uploads = [upload for token in params["uploads"] if (upload := find_upload(probe_set, token))]
    if len(uploads) < len(params["uploads"]):
        raise ProbingError(
            "The upload is gone. Uploads are kept for a day, in a data folder that workers must share."
        )
    tasks, report = (
        _build(uploads, params["build"], step)
        if params["build"]
        else (read_set((upload.path, upload.name) for upload in uploads), {})
    )
    files = [_file(probe_set, name, rows) for name, rows in tasks.items()]
    with step.finishing():
        ProbeFile.objects.bulk_create(files)
        ProbeSet.objects.filter(pk=probe_set.pk).update(report=report, checksum=_checksum(files))
    for upload in uploads:
        upload.remove()


def files_of(probe_set: ProbeSet) -> list[ProbeFile]:
    """Without their content, which is read when it is asked for."""
    files = {file.name: file for file in probe_set.files.defer("content").select_related("sample__project")}
    return [files[name] for name in in_usual_order(files)]


def rows_of(file: ProbeFile) -> list[Row]:
    return [Row(*line.split("\t")) for line in file.content.split("\n")[:-1]]


def verify(probe_set: ProbeSet) -> None:
    if _checksum(list(probe_set.files.all())) != probe_set.checksum:
        raise ProbingError(
            f"{quote(probe_set.title)} no longer matches its checksum: the database was altered. Restore a backup."
        )


@transaction.atomic
def remove_set(probe_set: ProbeSet) -> None:
    """Its runs go with it. A project that was made from it stays."""
    for job in Job.objects.filter(scope=probe_set.scope):
        control.cancel(job)
    probe_set.delete()


def _build(
    uploads: list[Upload], options: dict[str, Any], step: Step
) -> tuple[Mapping[str, list[Row]], dict[str, Any]]:
    from evaluation.probing.building import build_tasks  # its tokenizer is slow to import

    located: dict[str, Any] = options | {"vocabulary": allowed_location(options["vocabulary"])}
    built = build_tasks(
        [upload.path for upload in uploads],
        names=[upload.name for upload in uploads],
        progress=step.progress,
        **located,
    )
    if not built.tasks:
        raise ProbingError("\n".join(["No task could be built.", *built.lines()]))
    return built.tasks, built.report | {"options": options}


def _file(probe_set: ProbeSet, name: str, rows: list[Row]) -> ProbeFile:
    return ProbeFile(
        probe_set=probe_set,
        name=name,
        sizes=[[label, *by_split.values()] for label, by_split in sizes(rows).items()],
        warnings=size_warnings(rows),
        content=task_bytes(rows).decode(),
    )


def _checksum(files: list[ProbeFile]) -> str:
    return set_checksum({file.name: file.content.encode() for file in files})
