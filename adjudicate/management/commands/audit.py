from typing import Any

from django.core.management.base import CommandParser

from adjudicate.dashboard.auditing import audit_project, check_auditable
from adjudicate.statistics.audit import Audit
from annotate.activity import COMMAND_LINE
from annotate.projects import find_project
from tercet.base.command import TercetCommand


class Command(TercetCommand):
    help = "Check whether the wording gives the labels away"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, slug: str, json: bool, **_: Any) -> None:
        project = find_project(slug)
        check_auditable(project)
        audit: Audit = audit_project(project, by=COMMAND_LINE).data
        if json:
            self.print_json(audit)
            return
        guessed = "too few items to tell" if audit["accuracy"] is None else f"{audit['accuracy']:.1%}"
        self.stdout.write(f"Guessed from the {project.task.fields[-1].name} alone: {guessed}")
        self.stdout.write(f"The commonest label: {audit['commonest']:.1%}")
        self.stdout.write(f"Near-duplicates: {audit['near_duplicates']:,}")
        for row in audit["labels"]:
            words = ", ".join(give_away["word"] for give_away in row["words"])
            self.stdout.write(f"Gives away {row['label']}: {words or 'no word'}")
