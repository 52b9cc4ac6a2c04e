from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.models import Release
from adjudicate.releases.reading import verify
from annotate.activity import COMMAND_LINE, record
from annotate.models import Project, User
from tercet.backups.restoring import read_manifest, restore_backup
from tercet.base import datafolder
from tercet.base.command import TercetCommand
from tercet.base.text import counted
from tercet.errors import TercetError


class Command(TercetCommand):
    help = "Fill an empty site from a backup, on SQLite or PostgreSQL"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="replace what the site holds now")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        manifest = read_manifest(file)
        projects, users = Project.objects.count(), User.objects.count()
        if (projects or users) and not replace:
            raise TercetError(
                f"This site holds {counted(projects, 'project')} and {counted(users, 'account')}, so nothing "
                "was restored. To replace them with the backup, stop the site and add --replace."
            )
        datafolder.check_not_in_use()
        if projects or users:
            self.note(f"What the site held is kept in {datafolder.keep_backup('before-restore')}.")
        restore_backup(file, manifest)
        record(COMMAND_LINE, f"Restored the backup of {manifest.made:%Y-%m-%d %H:%M} UTC")
        for release in Release.objects.exclude(checksum="").select_related("project").order_by("pk"):
            verify(release)
            self.stdout.write(f"{release} {release.checksum}")
        self.note(
            f"Restored {counted(Project.objects.count(), 'project')}, as of {manifest.made:%Y-%m-%d %H:%M} UTC."
        )
