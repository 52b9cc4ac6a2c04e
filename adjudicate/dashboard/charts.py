"""The dashboard's charts, as SVG."""

from collections.abc import Sequence
from datetime import date, timedelta
from html import escape
from itertools import accumulate, pairwise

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
    start = days[0] - timedelta(days=1)
    if finish:
        end = finish
    elif missing:
        end = today
    else:
        end = days[-1]
    span = max((end - start).days, 1)
    totals = list(accumulate((votes_by_day[day] for day in days), initial=before))
    goal = totals[-1] + missing

    def point(day: date, votes: int) -> str:
        left = 62 + 348 * (day - start).days / span
        top = 160 - 145 * votes / goal
        return f"{left:.1f},{top:.1f}"

    done = []
    for day, (was, now) in zip(days, pairwise(totals), strict=True):
        done.append(point(day - timedelta(days=1), was))
        done.append(point(day, now))
    last = point(min(today, end), totals[-1])
    parts = [f'<polyline points="{" ".join(done)} {last}" fill="none" stroke="{_LINE}" stroke-width="2.5"/>']
    if finish:
        parts.append(
            f'<polyline points="{last} {point(finish, goal)}" stroke="{_LINE}" stroke-dasharray="4 4"/>'
        )
    for votes, top in ((0, 160), (goal, 15)):
        parts.append(f'<path d="M62 {top}H410" stroke="currentColor" opacity=".25"/>')
        parts.append(caption(56, top + 4, f"{votes:,}", "end"))
    parts.append(caption(62, 178, f"{start:%d %b %Y}"))
    parts.append(caption(410, 178, f"{end:%d %b %Y}", "end"))
    return drawing("Votes over time", 186, parts)


def stacked_chart(
    title: str, names: Sequence[str], colours: Sequence[str], rows: Sequence[tuple[str, Sequence[int]]]
) -> str:
    parts, top = _legend(names, colours)
    for source, counts in rows:
        top += 26
        left = 120.0
        parts.append(caption(112, top + 14, shortened(source, 15), "end"))
        for name, colour, count in zip(names, colours, counts, strict=True):
            if count:
                size = 300 * count / sum(counts)
                width = max(size - 1, 0.5)
                shape = f'x="{left:.1f}" y="{top}" width="{width:.1f}" height="19" fill="{colour}"'
                parts.append(f"<rect {shape}><title>{escape(shortened(name, 80))}: {count:,}</title></rect>")
                left += size
    return drawing(title, top + 22, parts)


def _legend(names: Sequence[str], colours: Sequence[str]) -> tuple[list[str], int]:
    """Its shapes, and the top of its last line."""
    parts = []
    left = 0
    top = 0
    for name, colour in zip(names, colours, strict=True):
        text = shortened(name, 24)
        width = 30 + 8 * len(text)
        if left + width > WIDTH:
            left = 0
            top += 20
        parts.append(f'<rect x="{left}" y="{top + 2}" width="12" height="12" rx="3" fill="{colour}"/>')
        parts.append(caption(left + 17, top + 13, text))
        left += width
    return parts, top


def heat_map(title: str, names: Sequence[str], cells: dict[tuple[int, int], tuple[float, str]]) -> str:
    """The lower triangle. Each cell has a strength from 0 to 1 and a text. Columns go by their row's number."""
    columns = max(len(names) - 1, 1)
    width = min(290 / columns, 72)
    height = 30
    parts = []
    for row, name in enumerate(names):
        top = row * height
        parts.append(caption(124, top + 20, f"{shortened(name, 13)} ({row + 1})", "end"))
        for column in range(row):
            strength, text = cells.get((row, column), (0, "–"))
            left = 130 + column * width
            opacity = 0.06 + 0.54 * min(max(strength, 0), 1)
            shape = f'x="{left:.1f}" y="{top}" width="{width - 2:.1f}" height="{height - 2}" rx="3"'
            parts.append(f'<rect {shape} fill="{_LINE}" opacity="{opacity:.2f}"/>')
            parts.append(caption(left + width / 2 - 1, top + 19, text, "middle"))
        if row < len(names) - 1:
            parts.append(caption(130 + (row + 0.5) * width, top + 20, f"({row + 1})", "middle"))
    return drawing(title, len(names) * height, parts)
