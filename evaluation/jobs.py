"""Scoring and probing as jobs. Workers share a scoring run's chunks, and its last part works out the results."""

import time

from django.db.models import F
from django.urls import reverse

from adjudicate.models import ReleasedItem
from adjudicate.stored_form import from_stored
from evaluation.locations import allowed_location
from evaluation.models import Prediction, Run
from evaluation.probe_sets.running import probe
from evaluation.probe_sets.storing import fill_set
from evaluation.runs.answering import ask_classifier, ask_language_model
from evaluation.runs.results import work_out
from evaluation.scorers import Scorer, load_scorer
from tercet.jobs.running import Step, handler

handler("probe-set")(fill_set)
handler("probe")(probe)


@handler("score")
def _score(step: Step) -> None:
    run = Run.objects.select_related("release__project").filter(pk=step.job.params["run"]).first()
    if not run:
        return  # it was removed, and its job cancelled
    if step.part.last:
        results = work_out(run)
        with step.finishing(result={"page": reverse("run", args=[run.release.project.slug, run.pk])}):
            Run.objects.filter(pk=run.pk).update(results=results)
    else:
        _score_chunk(step, run, _scorer(run))


def _scorer(run: Run) -> Scorer:
    """The first worker settles the revision and the dtype, and all later ones load the same."""
    asked = run.settings
    location = asked["model"] if asked["trusted"] else allowed_location(asked["model"])
    revision, dtype = run.details.get("revision", ""), run.details.get("dtype", asked["dtype"])
    scorer = load_scorer(location, dtype=dtype, device=asked["device"], revision=revision)
    if run.details:
        return scorer
    Run.objects.filter(pk=run.pk, details={}).update(details={**scorer.details, "kind": scorer.kind})
    run.refresh_from_db(fields=["details"])
    return _scorer(run)


def _score_chunk(step: Step, run: Run, scorer: Scorer) -> None:
    started = time.perf_counter()
    task, items, shots = run.release.project.task.judged, step.part.params["items"], step.part.params["shots"]
    stored = ReleasedItem.objects.in_bulk({*items, *(shot for own in shots for shot in own)})
    entry = {pk: from_stored(item.entry) for pk, item in stored.items()}
    if scorer.kind == "classifier":
        answers = ask_classifier(scorer, [entry[pk] for pk in items], task=task, settings=run.settings)
    else:
        with_shots = [
            (entry[pk], [entry[shot] for shot in own]) for pk, own in zip(items, shots, strict=True)
        ]
        shared = [entry[pk] for pk in run.settings["shared_shots"]]
        answers = ask_language_model(
            scorer, with_shots, shared_shots=shared, task=task, settings=run.settings
        )
    with step.finishing(units=len(items)):
        Prediction.objects.bulk_create(
            Prediction(run=run, item_id=pk, **answer._asdict())
            for pk, answer in zip(items, answers, strict=True)
        )
        Run.objects.filter(pk=run.pk).update(
            scoring_seconds=F("scoring_seconds") + time.perf_counter() - started
        )
