"""From corpus files to all five tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from evaluation.probing.building._bigram_shift import draft_bigram_shift
from evaluation.probing.building._built import Built
from evaluation.probing.building._corpus import read_corpora
from evaluation.probing.building._odd_man_out import draft_odd_man_out
from evaluation.probing.building._parser import Parser
from evaluation.probing.building._sampling import Draft, deal
from evaluation.probing.building._selection import select
from evaluation.probing.building._sent_len import draft_sent_len
from evaluation.probing.building._texts import Text
from evaluation.probing.building._tree_depth import draft_tree_depth
from evaluation.probing.building._vocabulary import load_vocabulary
from evaluation.probing.building._word_content import draft_word_content
from evaluation.probing.tasks import (
    DEFAULT_MAX_ROWS,
    DEFAULT_PARSER,
    DEFAULT_VOCABULARY,
    FEWEST_ROWS,
    ProbingError,
)
from tercet.base.text import counted

_TEXTS_A_REPORT = 500
# Progress, out of 100, once the corpus is read and once it is parsed. Each task then adds its share.
_READ, _PARSED, _A_TASK = 10, 90, 2


def build_tasks(
    corpora: Sequence[Path],
    *,
    seed: int = 0,
    vocabulary: str = DEFAULT_VOCABULARY,
    parser: str = DEFAULT_PARSER,
    max_rows: int = DEFAULT_MAX_ROWS,
    names: Sequence[str] = (),
    language: str = "",
    encoding: str = "",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Built:
    """Build every task that the corpus allows, which may be none; the report says why of the others.

    `names` are what messages and ids call the files. A file that cannot be read raises `ProbingError`.
    """
    if max_rows < FEWEST_ROWS:
        raise ProbingError(f"A task needs at least {FEWEST_ROWS} rows to put every class in every split.")
    notes: list[str] = []
    names = names or [path.name for path in corpora]
    read = read_corpora(corpora, names=names, language=language, encoding=encoding, notes=notes)
    texts, dropped = select(_reporting(read, lambda _: progress(0, 100)))
    parsed, no_parser = _parse(texts, name=parser, language=language, notes=notes, progress=progress)
    # The first three never see the parser's tags, and so are the same with and without it.
    drafters: dict[str, Callable[[Random], Draft]] = {
        "sent_len": lambda random: draft_sent_len(texts, random),
        "word_content": lambda random: draft_word_content(
            texts, random, vocabulary=load_vocabulary(vocabulary)
        ),
        "bigram_shift": lambda random: draft_bigram_shift(texts, random),
        "tree_depth": lambda random: draft_tree_depth(parsed, random, max_rows=max_rows),
        "odd_man_out": lambda random: draft_odd_man_out(parsed, random),
    }
    report = {"texts": len(texts) + dropped.total(), "dropped": dict(dropped), "notes": notes}
    built = Built({}, report | {"tasks": {}, "skipped": {}})
    for done, (name, drafter) in enumerate(drafters.items(), start=1):
        random = Random(f"{seed} {name}")
        try:
            if no_parser and name in ("tree_depth", "odd_man_out"):
                raise ProbingError(no_parser)
            draft = drafter(random)
            rows = built.tasks[name] = deal(draft.groups, max_rows=max_rows, random=random)
        except ProbingError as error:
            built.report["skipped"][name] = str(error)
        else:
            grouped = sum(map(len, draft.groups))
            draft.dropped["left over by balancing the classes"] = len(texts) - draft.dropped.total() - grouped
            draft.dropped[f"over the limit of {max_rows:,} rows"] = grouped - len(rows)
            built.report["tasks"][name] = {"dropped": dict(+draft.dropped), "notes": draft.notes}
        progress(_PARSED + done * _A_TASK, 100)
    return built


def _parse(
    texts: list[Text], *, name: str, language: str, notes: list[str], progress: Callable[[int, int], None]
) -> tuple[list[Text], str]:
    """The texts, with tags and trees for those that had neither; and why, if that leaves all without."""
    bare = [text for text in texts if not text.tags and not text.depth]
    if not bare:
        return texts, ""
    try:
        parser = Parser(name, language=language)
    except ProbingError as error:
        if len(bare) == len(texts):
            return texts, str(error)
        notes.append(f"TreeDepth and SOMO go without {counted(len(bare), 'text')}. {error}")
        return texts, ""
    parses = _reporting(
        parser.parse(bare), lambda n: progress(_READ + (_PARSED - _READ) * n // len(bare), 100)
    )
    by_id = {text.id: text for text in parses}
    notes.append(f"Tags and trees of {counted(len(bare), 'text')} come from {parser.title}.")
    return [by_id.get(text.id, text) for text in texts], ""


def _reporting(texts: Iterable[Text], report: Callable[[int], None]) -> Iterator[Text]:
    for done, text in enumerate(texts):
        if done % _TEXTS_A_REPORT == 0:
            report(done)
        yield text
