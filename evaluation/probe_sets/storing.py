"""Making a stored set from uploads, and reading it back."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotate.activity import Actor, record
from annotate.items.uploads import Upload, find_upload, save_upload
from annotate.models import User
from annotate.projects import checked_language
from evaluation.locations import allowed_location
from evaluation.models import ProbeFile, ProbeSet
from evaluation.probing.files import task_bytes
from evaluation.probing.reports import BuildOptions, SetReport
from evaluation.probing.sets import in_usual_order, read_set, set_checksum
from evaluation.probing.sizes import size_warnings, sizes
from evaluation.probing.tasks import ProbingError, Row
from tercet.base.text import quote
from tercet.jobs import control
from tercet.jobs.models import Job
from tercet.jobs.running import Step

# spaCy imports the package of that name, or opens the folder.
_PARSER = re.compile(r"[a-z]{2,3}_(core|dep)_[a-z_]{1,30}")


class _SetParams(TypedDict):
    """What a "probe-set" job stores."""

    set: int
    uploads: list[str]  # their tokens
    build: BuildOptions | None


def start_set(
    owner: User,
    *,
    title: str,
    files: Sequence[UploadedFile],
    build: BuildOptions | None,
    by: Actor | None = None,
) -> ProbeSet:
    """With `build`, the files are a corpus and those are the builder's options. Otherwise they are tasks."""
    if build:
        build = _checked(build)
    probe_set = ProbeSet.objects.create(owner=owner, title=title)
    tokens = [save_upload(probe_set, file).token for file in files]
    params: _SetParams = {"set": probe_set.pk, "uploads": tokens, "build": build}
    job_title = f"Building {title}" if build else f"Reading {title}"
    with transaction.atomic():
        probe_set.job = control.start("probe-set", scope=probe_set.scope, title=job_title, params=params)
        probe_set.save(update_fields=["job"])
        record(by, f"Made the probing set {title}")
    return probe_set


def fill_set(step: Step) -> None:
    """The "probe-set" job."""
    params: _SetParams = step.job.params
    probe_set = ProbeSet.objects.filter(pk=params["set"]).first()
    if not probe_set:
        return  # it was removed, and its job cancelled
    uploads = [_upload(probe_set, token) for token in params["uploads"]]
    if params["build"]:
        tasks, report = _build(uploads, params["build"], step)
    else:
        tasks = read_set((upload.path, upload.name) for upload in uploads)
        report = None
    files = [_file(probe_set, name, rows) for name, rows in tasks.items()]
    with step.finishing():
        ProbeFile.objects.bulk_create(files)
        ProbeSet.objects.filter(pk=probe_set.pk).update(report=report or {}, checksum=_checksum(files))
    for upload in uploads:
        upload.remove()


def files_of(probe_set: ProbeSet) -> list[ProbeFile]:
    """Without their content, which is read when it is asked for."""
    files = {file.name: file for file in probe_set.files.defer("content").select_related("sample__project")}
    return [files[name] for name in in_usual_order(files)]


def verify(probe_set: ProbeSet) -> None:
    if _checksum(list(probe_set.files.all())) != probe_set.checksum:
        raise ProbingError(
            f"{quote(probe_set.title)} no longer matches its checksum: the database was altered. Restore a backup."
        )


@transaction.atomic
def remove_set(probe_set: ProbeSet, *, by: Actor) -> None:
    """Its runs go with it. A project that was made from it stays."""
    for job in Job.objects.filter(scope=probe_set.scope):
        control.cancel(job)
    probe_set.delete()
    record(by, f"Removed the probing set {probe_set.title}")


def _checked(options: BuildOptions) -> BuildOptions:
    allowed_location(options["vocabulary"])
    language = checked_language(options["language"])
    parser = options["parser"]
    if not _PARSER.fullmatch(parser) or Path(parser).exists():
        raise ProbingError(f"{quote(parser)} is not a spaCy model's name, such as en_core_web_sm.")
    return {**options, "language": language}


def _upload(probe_set: ProbeSet, token: str) -> Upload:
    upload = find_upload(probe_set, token)
    if not upload:
        raise ProbingError(
            "The upload is gone. Uploads are kept for a day, in a data folder that workers must share."
        )
    return upload


def _build(
    uploads: list[Upload], options: BuildOptions, step: Step
) -> tuple[dict[str, list[Row]], SetReport]:
    from evaluation.probing.building import build_tasks  # its tokenizer is slow to import

    built = build_tasks(
        [upload.path for upload in uploads],
        names=[upload.name for upload in uploads],
        seed=options["seed"],
        max_rows=options["max_rows"],
        vocabulary=allowed_location(options["vocabulary"]),
        parser=options["parser"],
        language=options["language"],
        progress=step.progress,
    )
    if not built.tasks:
        raise ProbingError("\n".join(["No task could be built.", *built.lines()]))
    return built.tasks, {**built.report, "options": options}


def _file(probe_set: ProbeSet, name: str, rows: list[Row]) -> ProbeFile:
    stored_sizes = []
    for label_name, by_split in sizes(rows).items():
        stored_sizes.append([label_name, by_split["tr"], by_split["va"], by_split["te"]])
    return ProbeFile(
        probe_set=probe_set,
        name=name,
        sizes=stored_sizes,
        warnings=size_warnings(rows),
        content=task_bytes(rows).decode(),
    )


def _checksum(files: list[ProbeFile]) -> str:
    return set_checksum({file.name: file.content.encode() for file in files})
