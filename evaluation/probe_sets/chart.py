"""Accuracy by layer, as SVG. Each line has its own mark or dashes as well as its colour."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from adjudicate.dashboard.charts import LABEL_COLOURS
from tercet.base.svg import WIDTH, caption, drawing, shortened

_LEFT, _RIGHT, _TOP, _BOTTOM = 42, WIDTH - 8, 10, 200
_COLOURS = (LABEL_COLOURS[1], LABEL_COLOURS[2], LABEL_COLOURS[0], *LABEL_COLOURS[3:])
_MARKS = ("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z", "m0-4 4 7h-8z", "m0-4 4 4-4 4-4-4z")
_LEVELS = (
    'stroke-dasharray="1 3"',
    'stroke-dasharray="8 4"',
    'stroke-dasharray="8 3 2 3"',
    'stroke-width="2.5"',
)


class Curve(NamedTuple):
    model: str
    trained: Sequence[float]  # by layer, from the embeddings on
    random: Sequence[float]


def layer_chart(title: str, curves: Sequence[Curve], levels: Sequence[tuple[str, float | None]]) -> str:
    """`levels` are the figures that have no layer: three baselines, and then people."""
    values = [value for curve in curves for value in (*curve.trained, *curve.random)]
    values += [value for _, value in levels if value is not None]
    low = min(math.floor(10 * min(values) - 0.05), 9) if min(values) > 0.005 else 0
    high = min(max(math.ceil(10 * max(values)), low + 1), 10)
    deepest = max([len(curve.trained) - 1 for curve in curves] + [1])

    def x(layer: int) -> float:
        return _LEFT + 6 + (_RIGHT - _LEFT - 12) * layer / deepest

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (10 * value - low) / (high - low)

    parts = [caption((_LEFT + _RIGHT) / 2, _BOTTOM + 34, f"{title} (0 is the embeddings)", "middle")]
    parts += [
        caption(x(n), _BOTTOM + 17, str(n), "middle") for n in range(0, deepest + 1, math.ceil(deepest / 12))
    ]
    for tenth in range(low, high + 1):
        parts += [
            f'<path d="M{_LEFT} {y(tenth / 10):.1f}H{_RIGHT}" stroke="currentColor" opacity=".12"/>',
            caption(_LEFT - 5, y(tenth / 10) + 4, f"{10 * tenth}%", "end"),
        ]
    keys: list[tuple[str, str, str]] = []
    for place, curve in enumerate(curves):
        colour, mark = _COLOURS[place % len(_COLOURS)], _MARKS[place % len(_MARKS)]
        solid, faint = f'stroke="{colour}" stroke-width="2"', f'stroke="{colour}" stroke-dasharray="3 3"'
        for style, accuracies in ((faint, curve.random), (solid, curve.trained)):
            points = [f"{x(layer):.1f},{y(value):.1f}" for layer, value in enumerate(accuracies)]
            parts.append(f'<polyline points="{" ".join(points)}" fill="none" {style}/>')
        parts.append(f'<path d="{"".join(f"M{point}{mark}" for point in points)}" fill="{colour}"/>')
        keys += [
            (curve.model.rpartition("/")[2], solid, f'{mark}" fill="{colour}'),
            ("with random weights", faint, ""),
        ]
    for (name, value), dashes in zip(levels, _LEVELS, strict=False):
        if value is not None:
            parts.append(f'<path d="M{_LEFT} {y(value):.1f}H{_RIGHT}" stroke="currentColor" {dashes}/>')
            keys.append((name, f'stroke="currentColor" {dashes}', ""))
    for place, (name, style, mark) in enumerate(keys):
        left, top = 4 + 226 * (place % 2), _BOTTOM + 56 + 20 * (place // 2)
        parts += [f'<path d="M{left} {top}h28" {style}/>', caption(left + 34, top + 4, shortened(name, 26))]
        parts += [f'<path d="M{left + 14} {top}{mark}"/>'] if mark else []
    return drawing(title, _BOTTOM + 48 + 20 * math.ceil(len(keys) / 2), parts)
