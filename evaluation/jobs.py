"""Scoring and probing as jobs. Workers share a scoring run's chunks, and its last part works out the results."""

import time

from django.db.models import F
from django.urls import reverse

from adjudicate.models import ReleasedItem
from adjudicate.snapshots import ItemSnapshot
from adjudicate.stored_form import from_stored
from evaluation.locations import allowed_location
from evaluation.models import Prediction, Run
from evaluation.probe_sets.running import probe
from evaluation.probe_sets.storing import fill_set
from evaluation.runs.answering import Answered, ask_classifier, ask_language_model
from evaluation.runs.measuring import work_out
from evaluation.runs.stored_form import ChunkParams, RunDetails, RunSettings, ScoreParams
from evaluation.scorers import Scorer, load_scorer
from tercet.jobs.running import Step, handler

handler("probe-set")(fill_set)
handler("probe")(probe)


@handler("score")
def _score(step: Step) -> None:
    params: ScoreParams = step.job.params
    run = Run.objects.select_related("release__project").filter(pk=params["run"]).first()
    if not run:
        return  # it was removed, and its job cancelled
    if step.part.last:
        results = work_out(run)
        page = reverse("run", args=[run.release.project.slug, run.pk])
        with step.finishing(result={"page": page}):
            Run.objects.filter(pk=run.pk).update(results=results)
    else:
        _score_chunk(step, run, _scorer(run))


def _scorer(run: Run) -> Scorer:
    """The first worker settles the revision and the dtype, and all later ones load the same."""
    asked: RunSettings = run.settings
    settled: RunDetails = run.details
    location = asked["model"] if asked["trusted"] else allowed_location(asked["model"])
    scorer = load_scorer(
        location,
        dtype=settled.get("dtype", asked["dtype"]),
        device=asked["device"],
        revision=settled.get("revision", ""),
    )
    if settled:
        return scorer
    found: RunDetails = {**scorer.details, "kind": scorer.kind}
    Run.objects.filter(pk=run.pk, details={}).update(details=found)
    # Another worker may have been first, so load whatever is stored now.
    run.refresh_from_db(fields=["details"])
    return _scorer(run)


def _score_chunk(step: Step, run: Run, scorer: Scorer) -> None:
    started = time.perf_counter()
    chunk: ChunkParams = step.part.params
    answers = _ask(scorer, chunk, run)
    predictions = [
        Prediction(
            run=run,
            item_id=pk,
            label=answer.label,
            truth=answer.truth,
            scores=answer.scores,
            tokens=answer.tokens,
        )
        for pk, answer in zip(chunk["items"], answers, strict=True)
    ]
    with step.finishing(units=len(predictions)):
        Prediction.objects.bulk_create(predictions)
        seconds = time.perf_counter() - started
        Run.objects.filter(pk=run.pk).update(scoring_seconds=F("scoring_seconds") + seconds)


def _ask(scorer: Scorer, chunk: ChunkParams, run: Run) -> list[Answered]:
    task = run.release.project.task.judged
    settings: RunSettings = run.settings
    needed = set(chunk["items"]).union(*chunk["shots"])
    by_pk = {pk: from_stored(released.entry) for pk, released in ReleasedItem.objects.in_bulk(needed).items()}

    def snapshots(pks: list[int]) -> list[ItemSnapshot]:
        return [by_pk[pk] for pk in pks]

    items = snapshots(chunk["items"])
    if scorer.kind == "classifier":
        return ask_classifier(scorer, items, task=task, settings=settings)
    return ask_language_model(
        scorer,
        items,
        shots=[snapshots(own_shots) for own_shots in chunk["shots"]],
        shared_shots=snapshots(settings["shared_shots"]),
        task=task,
        settings=settings,
    )
