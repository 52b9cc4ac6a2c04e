"""Parts of a chart. Text takes the colour around it, so one drawing serves a light page, a dark one and a file."""

from html import escape

WIDTH = 420


def shortened(text: str, length: int) -> str:
    # XML allows no control characters.
    text = "".join(character if character.isprintable() else " " for character in text)
    if len(text) <= length:
        return text
    head = length // 2
    tail = head - 1  # the ellipsis takes the room of one character
    return f"{text[:head]}…{text[-tail:]}"


def caption(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="currentColor">{escape(text)}</text>'


def drawing(title: str, height: int, parts: list[str]) -> str:
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}"'
    frame += ' font-family="sans-serif" font-size="13"'
    return f'<svg {frame} class="chart" role="img"><title>{escape(title)}</title>{"".join(parts)}</svg>'
