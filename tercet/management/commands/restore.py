from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.models import Release
from adjudicate.releases.reading import verify
from annotate.activity import COMMAND_LINE
from annotate.models import Project
from tercet.backups.restoring import prepare_to_restore, read_manifest, restore_backup
from tercet.base.command import TercetCommand
from tercet.base.text import counted


class Command(TercetCommand):
    help = "Fill an empty site from a backup, on SQLite or PostgreSQL"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="replace what the site holds now")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        manifest = read_manifest(file)
        kept = prepare_to_restore(replace=replace)
        if kept:
            self.note(f"What the site held is kept in {kept}.")
        restore_backup(file, manifest, by=COMMAND_LINE)
        for release in Release.objects.exclude(checksum="").select_related("project").order_by("pk"):
            verify(release)
            self.stdout.write(f"{release} {release.checksum}")
        projects = counted(Project.objects.count(), "project")
        self.note(f"Restored {projects}, as of {manifest.made:%Y-%m-%d %H:%M} UTC.")
