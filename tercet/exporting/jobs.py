"""An export as a job."""

from pathlib import Path
from typing import TypedDict, cast

from django.urls import reverse

from adjudicate.exports.writing import TABLES
from adjudicate.jobs import is_long
from adjudicate.models import Release
from annotate.jobs import actor_of, project_of, start_job
from annotate.models import Member, Project
from tercet.base import datafolder
from tercet.exporting.making import export_name, make_export
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler


class _Options(TypedDict):
    format: str
    exact: bool
    only_gold: bool


class _Params(TypedDict):
    """What the job stores, besides the `project` and `by` that `start_job` adds."""

    release: int | None  # its number, or none for the project as it is now
    name: str  # of the download
    rulings: bool
    options: _Options


class _Result(TypedDict):
    page: str
    download: str
    notes: list[str]


def start_export(
    project: Project,
    *,
    release: int | None,
    format: str,
    ending: str,
    exact: bool,
    only_gold: bool,
    rulings: bool = False,
    by: Member | None = None,
) -> Job:
    if format not in TABLES:
        ending = ".zip"
    name = export_name(project, release=release, format=format, ending=ending)
    options = _Options(format=format, exact=exact, only_gold=only_gold)
    params = _Params(release=release, name=name, rulings=rulings, options=options)
    return start_job(
        project, "export", title=f"Exporting {name}", long=is_long(project), by=by, params=params
    )


def exported_file(job: Job) -> Path:
    return datafolder.folder("exports") / f"{job.pk}-{job.params['name']}"


@handler("export")
def _export(step: Step) -> None:
    project = project_of(step)
    params = cast(_Params, step.job.params)
    options = params["options"]
    datafolder.clear_old("exports")
    release = Release.of(project).get(number=params["release"]) if params["release"] else None
    path = exported_file(step.job)
    exported = make_export(
        project,
        path,
        release=release,
        format=options["format"],
        exact=options["exact"],
        only_gold=options["only_gold"],
        rulings=params["rulings"],
        by=actor_of(step),
    )
    # The file is stored under the job's number, and downloaded without it.
    download_stem = Path(params["name"]).stem
    result = _Result(
        page=reverse("exported", args=[project.slug, step.job.pk]),
        download=reverse("api-download", args=[project.slug, step.job.pk]),
        notes=[note.replace(path.stem, download_stem) for note in exported.notes],
    )
    step.finish(result)
