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
from evaluation.probing.reports import Account, BuildReport
from evaluation.probing.tasks import (
    DEFAULT_MAX_ROWS,
    DEFAULT_PARSER,
    DEFAULT_VOCABULARY,
    FEWEST_ROWS,
    ProbingError,
    Row,
)
from tercet.base.text import counted

_TEXTS_A_REPORT = 500
# Progress, out of 100, once the corpus is read and once it is parsed. Each task then adds its share.
_READ = 10
_PARSED = 90
_A_TASK = 2
_NEED_PARSING = ("tree_depth", "odd_man_out")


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
    parsed, why_unparsed = _parse(texts, name=parser, language=language, notes=notes, progress=progress)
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
    tasks: dict[str, list[Row]] = {}
    report: BuildReport = {
        "texts": len(texts) + dropped.total(),
        "dropped": dict(dropped),
        "notes": notes,
        "tasks": {},
        "skipped": {},
    }
    for done, (name, drafter) in enumerate(drafters.items(), start=1):
        random = Random(f"{seed} {name}")
        try:
            if why_unparsed and name in _NEED_PARSING:
                raise ProbingError(why_unparsed)
            draft = drafter(random)
            rows = deal(draft.groups, max_rows=max_rows, random=random)
        except ProbingError as error:
            report["skipped"][name] = str(error)
        else:
            tasks[name] = rows
            report["tasks"][name] = _account(draft, texts=len(texts), rows=len(rows), max_rows=max_rows)
        progress(_PARSED + done * _A_TASK, 100)
    return Built(tasks, report)


def _account(draft: Draft, *, texts: int, rows: int, max_rows: int) -> Account:
    """Why only `rows` of the usable `texts` are in the task."""
    grouped = sum(map(len, draft.groups))
    dropped = {
        **draft.dropped,
        "left over by balancing the classes": texts - draft.dropped.total() - grouped,
        f"over the limit of {max_rows:,} rows": grouped - rows,
    }
    return {
        "dropped": {reason: count for reason, count in dropped.items() if count > 0},
        "notes": draft.notes,
    }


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

    def report(done: int) -> None:
        progress(_READ + (_PARSED - _READ) * done // len(bare), 100)

    parsed_by_id = {text.id: text for text in _reporting(parser.parse(bare), report)}
    notes.append(f"Tags and trees of {counted(len(bare), 'text')} come from {parser.title}.")
    return [parsed_by_id.get(text.id, text) for text in texts], ""


def _reporting(texts: Iterable[Text], report: Callable[[int], None]) -> Iterator[Text]:
    for done, text in enumerate(texts):
        if done % _TEXTS_A_REPORT == 0:
            report(done)
        yield text
