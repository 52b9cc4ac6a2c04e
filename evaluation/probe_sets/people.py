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
from annotate.tasks import Fields, Task, builtin_tasks
from evaluation.metrics import share
from evaluation.models import HumanSample, ProbeFile
from evaluation.probing.files import stored_rows
from evaluation.probing.tasks import ProbingError, Row

MAX_SAMPLE = 2000
PEOPLES_TASKS = {"bigram_shift": "bigram-shift", "odd_man_out": "odd-man-out"}


class HumanLine(NamedTuple):
    project: Project
    accuracy: Estimate
    items: int


def task_for_people(file: ProbeFile) -> Task | None:
    """The built-in task that asks the same question, if the file has exactly its classes."""
    if file.name not in PEOPLES_TASKS:
        return None
    task = builtin_tasks()[PEOPLES_TASKS[file.name]]
    label_names = {size.label_name for size in file.class_sizes}
    return task if label_names == set(task.label_names) else None


@transaction.atomic
def send_to_volunteers(file: ProbeFile, *, size: int, lead: User) -> Project:
    """The sample is balanced, and comes from the test split, on which the models are measured too."""
    task = task_for_people(file)
    if not task:
        raise ProbingError(
            "Only BShift, with the classes O and I, and SOMO, with O and C, can go to volunteers."
        )
    # Locked, so that two requests at once make one project.
    list(ProbeFile.objects.filter(pk=file.pk).select_for_update().values_list("pk"))
    if earlier := HumanSample.objects.filter(file=file).first():
        return earlier.project
    imported = [_as_item(row) for row in _balanced_sample(file, task, size=size)]
    title = f"{file.task.title}: {file.probe_set.title}"
    report = file.probe_set.build_report
    language = report["options"]["language"] if report else ""
    project = create_project(slug=free_slug(title), task=task, title=title, language=language, lead=lead)
    first = reserve_numbers(project, len(imported))
    store_items(project, imported, first=first, batch=None, voters=ImportedVoters(project))
    HumanSample.objects.create(file=file, project=project)
    return project


def human_line(file: ProbeFile) -> HumanLine | None:
    """How often the volunteers' majority gives the known class. An undecided item counts as wrong."""
    if not hasattr(file, "sample"):
        return None
    project = file.sample.project
    items = Item.of(project).filter(extras__has_key=KNOWN_CLASS).defer("fields", "search")
    outcomes = []
    for item in items:
        verdict = item_verdict(item, project.task)
        known_label = project.task.find_label(str(item.extras[KNOWN_CLASS]))
        if verdict.status is not Status.PENDING and not verdict.given and known_label is not None:
            outcomes.append(verdict.label == known_label)
    return HumanLine(project, share(sum(outcomes), len(outcomes)), len(items))


def _balanced_sample(file: ProbeFile, task: Task, *, size: int) -> list[Row]:
    tested = [row for row in stored_rows(file.content) if row.split == "te"]
    classes = []
    for label_name in task.label_names:
        classes.append([row for row in tested if row.label == label_name])
    thinnest = min(map(len, classes))
    of_each = min(size // len(classes), thinnest)
    if not of_each:
        raise ProbingError("The test split needs a text of each class.")
    chance = random.Random(file.probe_set.checksum)
    sample = []
    for rows in classes:
        sample += chance.sample(rows, of_each)
    chance.shuffle(sample)
    return sample


def _as_item(row: Row) -> ImportedItem:
    fields: Fields = {"text": row.text}
    return ImportedItem(
        row=0,
        id=row.id,
        fields=fields,
        source="",
        split="",
        votes=[],
        given=None,
        extras={KNOWN_CLASS: row.label},
        digest=digest_of(fields),
    )
