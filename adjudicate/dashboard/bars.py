"""Stacked bars, which templates draw as SVG."""

from collections.abc import Sequence
from typing import NamedTuple


class Segment(NamedTuple):
    name: str
    style: str
    size: int
    left: str
    width: str


def stacked(parts: Sequence[tuple[str, str, int]]) -> list[Segment]:
    """Each part is a name, a style and a count."""
    total = sum(size for *_, size in parts) or 1
    segments = []
    before = 0
    for name, style, size in parts:
        segments.append(Segment(name, style, size, f"{before / total:.3%}", f"{size / total:.3%}"))
        before += size
    return segments
