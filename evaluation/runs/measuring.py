"""Working out a run's results from its predictions, and comparing two runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from adjudicate.agreement import EstimateJson
from adjudicate.snapshots import ItemSnapshot
from adjudicate.stored_form import from_stored
from adjudicate.summary import summarise
from annotate.tasks import Task
from evaluation.metrics import Comparison, Outcome, compare, confusion, measure, spearman
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import RULES, choose
from evaluation.runs.results import in_release_order
from evaluation.runs.setups import prompt_of
from evaluation.runs.stored_form import AnnotatorAgreement, Breakdown, LeftOut, Metrics, Results
from evaluation.runs.warning import warnings_about
from tercet.errors import TercetError

_SOURCES_SHOWN = 30


class _Scored(NamedTuple):
    item: ItemSnapshot
    prediction: Prediction

    def group(self, task: Task) -> str:
        """Items that share their first field, a premise or a lemma, are resampled together."""
        return self.item.fields[task.fields[0].name]

    def outcome(self, task: Task) -> Outcome:
        assert self.prediction.truth is not None
        return Outcome(self.group(task), self.prediction.truth, self.prediction.label)


def work_out(run: Run) -> Results:
    task = run.release.project.task.judged
    everything = list(_scored_items(run))
    left_out = _left_out(run, everything)
    if left_out["too_long"] == len(everything):
        limit = run.details["max_tokens"]
        raise TercetError(
            f"Every prompt is longer than the {limit:,} tokens that this model takes. Use fewer shots."
        )
    judged = [scored for scored in everything if scored.prediction.truth is not None]
    outcomes = [scored.outcome(task) for scored in judged]
    metrics = _measured(outcomes, task)
    if run.details.get("scores"):
        metrics["spearman"] = _correlation(everything, task)
    return {
        "metrics": metrics,
        "left_out": left_out,
        "by_status": _broken_down(judged, task, lambda scored: scored.item.verdict.status.value),
        "by_source": _broken_down(judged, task, lambda scored: scored.item.source),
        "by_label": _broken_down(judged, task, lambda scored: task.label_names[scored.outcome(task).truth]),
        "by_rule": [(rule, _by_rule(run, judged, rule)) for rule in RULES] if run.is_prompted else [],
        "confusion": confusion(outcomes, labels=len(task.labels)),
        "annotators": _annotator_agreement(everything, run.release.project.task),
        "warnings": list(warnings_about(run, outcomes, metrics, left_out)),
    }


def compare_runs(first: Run, second: Run) -> Comparison:
    """Over the items that both were judged on."""
    task = first.release.project.task.judged
    first_outcomes = _outcomes_by_item(first, task)
    second_outcomes = _outcomes_by_item(second, task)
    shared = [pk for pk in first_outcomes if pk in second_outcomes]
    if not shared:
        raise TercetError("These runs have no item in common. Compare runs on one split of one release.")
    return compare([first_outcomes[pk] for pk in shared], [second_outcomes[pk] for pk in shared])


def _scored_items(run: Run) -> Iterator[_Scored]:
    for prediction in in_release_order(run).iterator(2000):
        item = from_stored(prediction.item.entry)
        yield _Scored(item._replace(votes=()), prediction)  # the votes would only take up memory


def _outcomes_by_item(run: Run, task: Task) -> dict[int, Outcome]:
    judged = (scored for scored in _scored_items(run) if scored.prediction.truth is not None)
    return {scored.prediction.item_id: scored.outcome(task) for scored in judged}


def _left_out(run: Run, everything: list[_Scored]) -> LeftOut:
    left_out = LeftOut(undecided=0, unsayable=0, too_long=0)
    if not run.details.get("labels", True):
        return left_out  # a file of scores alone is judged on no label
    for item, prediction in everything:
        if prediction.truth is not None:
            continue
        if run.kind == Run.Kind.MODEL and prediction.scores is None:
            left_out["too_long"] += 1
        elif item.verdict.label is None:
            left_out["undecided"] += 1
        else:
            left_out["unsayable"] += 1
    return left_out


def _measured(outcomes: list[Outcome], task: Task) -> Metrics:
    return {name: figure.as_json() for name, figure in measure(outcomes, labels=len(task.labels)).items()}


def _correlation(everything: list[_Scored], task: Task) -> EstimateJson:
    rows = [
        (scored.group(task), scored.item.score, scored.prediction.score)
        for scored in everything
        if scored.item.score is not None and scored.prediction.score is not None
    ]
    return spearman(rows).as_json()


def _annotator_agreement(everything: list[_Scored], task: Task) -> AnnotatorAgreement:
    groups = Counter(scored.item.group for scored in everything)
    agreement = summarise(groups, task=task).agreement
    return {"observed": agreement["observed"].as_json(), "fleiss_kappa": agreement["fleiss_kappa"].as_json()}


def _broken_down(judged: list[_Scored], task: Task, part_of: Callable[[_Scored], str]) -> Breakdown:
    parts = defaultdict(list)
    for scored in judged:
        parts[part_of(scored)].append(scored.outcome(task))
    largest = sorted(parts, key=lambda name: -len(parts[name]))[:_SOURCES_SHOWN]
    return [(name, _measured(parts[name], task)) for name in sorted(largest)]


def _by_rule(run: Run, judged: list[_Scored], rule: str) -> Metrics:
    """What the metrics would be if this rule had picked the answers."""
    task = run.release.project.task.judged
    prompt = prompt_of(run)
    choices = [prompt.choices[label_name] for label_name in task.label_names]
    outcomes = []
    for scored in judged:
        prediction = scored.prediction
        answer = choose(rule, scores=prediction.scores or [], tokens=prediction.tokens or [], choices=choices)
        outcomes.append(scored.outcome(task)._replace(answer=answer))
    return _measured(outcomes, task)
