"""A release's finished runs, best first, and the same as a table for a paper or a dataset card."""

import io
from typing import Any

from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import Sheet
from adjudicate.models import Release
from adjudicate.splits import in_usual_order
from evaluation.models import Run
from tercet.markup import latex_table, markdown_table
from tercet.text import quote

DOWNLOADS = {"csv": "text/csv", "md": "text/markdown", "tex": "application/x-tex"}


def ranked_runs(release: Release) -> dict[str, list[Run]]:
    """By split, test first. A run on part of a split stands below those on all of it."""
    runs = list(Run.of(release.project).filter(release=release, results__isnull=False))
    runs.sort(key=lambda run: (bool(run.limit), -_value(run, "accuracy"), -_value(run, "spearman"), run.pk))
    splits = reversed(in_usual_order({run.split for run in runs}))
    return {split: [run for run in runs if run.split == split] for split in splits}


def setup_of(run: Run) -> str:
    """What sets a run apart from another of the same model."""
    settings, parts = run.settings, []
    if run.is_prompted:
        shots = f"{settings['shots']}-shot" + (f" ({settings['sampler']})" if settings["shots"] else "")
        parts += [shots, settings["rule"], *["chat"] * settings["chat"]]
    elif run.kind == Run.Kind.MODEL:
        parts += ["classifier", *(f"{name} as {label}" for name, label in settings["label_map"].items())]
    elif run.kind == Run.Kind.PREDICTIONS:
        parts += [f"uploaded, from the column {' and '.join(map(quote, run.details['columns']))}"]
    else:
        parts += [f"counted in {run.details['counted_in']}"]
    return ", ".join([*parts, *([f"first {run.limit:,} only"] if run.limit else [])])


def result_rows(release: Release) -> list[dict[str, Any]]:
    graded = release.project.task.outcomes
    return [
        {
            **_identity(run),
            "Accuracy % (95% interval)": percent(_metrics(run)["accuracy"]),
            "Macro-F1 % (95% interval)": percent(_metrics(run)["macro_f1"]),
            **({"Spearman × 100 (95% interval)": percent(_metrics(run).get("spearman"))} if graded else {}),
            "Notes": " ".join([*_weights(run), *(run.results or {})["warnings"]]),
        }
        for runs in ranked_runs(release).values()
        for run in runs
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


def _identity(run: Run) -> dict[str, Any]:
    prompt = run.settings["prompt"] if run.is_prompted else ""
    items = max(figure["n"] for figure in _metrics(run).values())
    return {"Model": run.name, "Split": run.split, "Prompt": prompt, "Setup": setup_of(run), "Items": items}


def _csv(release: Release) -> bytes:
    rows = [
        {
            "Release": str(release),
            **_identity(run),
            **{
                name + suffix: _metrics(run).get(name, {}).get(part)
                for name in ("accuracy", "macro_f1", *["spearman"] * bool(release.project.task.outcomes))
                for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high"))
            },
            **{name: run.details.get(name, "") for name in ("revision", "dtype", "device")},
            "Notes": " ".join((run.results or {})["warnings"]),
        }
        for runs in ranked_runs(release).values()
        for run in runs
    ]
    file = io.BytesIO()
    write_csv(file, Sheet(dict.fromkeys(rows[0] if rows else (), str), rows, {}))
    return file.getvalue()
