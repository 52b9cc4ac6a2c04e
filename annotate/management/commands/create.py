from typing import Any

from django.core.management.base import CommandParser

from annotate.projects import create_project
from annotate.tasks import builtin_tasks, load_task
from tercet.base.command import TercetCommand
from tercet.base.text import counted


def add_task_arguments(parser: CommandParser) -> None:
    tasks = ", ".join(builtin_tasks())
    parser.add_argument("--task", required=True, metavar="NAME_OR_FILE", help=f"{tasks}, or a task file")
    parser.add_argument(
        "--votes", type=int, metavar="N", help="votes for each item; the task's number by default"
    )
    parser.add_argument(
        "--language", default="", metavar="CODE", help="the language of the texts, such as sk"
    )


class Command(TercetCommand):
    help = "Create a project"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        add_task_arguments(parser)
        parser.add_argument("--title", default="")

    def handle(self, *, slug: str, task: str, votes: int | None, language: str, title: str, **_: Any) -> None:
        project = create_project(slug=slug, task=load_task(task), votes=votes, language=language, title=title)
        self.note(
            f"Created a project for {project.task.name}, with {counted(project.votes_wanted, 'vote')} an item."
        )
        self.stdout.write(project.slug)
