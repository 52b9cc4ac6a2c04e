"""The actions that version 0.1.0 got wrong, a project each. This runs only in that version's `shell`."""

import os
from unittest import mock

from adjudicate import freezing, review
from annotate.importing import import_file, undo_import
from annotate.members import add_member
from annotate.models import Item
from annotate.projects import create_project
from annotate.queue import next_assignments
from annotate.setting_aside import set_aside
from annotate.tasks import load_task, parse_task
from annotate.voting import cast_vote
from tests.support import FIXTURES, import_rows, pairs


def vote(member, label):
    served = next_assignments(member).assignments
    assignment = member.assignments.get(token=served[0].token) if served else member.assignments.get()
    cast_vote(assignment, label=label)


def disputed(slug):
    """One majority item, on which Ben dissents."""
    project = create_project(slug=slug, task=load_task("nli4"))
    import_rows(project, pairs(1, id="a1", votes=["n"]))
    ben = add_member(project, name="Ben")
    vote(ben, "Other")
    return project, Item.objects.get(project=project), ben, add_member(project, name="Lea", role="lead")


def finished(slug, items=4):
    project = create_project(slug=slug, task=load_task("nli4"))
    import_rows(project, pairs(items, votes=["n", "n"]))
    return project


project, item, ben, lea = disputed("example-changed")
review.make_example(item, label=1, reason="It may be so.", by=lea)
vote(ben, "Neutral")
freezing.make_release(project)

project, item, ben, lea = disputed("stale-ruling")
review.rule(item, label=2, reason="Surely.", by=lea)
vote(ben, "Neutral")
freezing.make_release(project)

project, item, ben, lea = disputed("sound-ruling")
review.rule(item, label=2, reason="Surely.", by=lea)

project, item, ben, lea = disputed("stuck-example")
review.make_example(item, label=1, reason="It may be so.", by=lea)
freezing.make_release(project)
set_aside(ben, aside=True)

project, item, ben, lea = disputed("extra-votes")
set_aside(ben, aside=True)
vote(add_member(project, name="Cyril"), "Entailment")
set_aside(ben, aside=False)
freezing.make_release(project)
dana = add_member(project, name="Dana")
add_member(project, name="Eva")
review.ask_for_more(item, by=lea)
vote(dana, "Other")

project, item, ben, lea = disputed("half-aside")
project.members.filter(pk=ben.pk).update(set_aside=True)  # as a job that was overtaken left it

project, item, ben, lea = disputed("corrected")
review.correct(item, fields={"premise": "Mended.", "hypothesis": "Too."}, by=lea)

project = create_project(slug="all-train", task=load_task("nli4"))
import_file(project, FIXTURES / "votes.csv")
freezing.make_release(project, shares=[("train", 0.8), ("validation", 0.1), ("test", 0.1)])

project = finished("empty-release")
begin = freezing._begin
with mock.patch.object(
    freezing, "_begin", lambda *a, **k: undo_import(project.imports.get()) or begin(*a, **k)
):
    freezing.make_release(project)

project = finished("half-undone")
freezing.make_release(project)
project.imports.update(done=False, checksum="")  # as an undo that raced the release on PostgreSQL left it

definition = (
    b"name: clash\nfields: [{name: time, title: Gold}, {name: counted, title: Source}]\nlabels: [a, b]"
)
project = create_project(slug="clashing-fields", task=parse_task(definition))
import_rows(project, [{"time": "At noon.", "counted": "Three sheep.", "votes": ["a", "a", "b"]}])
freezing.make_release(project)

project = finished("killed-release")
freezing.make_release(project, shares=[("train", 0.5), ("test", 0.5)], progress=lambda *_: os._exit(0))
