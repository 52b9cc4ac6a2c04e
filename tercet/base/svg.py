"""Parts of a chart. Text takes the colour around it, so one drawing serves a light page, a dark one and a file."""

from html import escape

WIDTH = 420


def shortened(text: str, length: int) -> str:
    text = "".join(
        character if character.isprintable() else " " for character in text
    )  # XML allows no others
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-(length - 1) // 2 + 1 :]}"


def caption(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="currentColor">{escape(text)}</text>'


def drawing(title: str, height: int, parts: list[str]) -> str:
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}"'
    frame += ' font-family="sans-serif" font-size="13"'
    return f'<svg {frame} class="chart" role="img"><title>{escape(title)}</title>{"".join(parts)}</svg>'
