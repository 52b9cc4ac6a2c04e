"""The dashboard's charts, as SVG."""

from collections.abc import Sequence
from datetime import date, timedelta
from html import escape
from itertools import accumulate

from tercet.base.svg import WIDTH, caption, drawing, shortened

# The same as the label classes in base.css.
LABEL_COLOURS = (
    "#009e73",
    "#3b8fd0",
    "#d55e00",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#b8ad1d",
    "#7a68c9",
    "#8c613c",
    "#777",
)
UNDECIDED_COLOUR = "#85818f"
_LINE = "#3b8fd0"


def progress_chart(
    votes_by_day: dict[date, int], *, before: int, missing: int, today: date, finish: date | None
) -> str:
    """Votes so far, starting from the `before` that were imported, and a dashed line to the finish."""
    days = sorted(votes_by_day)
    start, end = days[0] - timedelta(days=1), finish or (today if missing else days[-1])
    totals = list(accumulate((votes_by_day[day] for day in days), initial=before))
    goal = totals[-1] + missing

    def point(day: date, votes: int) -> str:
        return (
            f"{62 + 348 * (day - start).days / max((end - start).days, 1):.1f},{160 - 145 * votes / goal:.1f}"
        )

    done = [
        point(day - timedelta(days=1), was) + " " + point(day, now)
        for day, was, now in zip(days, totals, totals[1:], strict=False)
    ]
    last = point(min(today, end), totals[-1])
    parts = [f'<polyline points="{" ".join(done)} {last}" fill="none" stroke="{_LINE}" stroke-width="2.5"/>']
    if finish:
        parts.append(
            f'<polyline points="{last} {point(finish, goal)}" stroke="{_LINE}" stroke-dasharray="4 4"/>'
        )
    for votes, y in ((0, 160), (goal, 15)):
        parts += [
            f'<path d="M62 {y}H410" stroke="currentColor" opacity=".25"/>',
            caption(56, y + 4, f"{votes:,}", "end"),
        ]
    parts += [caption(62, 178, f"{start:%d %b %Y}"), caption(410, 178, f"{end:%d %b %Y}", "end")]
    return drawing("Votes over time", 186, parts)


def stacked_chart(
    title: str, names: Sequence[str], colours: Sequence[str], rows: Sequence[tuple[str, Sequence[int]]]
) -> str:
    parts, x, y = [], 0, 0
    for name, colour in zip(names, colours, strict=True):
        width = 30 + 8 * len(name := shortened(name, 24))
        x, y = (0, y + 20) if x + width > WIDTH else (x, y)
        parts += [
            f'<rect x="{x}" y="{y + 2}" width="12" height="12" rx="3" fill="{colour}"/>',
            caption(x + 17, y + 13, name),
        ]
        x += width
    for source, counts in rows:
        y, left = y + 26, 120.0
        parts.append(caption(112, y + 14, shortened(source, 15), "end"))
        for name, colour, count in zip(names, colours, counts, strict=True):
            if count:
                size = 300 * count / sum(counts)
                shape = f'x="{left:.1f}" y="{y}" width="{max(size - 1, 0.5):.1f}" height="19" fill="{colour}"'
                parts.append(f"<rect {shape}><title>{escape(shortened(name, 80))}: {count:,}</title></rect>")
                left += size
    return drawing(title, y + 22, parts)


def heat_map(title: str, names: Sequence[str], cells: dict[tuple[int, int], tuple[float, str]]) -> str:
    """The lower triangle. Each cell has a strength from 0 to 1 and a text. Columns go by their row's number."""
    width, height = min(290 / max(len(names) - 1, 1), 72), 30
    parts = []
    for row, name in enumerate(names):
        parts.append(caption(124, row * height + 20, f"{shortened(name, 13)} ({row + 1})", "end"))
        for column in range(row):
            strength, text = cells.get((row, column), (0, "–"))
            x, opacity = 130 + column * width, 0.06 + 0.54 * min(max(strength, 0), 1)
            shape = f'x="{x:.1f}" y="{row * height}" width="{width - 2:.1f}" height="{height - 2}" rx="3"'
            parts += [
                f'<rect {shape} fill="{_LINE}" opacity="{opacity:.2f}"/>',
                caption(x + width / 2 - 1, row * height + 19, text, "middle"),
            ]
        if row < len(names) - 1:
            parts.append(caption(130 + (row + 0.5) * width, row * height + 20, f"({row + 1})", "middle"))
    return drawing(title, len(names) * height, parts)
