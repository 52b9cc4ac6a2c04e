"""The dashboard's charts, each with the table that says the same."""

from collections import Counter
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from adjudicate.dashboard import charts
from adjudicate.statistics.pace import expected_finish
from adjudicate.summary import Summary
from annotate.tasks import UNDECIDED

_SOURCES = 12
_PEOPLE = 8
_ROWS = 100


class Panel(NamedTuple):
    drawing: str
    caption: str
    headings: list[str]
    rows: list[list[Any]]

    @property
    def svg(self) -> SafeString:
        return mark_safe(self.drawing)  # `charts` escapes every text


def panels(summary: Summary, analysis: dict[str, Any]) -> dict[str, Panel]:
    drawn = {
        "sources": _sources(summary) if summary.finished else None,
        "progress": _progress(summary, analysis) if analysis.get("votes_by_day") else None,
        "confusions": _confusions(summary, analysis)
        if any(map(any, analysis.get("confusions", ())))
        else None,
        "pairs": _pairs(analysis) if analysis.get("pairs") else None,
    }
    return {name: panel for name, panel in drawn.items() if panel}


def _progress(summary: Summary, analysis: dict[str, Any]) -> Panel:
    by_day = {date.fromisoformat(day): votes for day, votes in sorted(analysis["votes_by_day"].items())}
    today, missing = timezone.now().date(), summary.votes_missing
    finish = expected_finish(by_day, missing=missing, today=today)
    imported = max(summary.votes - sum(by_day.values()), 0)
    if finish:
        caption = f"At the pace of the last week, the votes will be in on {finish.day} {finish:%B %Y}."
    else:
        caption = (
            "Nobody has voted for a week, so no finish can be foreseen." if missing else "Every vote is in."
        )
    totals = (imported + total for total in accumulate(by_day.values()))
    rows = [
        [day.isoformat(), votes, total] for (day, votes), total in zip(by_day.items(), totals, strict=True)
    ]
    drawing = charts.progress_chart(by_day, before=imported, missing=missing, today=today, finish=finish)
    return Panel(drawing, caption, ["Day (UTC)", "Votes", "In all"], rows[-_ROWS:])


def _sources(summary: Summary) -> Panel:
    labels = summary.task.judged.labels
    names, headings = (
        [*(label.name for label in labels), UNDECIDED],
        [*(label.heading for label in labels), UNDECIDED],
    )
    ranked = sorted(summary.sources.items(), key=lambda pair: -pair[1].total())
    parts = [(source or "No source", counts) for source, counts in ranked[:_SOURCES]]
    if rest := ranked[_SOURCES:]:
        parts.append((f"{len(rest):,} more", sum((counts for _, counts in rest), Counter())))
    parts = [*parts, ("All", summary.outcomes)] if len(parts) > 1 else [("All", summary.outcomes)]
    rows = [(source, [counts[name] for name in names]) for source, counts in parts]
    colours = [*charts.LABEL_COLOURS[: len(labels)], charts.UNDECIDED_COLOUR]
    drawing = charts.stacked_chart("Labels by source", headings, colours, rows)
    caption = (
        ", ".join(f"{heading} {count:,}" for heading, count in zip(headings, rows[-1][1], strict=True)) + "."
    )
    return Panel(drawing, caption, ["Source", *headings], [[source, *counts] for source, counts in rows])


def _confusions(summary: Summary, analysis: dict[str, Any]) -> Panel:
    names, table = [label.heading for label in summary.task.rated_labels], analysis["confusions"]
    clashes = {(row, column): table[row][column] for row in range(len(names)) for column in range(row)}
    (row, column), most = max(clashes.items(), key=lambda pair: pair[1])
    caption = (
        f"{names[column]} against {names[row]} makes {most / sum(clashes.values()):.0%} of the pairs of votes "
        "that disagree. An example of the difference in the manual may help."
        if most
        else "No two votes disagree."
    )
    cells = {cell: (count / max(most, 1), f"{count:,}") for cell, count in clashes.items()}
    rows = [[name, *counts] for name, counts in zip(names, table, strict=True)]
    return Panel(
        charts.heat_map("Labels that are confused", names, cells), caption, ["Pairs of votes", *names], rows
    )


def _pairs(analysis: dict[str, Any]) -> Panel:
    name = {person["id"]: person["name"] for person in analysis["people"]}
    shared: Counter[int] = Counter()
    for pair in analysis["pairs"]:
        shared.update(dict.fromkeys(pair["people"], pair["n"]))
    place = {pk: number for number, (pk, _) in enumerate(shared.most_common(_PEOPLE))}
    cells, rows = {}, []
    for pair in analysis["pairs"]:
        first, second = pair["people"]
        value = "undefined" if pair["value"] is None else f"{pair['value']:.2f}"
        interval = pair.get("reason") or f"{pair['low']:.2f} to {pair['high']:.2f}"
        rows.append([f"{name[first]} and {name[second]}", value, interval, pair["n"]])
        if first in place and second in place and pair["value"] is not None:
            cells[max(place[first], place[second]), min(place[first], place[second])] = (pair["value"], value)
    caption = "Cohen's kappa between each two people, on the items that they share."
    if len(shared) > _PEOPLE:
        caption += f" The chart has the {_PEOPLE} who share most."
    drawing = charts.heat_map("Agreement between people", [name[pk] for pk in place], cells)
    return Panel(drawing, caption, ["People", "Kappa", "95% interval", "Items"], rows[:_ROWS])
