"""Tables in Markdown and LaTeX, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#~$])", r"\\\1", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [" | ".join(escape_markdown(_text(cell)) for cell in row) for row in [headings, *rows]]
    lines.insert(1, " | ".join(["---"] * len(headings)))
    return "\n".join(f"| {line} |" for line in lines)


def latex_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(row: Sequence[object]) -> str:
        return (
            " & ".join(" ".join(_text(cell).split()).translate(str.maketrans(_LATEX)) for cell in row)
            + r" \\"
        )

    start = rf"\begin{{tabular}}{{{'l' * len(headings)}}}"
    return "\n".join(
        [start, r"\hline", line(headings), r"\hline", *map(line, rows), r"\hline", r"\end{tabular}"]
    )


def _text(cell: object) -> str:
    return f"{cell:,}" if type(cell) is int else str(cell)
