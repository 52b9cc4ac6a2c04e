from typing import Any

from django.core.management.base import CommandParser

from adjudicate.exports.card import WRITTEN
from annotate.activity import COMMAND_LINE
from annotate.projects import find_project
from tercet.base.command import TercetCommand
from tercet.exporting.card import write_for_card


class Command(TercetCommand):
    help = "Set and print the parts of the dataset card that only a lead can write"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        for topic, heading in WRITTEN.items():
            parser.add_argument(f"--{topic}", metavar="TEXT", help=heading.lower())

    def handle(self, *, slug: str, **arguments: Any) -> None:
        project = find_project(slug)
        texts = {topic: arguments[topic] for topic in WRITTEN if arguments[topic] is not None}
        if texts:
            write_for_card(project, by=COMMAND_LINE, **texts)
        for topic, heading in WRITTEN.items():
            self.stdout.write(f"{heading}: {project.card.get(topic) or 'not stated'}")
