"""Asking volunteers what a probe is asked, to see how well people do."""

import random
from typing import NamedTuple

from django.db import transaction

from adjudicate.agreement import Estimate
from adjudicate.items.live import item_verdict
from adjudicate.verdicts import Status
from annotate.imported import ImportedItem, digest_of
from annotate.items.storing import reserve_numbers, store_items
from annotate.models import Item, Project, User
from annotate.models.items import KNOWN_CLASS
from annotate.people.voters import ImportedVoters
from annotate.projects import create_project, free_slug
from annotate.tasks import Task, builtin_tasks
from evaluation.metrics import share
from evaluation.models import HumanSample, ProbeFile
from evaluation.probe_sets.storing import rows_of
from evaluation.probing.tasks import ProbingError

MAX_SAMPLE = 2000
PEOPLES_TASKS = {"bigram_shift": "bigram-shift", "odd_man_out": "odd-man-out"}


class HumanLine(NamedTuple):
    project: Project
    accuracy: Estimate
    items: int


def task_for_people(file: ProbeFile) -> Task | None:
    task = builtin_tasks().get(PEOPLES_TASKS.get(file.name, ""))
    return task if task and {label for label, *_ in file.sizes} == set(task.label_names) else None


@transaction.atomic
def send_to_volunteers(file: ProbeFile, *, size: int, lead: User) -> Project:
    """The sample is balanced, and comes from the test split, on which the models are measured too."""
    if not (task := task_for_people(file)):
        raise ProbingError(
            "Only BShift, with the classes O and I, and SOMO, with O and C, can go to volunteers."
        )
    list(ProbeFile.objects.filter(pk=file.pk).select_for_update().values_list("pk"))
    if earlier := HumanSample.objects.filter(file=file).first():
        return earlier.project
    tested, chance = (
        [row for row in rows_of(file) if row.split == "te"],
        random.Random(file.probe_set.checksum),
    )
    classes = [[row for row in tested if row.label == label] for label in task.label_names]
    if not (each := min(size // len(classes), *map(len, classes))):
        raise ProbingError("The test split needs a text of each class.")
    sample = [row for rows in classes for row in chance.sample(rows, each)]
    chance.shuffle(sample)
    title = f"{file.task.title}: {file.probe_set.title}"
    language = file.probe_set.report.get("options", {}).get("language", "")
    project = create_project(slug=free_slug(title), task=task, title=title, language=language, lead=lead)
    records = [
        ImportedItem(0, row.id, fields, "", "", [], None, {KNOWN_CLASS: row.label}, digest_of(fields))
        for row in sample
        for fields in [{"text": row.text}]
    ]
    first = reserve_numbers(project, len(records))
    store_items(project, records, first=first, batch=None, voters=ImportedVoters(project))
    HumanSample.objects.create(file=file, project=project)
    return project


def human_line(file: ProbeFile) -> HumanLine | None:
    """How often the volunteers' majority gives the known class. An undecided item counts as wrong."""
    if not hasattr(file, "sample"):
        return None
    project, outcomes = file.sample.project, []
    items = Item.of(project).filter(extras__has_key=KNOWN_CLASS).defer("fields", "search")
    for item in items:
        verdict, known = (
            item_verdict(item, project.task),
            project.task.find_label(str(item.extras[KNOWN_CLASS])),
        )
        if verdict.status is not Status.PENDING and not verdict.given and known is not None:
            outcomes.append(verdict.label == known)
    return HumanLine(project, share(sum(outcomes), len(outcomes)), len(items))
