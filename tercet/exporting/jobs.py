"""An export as a job."""

from pathlib import Path

from django.urls import reverse

from adjudicate.exports.writing import TABLES, export
from adjudicate.jobs import is_long
from adjudicate.models import Release
from annotate.jobs import project_of, start_job
from annotate.models import Project
from tercet.base import datafolder
from tercet.exporting.datasets import gather
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler


def start_export(
    project: Project,
    *,
    release: int | None,
    format: str,
    ending: str,
    exact: bool,
    only_gold: bool,
    rulings: bool = False,
) -> Job:
    name = (
        f"{project.slug}{f'-{release}' if release else ''}-{format}{ending if format in TABLES else '.zip'}"
    )
    options = {"format": format, "exact": exact, "only_gold": only_gold}
    long = is_long(project)
    return start_job(
        project,
        "export",
        title=f"Exporting {name}",
        long=long,
        params={"release": release, "name": name, "rulings": rulings, "options": options},
    )


def exported_file(job: Job) -> Path:
    return datafolder.folder("exports") / f"{job.pk}-{job.params['name']}"


@handler("export")
def _export(step: Step) -> None:
    project, params = project_of(step), step.job.params
    datafolder.clear_old("exports")
    release = Release.of(project).get(number=params["release"]) if params["release"] else None
    path = exported_file(step.job)
    notes = export(
        gather(project, release, format=params["options"]["format"], rulings=params["rulings"]),
        path,
        **params["options"],
    )
    notes = [note.replace(path.stem, Path(params["name"]).stem) for note in notes]
    page, download = (
        reverse(name, args=[project.slug, step.job.pk]) for name in ("exported", "api-download")
    )
    step.finish({"page": page, "download": download, "notes": notes})
