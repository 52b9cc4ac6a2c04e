"""Starting a run: of a model, of the commonest label, or of a file of predictions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction

from adjudicate.models import Release
from adjudicate.releases.reading import split_sizes, verify
from adjudicate.snapshots import DEFAULT_SPLIT, ItemSnapshot
from adjudicate.splits import EXAMPLE
from adjudicate.stored_form import from_stored
from annotate.activity import record
from annotate.jobs import LONG_ITEMS
from annotate.models import Item, Member, Project
from annotate.reading import ReadingOptions
from evaluation.locations import allowed_location, shown_name
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import DEFAULT_SEED, Sampler, pick_shots
from evaluation.prompts.storing import default_prompt, find_prompt
from evaluation.runs.predictions import Predicted, read_predictions
from tercet.base import bulk
from tercet.base.text import counted, quote, suggest
from tercet.errors import TercetError
from tercet.jobs import control
from tercet.jobs.models import LOCAL
from tercet.jobs.running import run_here

COMMONEST = "commonest"
MAX_SHOTS = 100


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    model: str
    prompt: str = ""
    shots: int = 0
    sampler: Sampler = "first"
    seed: int = DEFAULT_SEED
    rule: str = ""  # the prompt's own by default
    chat: bool = False
    dtype: str = ""
    device: str = ""
    label_map: Mapping[str, str] = field(default_factory=dict)  # for classifiers


def start_model_run(
    release: Release,
    settings: ModelSettings,
    *,
    split: str = "",
    limit: int | None = None,
    here: bool = False,
) -> Run:
    """`here` leaves the run for the calling process, whose user may name any folder."""
    if settings.model == COMMONEST:
        if settings.shots or settings.label_map or settings.chat:
            raise TercetError(
                "The commonest label is no model, so it takes no shots, chat template or label map."
            )
        return _start_commonest(release, split=split, limit=limit, here=here)
    if not re.fullmatch(r"(auto|cpu|mps|cuda(:\d+)?)?", settings.device):
        raise TercetError(
            f"{quote(settings.device)} is not a device. Give cpu, cuda, cuda:N or mps, or none."
        )
    project, model = release.project, settings.model
    if not here:
        allowed_location(model)
    elif Path(model).expanduser().is_dir():
        model = str(Path(model).expanduser().resolve())
    for label in settings.label_map.values():
        if project.task.judged.find_label(label) is None:
            raise TercetError(
                f"{quote(label)} is not a label. {suggest(label, project.task.judged.label_names)}"
            )
    run = _draft(release, Run.Kind.MODEL, shown_name(model), split=split, limit=limit)
    if settings.shots and run.split == "train" and not split:
        raise TercetError(
            f"All of {release} is in the train split, so the shots would come from the items that are scored. "
            "Ask for no shots, or name that split (--split train) to score it all the same."
        )
    items = [pk for pk, _ in _entries(release, run.split, run.limit)]
    shots = _shots(release, items, settings)
    name = settings.prompt or default_prompt(project)
    prompt = find_prompt(project, name) if name else None
    run.settings = asdict(settings) | {
        "model": model,
        "trusted": here,
        "prompt": name,
        "definition": prompt and prompt.model_dump(),
        "rule": settings.rule or (prompt.rule if prompt else ""),
        "shared_shots": shots[0] if all(own == shots[0] for own in shots) else [],
    }
    size = min(max(len(items) // 50, 32), 512)  # short enough for a bar to move, long enough to fill a GPU
    chunks = [
        {"items": items[at : at + size], "shots": shots[at : at + size]} for at in range(0, len(items), size)
    ]
    return _launch(run, queue=LOCAL if here else "models", parts=chunks, total=len(items))


def start_predictions_run(
    release: Release,
    path: Path,
    *,
    file_name: str = "",
    name: str = "",
    split: str = "",
    limit: int | None = None,
    options: ReadingOptions | None = None,
    here: bool = False,
) -> Run:
    project, file_name = release.project, file_name or path.name
    run = _draft(release, Run.Kind.PREDICTIONS, shown_name(name or file_name), split=split, limit=limit)
    judged = {}
    true_scores = {}
    for _, item in _entries(release, run.split, None):
        # An undecided item with no score is judged on nothing, so it needs no prediction.
        judged[item.id] = item.verdict.label is not None or item.score is not None
        if item.score is not None:
            true_scores[item.id] = item.score
    answers, columns = read_predictions(
        path,
        name=file_name,
        task=project.task,
        language=project.language,
        options=options,
        true_scores=true_scores,
    )
    ids = list(judged)
    unknown = [key for key in answers if key not in judged]
    if len(unknown) == len(answers):
        raise TercetError(
            f"{file_name}: none of its ids, such as {quote(unknown[0])}, is in the {run.split} split of {release}, "
            f"whose ids are like {quote(ids[0])}. Check the split."
        )
    missing = [key for key in ids[: run.limit] if judged[key] and key not in answers]
    run.details = {"columns": columns, "missing_ids": missing, "unknown_ids": unknown}
    run.details["scores"] = any(answer.score is not None for answer in answers.values())
    run.details["labels"] = not run.details["scores"] or any(a.label is not None for a in answers.values())
    return _answer_all(run, answers, here=here)


def set_going(run: Run, *, by: Member) -> None:
    """For a run started on the site. One too short for a worker is over when this returns."""
    record(by, f"Scoring {run.name} on {run.release}")
    if run.job and run.job.queue == LOCAL:
        run_here(run.job)


def _start_commonest(release: Release, *, split: str, limit: int | None, here: bool) -> Run:
    run = _draft(release, Run.Kind.COMMONEST, "Commonest label", split=split, limit=limit)
    counts = {name: labels[:-1] for name, labels in release.facts["splits"]}
    source = "train" if any(counts.get("train", ())) else run.split
    run.details = {"counted_in": source}
    return _answer_all(run, {}, otherwise=counts[source].index(max(counts[source])), here=here)


def _draft(release: Release, kind: str, name: str, *, split: str, limit: int | None) -> Run:
    sizes = split_sizes(release)
    split = split.lower() or (next(iter(sizes)) if len(sizes) == 1 else DEFAULT_SPLIT)
    if split not in sizes:
        raise TercetError(f"{release} has no split {quote(split)}. {suggest(split, sizes)}")
    if limit == 0:
        raise TercetError("A limit of 0 leaves nothing to score.")
    verify(release)
    return Run(
        release=release,
        kind=kind,
        name=name,
        split=split,
        limit=limit if limit and limit < sizes[split] else None,
    )


def _entries(release: Release, split: str, limit: int | None) -> Iterator[tuple[int, ItemSnapshot]]:
    rows = release.items.filter(split=split).order_by("number").values_list("pk", "entry")
    # Read a page at a time, because SQLite cannot begin to write while a long read is open.
    numbers = list(rows.values_list("number", flat=True)[:limit])
    for at in range(0, len(numbers), 5000):
        page = numbers[at : at + 5000]
        yield from (
            (pk, from_stored(text)) for pk, text in list(rows.filter(number__range=(page[0], page[-1])))
        )


def _shots(release: Release, items: list[int], settings: ModelSettings) -> list[list[int]]:
    if not settings.shots:
        return [[] for _ in items]
    if settings.shots > MAX_SHOTS:
        raise TercetError(f"A prompt can have {MAX_SHOTS} shots at most.")
    train = [pk for pk, entry in _entries(release, "train", None) if entry.verdict.label is not None]
    if not train:
        raise TercetError(
            f"Shots come from the train split, and {release} has none. {_way_to_train(release.project)}"
        )
    if (usable := len(train) - (not set(items).isdisjoint(train))) < settings.shots:
        raise TercetError(f"The train split of {release} can give only {counted(usable, 'shot')}.")
    return list(pick_shots(items, train, count=settings.shots, sampler=settings.sampler, seed=settings.seed))


def _way_to_train(project: Project) -> str:
    if having := [release for release in Release.of(project) if "train" in split_sizes(release)]:
        return f"{having[-1]} has one."
    by_import = "a file with the split train (--split train), and make a release."
    if not Item.of(project).filter(split="").exists():
        return f"Import {by_import}"
    dividing = f"tercet release {project.slug} --splits {EXAMPLE}"
    return f"Divide the set for good, under Releases or with: {dividing}. Or import {by_import}"


def _answer_all(
    run: Run, answers: Mapping[str, Predicted], *, otherwise: int | None = None, here: bool
) -> Run:
    """Store answers that need no model. Only the metrics are left to the job."""
    run.save()
    entries = _entries(run.release, run.split, run.limit)
    labelled, default = run.details.get("labels", True), Predicted(otherwise)
    rows = (
        (run.pk, pk, *answers.get(e.id, default), e.verdict.label if labelled else None) for pk, e in entries
    )
    total = 0
    while step := list(islice(rows, 5000)):
        with bulk.short_step():
            bulk.insert(Prediction, ("run_id", "item_id", "label", "score", "truth"), step)
        total += len(step)
    return _launch(run, queue=LOCAL if here or total <= LONG_ITEMS else "default")


@transaction.atomic
def _launch(run: Run, **job: Any) -> Run:
    run.save()
    title = f"Scoring {run.name}"
    run.job = control.start(
        "score", scope=run.release.project.scope, title=title, params={"run": run.pk}, **job
    )
    run.save(update_fields=["job"])
    return run


@transaction.atomic
def remove_run(run: Run) -> None:
    if run.job:
        control.cancel(run.job)
    run.delete()
