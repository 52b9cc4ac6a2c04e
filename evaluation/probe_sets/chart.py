"""Accuracy by layer, as SVG. Each line has its own mark or dashes as well as its colour."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adjudicate.dashboard.charts import LABEL_COLOURS
from tercet.base.svg import WIDTH, caption, drawing, shortened

# The edges of the plot. The legend lies below it.
_LEFT = 42
_RIGHT = WIDTH - 8
_TOP = 10
_BOTTOM = 200
_MOST_LAYER_TICKS = 12
_COLOURS = (LABEL_COLOURS[1], LABEL_COLOURS[2], LABEL_COLOURS[0], *LABEL_COLOURS[3:])
# A circle, a square, a triangle and a diamond, each drawn around the current point of a path.
_MARKS = ("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z", "m0-4 4 7h-8z", "m0-4 4 4-4 4-4-4z")
_LEVEL_STYLES = (
    'stroke-dasharray="1 3"',
    'stroke-dasharray="8 4"',
    'stroke-dasharray="8 3 2 3"',
    'stroke-width="2.5"',
)


class Curve(NamedTuple):
    model: str
    trained: Sequence[float]  # by layer, from the embeddings on
    random: Sequence[float]


class Level(NamedTuple):
    """A figure that has no layer, and so is a level line."""

    name: str
    accuracy: float | None


class _Key(NamedTuple):
    """How a line is drawn, and its name in the legend."""

    name: str
    style: str
    mark: str = ""
    mark_colour: str = ""


class _Axes(NamedTuple):
    deepest: int  # the last layer
    low: int  # the lowest and the highest accuracy shown, in tenths
    high: int

    def x(self, layer: int) -> float:
        return _LEFT + 6 + (_RIGHT - _LEFT - 12) * layer / self.deepest

    def y(self, accuracy: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (10 * accuracy - self.low) / (self.high - self.low)

    def points(self, accuracies: Sequence[float]) -> list[str]:
        return [f"{self.x(layer):.1f},{self.y(accuracy):.1f}" for layer, accuracy in enumerate(accuracies)]

    def level_line(self, accuracy: float, style: str) -> str:
        return f'<path d="M{_LEFT} {self.y(accuracy):.1f}H{_RIGHT}" {style}/>'


def layer_chart(title: str, curves: Sequence[Curve], levels: Sequence[Level]) -> str:
    """`levels` are three baselines, and then people."""
    axes = _axes_for(curves, levels)
    shapes = list(_frame(title, axes))
    keys = []
    for index, curve in enumerate(curves):
        trained, random = _keys_of(curve, index)
        shapes += _line(axes.points(curve.random), random)
        shapes += _line(axes.points(curve.trained), trained)
        keys += [trained, random]
    for level, dashes in zip(levels, _LEVEL_STYLES, strict=False):
        if level.accuracy is not None:
            style = f'stroke="currentColor" {dashes}'
            shapes.append(axes.level_line(level.accuracy, style))
            keys.append(_Key(level.name, style))
    shapes += _legend(keys)
    legend_rows = math.ceil(len(keys) / 2)
    return drawing(title, _BOTTOM + 48 + 20 * legend_rows, shapes)


def _axes_for(curves: Sequence[Curve], levels: Sequence[Level]) -> _Axes:
    accuracies = [level.accuracy for level in levels if level.accuracy is not None]
    deepest = 1
    for curve in curves:
        accuracies += [*curve.trained, *curve.random]
        deepest = max(deepest, len(curve.trained) - 1)
    # A little room below the lowest line keeps it off the axis.
    low = math.floor(10 * min(accuracies) - 0.05)
    low = max(0, min(low, 9))
    high = math.ceil(10 * max(accuracies))
    high = max(low + 1, min(high, 10))
    return _Axes(deepest, low, high)


def _frame(title: str, axes: _Axes) -> Iterator[str]:
    yield caption((_LEFT + _RIGHT) / 2, _BOTTOM + 34, f"{title} (0 is the embeddings)", "middle")
    step = math.ceil(axes.deepest / _MOST_LAYER_TICKS)
    for layer in range(0, axes.deepest + 1, step):
        yield caption(axes.x(layer), _BOTTOM + 17, str(layer), "middle")
    for tenth in range(axes.low, axes.high + 1):
        yield axes.level_line(tenth / 10, 'stroke="currentColor" opacity=".12"')
        yield caption(_LEFT - 5, axes.y(tenth / 10) + 4, f"{10 * tenth}%", "end")


def _keys_of(curve: Curve, index: int) -> tuple[_Key, _Key]:
    """Those of the trained model and of its random twin."""
    colour = _COLOURS[index % len(_COLOURS)]
    mark = _MARKS[index % len(_MARKS)]
    name = curve.model.rpartition("/")[2]
    trained = _Key(name, f'stroke="{colour}" stroke-width="2"', mark, colour)
    random = _Key("with random weights", f'stroke="{colour}" stroke-dasharray="3 3"')
    return trained, random


def _line(points: list[str], key: _Key) -> Iterator[str]:
    yield f'<polyline points="{" ".join(points)}" fill="none" {key.style}/>'
    if key.mark:
        marks = "".join(f"M{point}{key.mark}" for point in points)
        yield f'<path d="{marks}" fill="{key.mark_colour}"/>'


def _legend(keys: list[_Key]) -> Iterator[str]:
    for index, key in enumerate(keys):
        row, column = divmod(index, 2)
        left = 4 + 226 * column
        top = _BOTTOM + 56 + 20 * row
        yield f'<path d="M{left} {top}h28" {key.style}/>'
        yield caption(left + 34, top + 4, shortened(key.name, 26))
        if key.mark:
            yield f'<path d="M{left + 14} {top}{key.mark}" fill="{key.mark_colour}"/>'
