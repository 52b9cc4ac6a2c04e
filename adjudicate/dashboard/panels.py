"""The dashboard's charts, each with the table that says the same."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from adjudicate.dashboard import charts
from adjudicate.dashboard.analysis import Analysis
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
    rows: list[list[str | int]]

    @property
    def svg(self) -> SafeString:
        return mark_safe(self.drawing)  # `charts` escapes every text


def panels(summary: Summary, analysis: Analysis | None) -> dict[str, Panel]:
    """Those that have something to show, by name."""
    drawn = {}
    if summary.finished:
        drawn["sources"] = _sources(summary)
    if not analysis:
        return drawn
    if analysis["votes_by_day"]:
        drawn["progress"] = _progress(summary, analysis)
    if any(any(row) for row in analysis["confusions"]):
        drawn["confusions"] = _confusions(summary, analysis)
    if analysis["pairs"]:
        drawn["pairs"] = _pairs(analysis)
    return drawn


def _progress(summary: Summary, analysis: Analysis) -> Panel:
    by_day = {date.fromisoformat(day): votes for day, votes in sorted(analysis["votes_by_day"].items())}
    today = timezone.now().date()
    missing = summary.votes_missing
    finish = expected_finish(by_day, missing=missing, today=today)
    imported = max(summary.votes - sum(by_day.values()), 0)
    if finish:
        caption = f"At the pace of the last week, the votes will be in on {finish.day} {finish:%B %Y}."
    elif missing:
        caption = "Nobody has voted for a week, so no finish can be foreseen."
    else:
        caption = "Every vote is in."
    rows: list[list[str | int]] = []
    total = imported
    for day, votes in by_day.items():
        total += votes
        rows.append([day.isoformat(), votes, total])
    drawing = charts.progress_chart(by_day, before=imported, missing=missing, today=today, finish=finish)
    return Panel(drawing, caption, ["Day (UTC)", "Votes", "In all"], rows[-_ROWS:])


def _sources(summary: Summary) -> Panel:
    labels = summary.task.judged.labels
    label_names = [*summary.task.judged.label_names, UNDECIDED]
    headings = [*(label.heading for label in labels), UNDECIDED]
    rows = []
    for source, counts in _largest_sources(summary):
        rows.append((source, [counts[name] for name in label_names]))
    totals = [summary.outcomes[name] for name in label_names]
    rows.append(("All", totals))
    colours = [*charts.LABEL_COLOURS[: len(labels)], charts.UNDECIDED_COLOUR]
    drawing = charts.stacked_chart("Labels by source", headings, colours, rows)
    told = ", ".join(f"{heading} {total:,}" for heading, total in zip(headings, totals, strict=True))
    return Panel(drawing, f"{told}.", ["Source", *headings], [[source, *counts] for source, counts in rows])


def _largest_sources(summary: Summary) -> list[tuple[str, Counter[str]]]:
    """And then the rest together. A lone source is left out, as it would repeat the totals."""
    if len(summary.sources) < 2:
        return []
    ranked = sorted(summary.sources.items(), key=lambda pair: -pair[1].total())
    largest = [(source or "No source", counts) for source, counts in ranked[:_SOURCES]]
    if rest := ranked[_SOURCES:]:
        together: Counter[str] = sum((counts for _, counts in rest), Counter())
        largest.append((f"{len(rest):,} more", together))
    return largest


def _confusions(summary: Summary, analysis: Analysis) -> Panel:
    headings = [label.heading for label in summary.task.rated_labels]
    table = analysis["confusions"]
    clashes = {(row, column): table[row][column] for row in range(len(headings)) for column in range(row)}
    row, column = max(clashes, key=lambda cell: clashes[cell])
    most = clashes[row, column]
    if most:
        share = most / sum(clashes.values())
        caption = (
            f"{headings[column]} against {headings[row]} makes {share:.0%} of the pairs of votes "
            "that disagree. An example of the difference in the manual may help."
        )
    else:
        caption = "No two votes disagree."
    cells = {cell: (count / max(most, 1), f"{count:,}") for cell, count in clashes.items()}
    drawing = charts.heat_map("Labels that are confused", headings, cells)
    rows: list[list[str | int]] = [
        [heading, *counts] for heading, counts in zip(headings, table, strict=True)
    ]
    return Panel(drawing, caption, ["Pairs of votes", *headings], rows)


def _pairs(analysis: Analysis) -> Panel:
    name_of = {person["id"]: person["name"] for person in analysis["people"]}
    shared: Counter[int] = Counter()
    for pair in analysis["pairs"]:
        for pk in pair["people"]:
            shared[pk] += pair["n"]
    charted = [pk for pk, _ in shared.most_common(_PEOPLE)]
    cells = {}
    rows: list[list[str | int]] = []
    for pair in analysis["pairs"]:
        first, second = pair["people"]
        value = "undefined" if pair["value"] is None else f"{pair['value']:.2f}"
        interval = pair.get("reason") or f"{pair['low']:.2f} to {pair['high']:.2f}"
        rows.append([f"{name_of[first]} and {name_of[second]}", value, interval, pair["n"]])
        if first in charted and second in charted and pair["value"] is not None:
            column, row = sorted([charted.index(first), charted.index(second)])
            cells[row, column] = (pair["value"], value)
    caption = "Cohen's kappa between each two people, on the items that they share."
    if len(shared) > _PEOPLE:
        caption += f" The chart has the {_PEOPLE} who share most."
    drawing = charts.heat_map("Agreement between people", [name_of[pk] for pk in charted], cells)
    return Panel(drawing, caption, ["People", "Kappa", "95% interval", "Items"], rows[:_ROWS])
