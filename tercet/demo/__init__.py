"""A small project to try. Its sentences are model-written and its votes simulated."""

import random
from pathlib import Path

from django.db import transaction

from annotate.items.importing import import_file
from annotate.labelling.queue import next_assignments
from annotate.labelling.voting import cast_vote
from annotate.models import Project
from annotate.people.members import add_member, release_reservations
from annotate.projects import create_project
from annotate.tasks import load_task
from tercet.errors import TercetError

_SLUG = "demo"
_DESCRIPTION = (
    "A demonstration. The sentences are model-written, and the votes of the simulated members are invented."
)


@transaction.atomic
def ensure_demo() -> Project:
    if project := Project.objects.filter(slug=_SLUG).first():
        if not project.members.filter(name="Simulated volunteer 1").exists():
            raise TercetError('You have a project of your own called "demo". Serve without --demo.')
        return project
    task = load_task("nli4")
    project = create_project(
        slug=_SLUG, task=task, language="sk", title="Slovak NLI demo", description=_DESCRIPTION
    )
    import_file(project, Path(__file__).with_name("pairs.csv"))
    chance = random.Random(7)
    for number, votes in ((1, 36), (2, 22)):
        member = add_member(project, name=f"Simulated volunteer {number}")
        for _ in range(votes):
            offered = next_assignments(member).assignments[0]
            assignment = member.assignments.get(token=offered.token)
            authors_vote = assignment.item.votes.get(by_author=True)
            intended = task.label_names[authors_vote.label]
            label_name = intended if chance.random() < 0.7 else chance.choice(task.label_names)
            cast_vote(assignment, label=label_name, seconds=round(chance.uniform(4, 14), 1))
        release_reservations(member)
    return project
