"""A release's finished runs, best first, and the same as a table for a paper or a dataset card."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Func, JSONField

from adjudicate.agreement import EstimateJson
from adjudicate.models import Release
from adjudicate.splits import in_usual_order
from annotate.tasks import Prompt
from evaluation.models import Run
from evaluation.prompts.storing import project_prompts
from evaluation.runs.setups import distinct_setups, prompt_of, prompt_version
from evaluation.runs.stored_form import Results

# A row of the table, by its headings.
TableRow = dict[str, str | int]
_UNDEFINED = -2.0  # ranks below any accuracy or correlation


class Standing(NamedTuple):
    """A finished run on the leaderboard."""

    run: Run
    setup: str  # which no other run of the same name, split and prompt has

    @property
    def results(self) -> Results:
        assert self.run.results
        return self.run.results


class _WithoutIdLists(Func):
    """A run's details, less the lists of ids, each of which can be as long as the split."""

    template = "JSON_REMOVE(%(expressions)s, '$.missing_ids', '$.unknown_ids')"
    output_field = JSONField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "%(expressions)s - 'missing_ids' - 'unknown_ids'"
        return self.as_sql(compiler, connection, template=template, **context)


def runs_on(release: Release) -> list[Run]:
    """Newest first, for showing and not for saving. Decoding JSON is most of the cost, so little is read.

    They share this release object, whose facts grow with its sources.
    """
    rows = release.runs.exclude(job=None).select_related("job").order_by("-pk")
    runs = list(rows.defer("details").annotate(brief=_WithoutIdLists("details")))
    for run in runs:
        run.details = run.brief
    return list(runs)


def ranked(runs: Iterable[Run]) -> dict[str, list[Standing]]:
    """The finished ones by split, test first. A run on part of a split stands below those on all of it."""
    finished = [run for run in runs if run.results]
    finished.sort(key=_rank)
    setups = distinct_setups(finished)
    splits = reversed(in_usual_order({run.split for run in finished}))
    by_split: dict[str, list[Standing]] = {split: [] for split in splits}
    for run in finished:
        by_split[run.split].append(Standing(run, setups[run.pk]))
    return by_split


def standings(release: Release) -> list[Standing]:
    return [standing for in_split in ranked(runs_on(release)).values() for standing in in_split]


def earlier_prompts(release: Release) -> dict[str, Prompt]:
    """Those that runs used and that have been edited since, by the names that the table gives them."""
    current = project_prompts(release.project)
    prompted = [run for run in runs_on(release) if run.results and run.is_prompted]
    used = {_prompt_name(run, current): prompt_of(run) for run in prompted}
    return {name: prompt for name, prompt in used.items() if name not in current}


def result_rows(release: Release) -> list[TableRow]:
    prompts = project_prompts(release.project)
    rows = []
    for standing in standings(release):
        metrics = standing.results["metrics"]
        row = identity_cells(standing, prompts)
        row["Accuracy % (95% interval)"] = percent(metrics["accuracy"])
        row["Macro-F1 % (95% interval)"] = percent(metrics["macro_f1"])
        if release.project.task.outcomes:
            row["Spearman × 100 (95% interval)"] = percent(metrics.get("spearman"))
        row["Notes"] = _notes(standing)
        rows.append(row)
    return rows


def identity_cells(standing: Standing, prompts: dict[str, Prompt]) -> TableRow:
    """The columns that say what was run. `prompts` are the project's."""
    run = standing.run
    return {
        "Model": run.name,
        "Split": run.split,
        "Prompt": _prompt_name(run, prompts) if run.is_prompted else "",
        "Setup": standing.setup,
        "Items": max(figure["n"] for figure in standing.results["metrics"].values()),
    }


def percent(figure: EstimateJson | None) -> str:
    if not figure or figure["value"] is None:
        return "undefined"
    value = f"{100 * figure['value']:.1f}"
    if figure["low"] is None or figure["high"] is None:
        return value
    return f"{value} ({100 * figure['low']:.1f}–{100 * figure['high']:.1f})"


def _rank(run: Run) -> tuple[bool, float, float, int]:
    is_partial = bool(run.limit)
    return is_partial, -_value(run, "accuracy"), -_value(run, "spearman"), run.pk


def _value(run: Run, metric: str) -> float:
    assert run.results
    figure: EstimateJson | None = run.results["metrics"].get(metric)
    if not figure or figure["value"] is None:
        return _UNDEFINED
    return figure["value"]


def _notes(standing: Standing) -> str:
    details = standing.run.details
    notes = []
    if "revision" in details:
        notes.append(f"Revision {details['revision'][:12]}, {details['dtype']}.")
    notes += standing.results["warnings"]
    return " ".join(notes)


def _prompt_name(run: Run, current: dict[str, Prompt]) -> str:
    """A bare name always means the prompt as it is now."""
    name: str = run.settings["prompt"]
    version = prompt_version(prompt_of(run))
    if name in current and prompt_version(current[name]) == version:
        return name
    return f"{name} (version {version})"
