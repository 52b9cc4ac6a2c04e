"""A release's finished runs, best first, and the same as a table for a paper or a dataset card."""

import io
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Func, JSONField

from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import Sheet
from adjudicate.models import Release
from adjudicate.splits import in_usual_order
from annotate.tasks import Prompt
from evaluation.models import Run
from evaluation.prompts.storing import project_prompts
from evaluation.runs.setups import distinct_setups, prompt_of, prompt_version
from tercet.base.markup import latex_table, markdown_table

DOWNLOADS = {"csv": "text/csv", "md": "text/markdown", "tex": "application/x-tex"}


class Standing(NamedTuple):
    run: Run
    setup: str  # which no other run of the same name, split and prompt has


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
    finished.sort(
        key=lambda run: (bool(run.limit), -_value(run, "accuracy"), -_value(run, "spearman"), run.pk)
    )
    setups = distinct_setups(finished)
    splits = reversed(in_usual_order({run.split for run in finished}))
    return {
        split: [Standing(run, setups[run.pk]) for run in finished if run.split == split] for split in splits
    }


def standings(release: Release) -> list[Standing]:
    return [standing for in_split in ranked(runs_on(release)).values() for standing in in_split]


def earlier_prompts(release: Release) -> dict[str, Prompt]:
    """Those that runs used and that have been edited since, by the names that the table gives them."""
    current = project_prompts(release.project)
    used = {
        _prompt_name(run, current): prompt_of(run)
        for run in runs_on(release)
        if run.results and run.is_prompted
    }
    return {name: prompt for name, prompt in used.items() if name not in current}


def result_rows(release: Release) -> list[dict[str, Any]]:
    graded = release.project.task.outcomes
    prompts = project_prompts(release.project)
    return [
        {
            **_identity(run, setup, prompts),
            "Accuracy % (95% interval)": percent(_metrics(run)["accuracy"]),
            "Macro-F1 % (95% interval)": percent(_metrics(run)["macro_f1"]),
            **({"Spearman × 100 (95% interval)": percent(_metrics(run).get("spearman"))} if graded else {}),
            "Notes": " ".join([*_weights(run), *(run.results or {})["warnings"]]),
        }
        for run, setup in standings(release)
    ]


def download(release: Release, ending: str) -> bytes:
    if ending == "csv":
        return _csv(release)
    rows = result_rows(release)
    headings = [heading for heading in (rows[0] if rows else ()) if heading != "Notes" or ending == "md"]
    table = (markdown_table if ending == "md" else latex_table)(
        headings, [[r[h] for h in headings] for r in rows]
    )
    origin = f"Release {release}, SHA-256 {release.checksum}"
    return (f"{table}\n\n{origin}\n" if ending == "md" else f"% {origin}\n{table}\n").encode()


def percent(figure: dict[str, Any] | None) -> str:
    if not figure or figure["value"] is None:
        return "undefined"
    interval = "" if figure["low"] is None else f" ({100 * figure['low']:.1f}–{100 * figure['high']:.1f})"
    return f"{100 * figure['value']:.1f}{interval}"


def _metrics(run: Run) -> dict[str, Any]:
    return dict((run.results or {})["metrics"])


def _value(run: Run, metric: str) -> float:
    value = _metrics(run).get(metric, {}).get("value")
    return -2 if value is None else float(value)


def _weights(run: Run) -> list[str]:
    return (
        [f"Revision {run.details['revision'][:12]}, {run.details['dtype']}."]
        if "revision" in run.details
        else []
    )


def _prompt_name(run: Run, current: dict[str, Prompt]) -> str:
    """A bare name always means the prompt as it is now."""
    name: str = run.settings["prompt"]
    version = prompt_version(prompt_of(run))
    if name in current and prompt_version(current[name]) == version:
        return name
    return f"{name} (version {version})"


def _identity(run: Run, setup: str, prompts: dict[str, Prompt]) -> dict[str, Any]:
    prompt = _prompt_name(run, prompts) if run.is_prompted else ""
    items = max(figure["n"] for figure in _metrics(run).values())
    return {"Model": run.name, "Split": run.split, "Prompt": prompt, "Setup": setup, "Items": items}


def _csv(release: Release) -> bytes:
    prompts = project_prompts(release.project)
    rows = [
        {
            "Release": str(release),
            **_identity(run, setup, prompts),
            **{
                name + suffix: _metrics(run).get(name, {}).get(part)
                for name in ("accuracy", "macro_f1", *["spearman"] * bool(release.project.task.outcomes))
                for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high"))
            },
            **{name: run.details.get(name, "") for name in ("revision", "dtype", "device")},
            "Notes": " ".join((run.results or {})["warnings"]),
        }
        for run, setup in standings(release)
    ]
    file = io.BytesIO()
    write_csv(file, Sheet(dict.fromkeys(rows[0] if rows else (), str), rows, {}))
    return file.getvalue()
