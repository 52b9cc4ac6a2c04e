"""Making an export, which the job, the command and the one-click gold file all do here."""

from pathlib import Path

from adjudicate.exports.writing import TABLES, Exported, write_export
from adjudicate.models import Release
from annotate.activity import Actor, record
from annotate.models import Project
from tercet.exporting.datasets import gather


def make_export(
    project: Project,
    path: Path,
    *,
    release: Release | None = None,
    format: str = "gold",
    exact: bool = False,
    only_gold: bool = False,
    rulings: bool = False,
    by: Actor | None,
) -> Exported:
    """Write the release, or else the project as it is now, to `path`, whose ending picks the file type."""
    dataset = gather(project, release, format=format, rulings=rulings)
    exported = write_export(dataset, path, format=format, exact=exact, only_gold=only_gold)
    ending = path.suffix.lower()
    if format not in TABLES and ending != ".zip":
        ending = ""  # it is a folder
    name = export_name(project, release=release.number if release else None, format=format, ending=ending)
    record(by, f"Exporting {name}", project=project)
    return exported


def export_name(project: Project, *, release: int | None, format: str, ending: str) -> str:
    """What a download and the activity log call an export, such as `pairs-2-gold.csv`."""
    if release:
        return f"{project.slug}-{release}-{format}{ending}"
    return f"{project.slug}-{format}{ending}"
