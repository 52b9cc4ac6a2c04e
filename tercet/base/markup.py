"""Tables in Markdown and LaTeX, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_LATEX_ESCAPES = str.maketrans(
    {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
        **{character: f"\\{character}" for character in "&%$#_{}"},
    }
)


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#~$])", r"\\\1", " ".join(text.split()))


def fenced(text: str) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}text\n{text}\n{fence}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    rule = _markdown_row(["---"] * len(headings))
    return "\n".join([_markdown_row(headings), rule, *map(_markdown_row, rows)])


def latex_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    alignment = "l" * len(headings)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        _latex_row(headings),
        r"\hline",
        *map(_latex_row, rows),
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _markdown_row(row: Sequence[object]) -> str:
    cells = [escape_markdown(_text(cell)) for cell in row]
    return f"| {' | '.join(cells)} |"


def _latex_row(row: Sequence[object]) -> str:
    cells = [_escape_latex(_text(cell)) for cell in row]
    return " & ".join(cells) + r" \\"


def _escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_ESCAPES)


def _text(cell: object) -> str:
    return f"{cell:,}" if type(cell) is int else str(cell)
