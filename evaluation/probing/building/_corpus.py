"""Reading corpus files: CoNLL-U, or plain text with one text a line. The content says which."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from annotate.reading.limits import MAX_ROWS, MAX_TEXT
from evaluation.probing.building._conllu import looks_like_conllu, read_conllu
from evaluation.probing.building._texts import Text
from evaluation.probing.building._tokenizer import tokenize
from evaluation.probing.lines import numbered_lines
from evaluation.probing.sizes import quoting_warnings
from evaluation.probing.tasks import ProbingError

_LINES_TO_JUDGE_BY = 200
_TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:|[\[{]\s*$|\["[^"]*",')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)


def read_corpora(
    paths: Sequence[Path], *, names: Sequence[str], language: str, encoding: str, notes: list[str]
) -> Iterator[Text]:
    """A text's id is its own where that is unique, and otherwise FILE:LINE."""
    taken: set[str] = set()
    for path, name in zip(paths, names, strict=True):
        before = len(taken)
        file_name = Path(name).name.removesuffix(".gz")
        prefix = "_".join(file_name.split())[:100]
        for line, text in _read(path, name=name, language=language, encoding=encoding, notes=notes):
            unique = text.id if text.id and text.id not in taken else f"{prefix}:{line}"
            while unique in taken:
                unique += "+"
            taken.add(unique)
            if len(taken) > MAX_ROWS:
                raise ProbingError(
                    f"{name}: The corpus is over the limit of {MAX_ROWS:,} texts. Use a sample."
                )
            yield text._replace(id=unique)
        if len(taken) == before:
            raise ProbingError(f"{name} holds no texts. Give CoNLL-U, or plain text with one text a line.")


def _read(
    path: Path, *, name: str, language: str, encoding: str, notes: list[str]
) -> Iterator[tuple[int, Text]]:
    lines = numbered_lines(path, name=name, language=language, encoding=encoding)
    opening = list(islice(lines, _LINES_TO_JUDGE_BY))
    sample = [line for _, line in opening if line.strip()]
    ending = Path(name.lower().removesuffix(".gz")).suffix
    if ending == ".conllu" or looks_like_conllu(sample):
        yield from read_conllu(chain(opening, lines), name=name, notes=notes)
        return
    if kind := _other_kind(sample, ending):
        raise ProbingError(
            f"{name} looks like {kind}. Save the texts alone, one a line, in a .txt file, or give CoNLL-U."
        )
    notes += [f"{name}: {warning}" for warning in quoting_warnings(sample)]
    english = language.partition("-")[0].lower() in ("", "en")
    for number, line in chain(opening, lines):
        if len(line) > MAX_TEXT:
            raise ProbingError(
                f"{name}, line {number}: This is longer than the limit of {MAX_TEXT:,} characters. "
                "Put one text on each line."
            )
        if tokens := tokenize(line, english=english):
            yield number, Text("", tokens)


def _other_kind(sample: list[str], ending: str) -> str:
    """Read as plain text, these would put their ids, dates and keys into every task."""
    if not sample:
        return ""
    if _JSON.match(sample[0]):
        return "JSON"
    if _MARKUP.match(sample[0]):
        return "XML or HTML"
    with_tabs = sum("\t" in line.strip() for line in sample)
    if ending in _TABLE_ENDINGS or 2 * with_tabs > len(sample):
        return "a table"
    if any(_has_columns(sample, delimiter) for delimiter in ",;|"):
        return "a table"
    return ""


def _has_columns(sample: list[str], delimiter: str) -> bool:
    """In prose a comma has a space after it, and few lines have the same number of them."""
    try:
        rows = list(csv.reader(sample, delimiter=delimiter))
    except csv.Error:
        return False
    rows_by_delimiters = Counter(map(_unspaced_delimiters, rows))
    delimiters, count = rows_by_delimiters.most_common(1)[0]
    return delimiters > 0 and count >= max(3, 0.8 * len(rows))


def _unspaced_delimiters(row: list[str]) -> int:
    return sum(not cell.startswith(" ") for cell in row[1:])
