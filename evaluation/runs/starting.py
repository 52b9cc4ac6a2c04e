"""Starting a run: of a model, of the commonest label, or of a file of predictions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from django.db import transaction

from adjudicate.models import Release
from adjudicate.releases.reading import split_sizes, verify
from adjudicate.snapshots import DEFAULT_SPLIT
from annotate.activity import Actor, record
from annotate.jobs import LONG_ITEMS
from annotate.models import Project
from annotate.reading import ReadingOptions
from annotate.tasks import Task
from evaluation.locations import allowed_location, shown_name
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import DEFAULT_SEED, Sampler
from evaluation.prompts.storing import default_prompt, find_prompt
from evaluation.runs.predictions import Predicted, read_predictions
from evaluation.runs.splits import items_in, shots_for
from evaluation.runs.stored_form import ChunkParams, RunDetails, RunSettings, ScoreParams, prompt_json
from tercet.base import bulk
from tercet.base.text import quote, suggest
from tercet.errors import TercetError
from tercet.jobs import control
from tercet.jobs.models import LOCAL
from tercet.jobs.running import run_here

COMMONEST = "commonest"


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
    by: Actor | None = None,
) -> Run:
    """`here` leaves the run for the calling process, whose user may name any folder."""
    if settings.model == COMMONEST:
        if settings.shots or settings.label_map or settings.chat:
            raise TercetError(
                "The commonest label is no model, so it takes no shots, chat template or label map."
            )
        return _start_commonest(release, split=split, limit=limit, here=here, by=by)
    _check_device(settings.device)
    model = _model_to_load(settings.model, trusted=here)
    _check_label_map(settings.label_map, release.project.task.judged)
    run = _draft(release, Run.Kind.MODEL, shown_name(model), split=split, limit=limit)
    if settings.shots and run.split == "train" and not split:
        raise TercetError(
            f"All of {release} is in the train split, so the shots would come from the items that are scored. "
            "Ask for no shots, or name that split (--split train) to score it all the same."
        )
    items = [pk for pk, _ in items_in(release, run.split, limit=run.limit)]
    shots = shots_for(release, items, count=settings.shots, sampler=settings.sampler, seed=settings.seed)
    run.settings = _stored_settings(settings, release.project, model=model, trusted=here, shots=shots)
    queue = LOCAL if here else "models"
    return _launch(run, queue=queue, chunks=_chunks(items, shots), total=len(items), by=by)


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
    by: Actor | None = None,
) -> Run:
    project = release.project
    file_name = file_name or path.name
    run = _draft(release, Run.Kind.PREDICTIONS, shown_name(name or file_name), split=split, limit=limit)
    is_judged = {}
    true_scores = {}
    for _, item in items_in(release, run.split):
        # An undecided item with no score is judged on nothing, so it needs no prediction.
        is_judged[item.id] = item.verdict.label is not None or item.score is not None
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
    ids = list(is_judged)
    unknown = [item_id for item_id in answers if item_id not in is_judged]
    if len(unknown) == len(answers):
        raise TercetError(
            f"{file_name}: none of its ids, such as {quote(unknown[0])}, is in the {run.split} split of {release}, "
            f"whose ids are like {quote(ids[0])}. Check the split."
        )
    missing = [item_id for item_id in ids[: run.limit] if is_judged[item_id] and item_id not in answers]
    run.details = RunDetails(
        columns=columns,
        missing_ids=missing,
        unknown_ids=unknown,
        scores=any(answer.score is not None for answer in answers.values()),
        labels=any(answer.label is not None for answer in answers.values()),
    )
    return _answer_all(run, answers, here=here, by=by)


def run_if_short(run: Run) -> None:
    """For a run started on the site. One too short for a worker is over when this returns."""
    if run.job and run.job.queue == LOCAL:
        run_here(run.job)


def _start_commonest(release: Release, *, split: str, limit: int | None, here: bool, by: Actor | None) -> Run:
    run = _draft(release, Run.Kind.COMMONEST, "Commonest label", split=split, limit=limit)
    # A split's last count is of its undecided items.
    label_counts = {name: counts[:-1] for name, counts in release.facts["splits"]}
    counted_in = "train" if any(label_counts.get("train", ())) else run.split
    run.details = RunDetails(counted_in=counted_in)
    counts = label_counts[counted_in]
    return _answer_all(run, {}, otherwise=counts.index(max(counts)), here=here, by=by)


def _check_device(device: str) -> None:
    if not re.fullmatch(r"(auto|cpu|mps|cuda(:\d+)?)?", device):
        raise TercetError(f"{quote(device)} is not a device. Give cpu, cuda, cuda:N or mps, or none.")


def _check_label_map(label_map: Mapping[str, str], task: Task) -> None:
    for label_name in label_map.values():
        if task.find_label(label_name) is None:
            raise TercetError(f"{quote(label_name)} is not a label. {suggest(label_name, task.label_names)}")


def _model_to_load(model: str, *, trusted: bool) -> str:
    if not trusted:
        allowed_location(model)  # only to refuse it early, since each worker has its own folder of models
        return model
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model


def _draft(release: Release, kind: str, name: str, *, split: str, limit: int | None) -> Run:
    """A run that is not saved yet."""
    sizes = split_sizes(release)
    default_split = next(iter(sizes)) if len(sizes) == 1 else DEFAULT_SPLIT
    split = split.lower() or default_split
    if split not in sizes:
        raise TercetError(f"{release} has no split {quote(split)}. {suggest(split, sizes)}")
    if limit == 0:
        raise TercetError("A limit of 0 leaves nothing to score.")
    verify(release)
    if limit and limit >= sizes[split]:
        limit = None
    return Run(release=release, kind=kind, name=name, split=split, limit=limit)


def _stored_settings(
    settings: ModelSettings, project: Project, *, model: str, trusted: bool, shots: list[list[int]]
) -> RunSettings:
    prompt_name = settings.prompt or default_prompt(project)
    prompt = find_prompt(project, prompt_name) if prompt_name else None
    prompts_rule = prompt.rule if prompt else ""
    shots_are_shared = all(own_shots == shots[0] for own_shots in shots)
    return {
        "model": model,
        "prompt": prompt_name,
        "shots": settings.shots,
        "sampler": settings.sampler,
        "seed": settings.seed,
        "rule": settings.rule or prompts_rule,
        "chat": settings.chat,
        "dtype": settings.dtype,
        "device": settings.device,
        "label_map": dict(settings.label_map),
        "trusted": trusted,
        "definition": prompt_json(prompt) if prompt else None,
        "shared_shots": shots[0] if shots_are_shared else [],
    }


def _chunks(items: list[int], shots: list[list[int]]) -> list[ChunkParams]:
    size = min(max(len(items) // 50, 32), 512)  # short enough for a bar to move, long enough to fill a GPU
    return [
        {"items": items[start : start + size], "shots": shots[start : start + size]}
        for start in range(0, len(items), size)
    ]


def _answer_all(
    run: Run, answers: Mapping[str, Predicted], *, otherwise: int | None = None, here: bool, by: Actor | None
) -> Run:
    """Store answers that need no model. Only the metrics are left to the job.

    `otherwise` is the label for an item that has no answer.
    """
    run.save()
    has_labels = run.details.get("labels", True)
    default = Predicted(otherwise)

    def prediction_rows() -> Iterator[tuple[int, int, int | None, float | None, int | None]]:
        for pk, item in items_in(run.release, run.split, limit=run.limit):
            answer = answers.get(item.id, default)
            truth = item.verdict.label if has_labels else None
            yield run.pk, pk, answer.label, answer.score, truth

    rows = prediction_rows()
    total = 0
    while step := list(islice(rows, 5000)):
        with bulk.short_step():
            bulk.insert(Prediction, ("run_id", "item_id", "label", "score", "truth"), step)
        total += len(step)
    queue = LOCAL if here or total <= LONG_ITEMS else "default"
    return _launch(run, queue=queue, by=by)


@transaction.atomic
def _launch(
    run: Run, *, queue: str, chunks: Sequence[ChunkParams] = (), total: int = 0, by: Actor | None
) -> Run:
    run.save()
    project = run.release.project
    run.job = control.start(
        "score",
        scope=project.scope,
        title=f"Scoring {run.name}",
        params=ScoreParams(run=run.pk),
        queue=queue,
        parts=chunks,
        total=total,
    )
    run.save(update_fields=["job"])
    record(by, f"Scoring {run.name} on {run.release}", project=project)
    return run
