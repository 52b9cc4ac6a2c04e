from typing import Any

from django.core.management.base import CommandParser

from adjudicate.releases.freezing import make_release, preview_release
from adjudicate.releases.reading import describe_release, facts_of
from adjudicate.splits import EXAMPLE, parse_shares
from annotate.activity import COMMAND_LINE
from annotate.projects import find_project
from tercet.base.command import TercetCommand, whole_number


class Command(TercetCommand):
    help = "Freeze a project's finished items"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--splits", metavar="SHARES", help=f"for items that have none, such as {EXAMPLE}")
        parser.add_argument("--seed", type=whole_number, metavar="N")
        parser.add_argument("--dry-run", action="store_true", help="only say how the items would be divided")

    def handle(self, *, slug: str, splits: str | None, seed: int | None, dry_run: bool, **_: Any) -> None:
        project = find_project(slug)
        shares = parse_shares(splits) if splits else ()
        if dry_run:
            self.stdout.write(preview_release(project, shares=shares, seed=seed).describe())
            return
        release, is_new = make_release(project, shares=shares, seed=seed, by=COMMAND_LINE)
        if is_new:
            self.note("\n".join([*describe_release(release), *facts_of(release)["shared_examples"]]))
        else:
            self.note("Nothing has changed since the last release.")
        self.stdout.write(str(release))
