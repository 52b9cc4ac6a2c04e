"""The headings that we recognise."""

import re
from functools import lru_cache

from annotate.reading.options import ReadingOptions
from annotate.tasks import Task
from tercet.base.text import fold

# The usual names of each role, best first: a file with both `source` and `genre` means `source`.
ROLES = {
    "id": ("id", "pairid", "itemid", "uid", "idx"),
    "source": ("source", "zdroj", "fonte", "genre"),
    "split": ("split",),
    "author": ("author", "autor", "autore", "writer", "authorlabel", "authorvote", "authorsvote"),
    "voter": (
        "annotator", "annotatorid", "voter", "worker", "workerid", "rater", "coder", "anotator", "annotatore",
    ),
    "label": (
        "label", "goldlabel", "finallabel", "vote", "judgment", "judgement",
        "stitok", "znacka", "trieda", "hlas", "etichetta", "voto",
    ),
    "score": ("score", "meanscore", "mean", "skore", "punteggio"),
    "gold": ("gold", "isgold"),
}  # fmt: skip
VOTE_LISTS: tuple[str, ...] = ("votes", "annotatorlabels", "labels", "annotations", "hlasy", "voti")
# "Annotator 2" is somebody, whereas "label2" is only the second vote.
PERSON = re.compile(
    r"(?:annotator|anotator|annotatore|ann|rater|coder|judge|voter|volunteer|worker|hodnotitel)"
    r"(?:id)?(\d+|[a-e])(?:id|label|vote)?|a(\d+)"
)
NUMBERED_VOTE = re.compile(r"(?:label|vote|judge?ment|rating|stitok|hlas|voto|etichetta)(\d+)")


@lru_cache(maxsize=2048)
def plain(heading: str) -> str:
    """A heading without case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(heading))


def field_names(task: Task) -> dict[str, tuple[str, ...]]:
    exported_as = {value: heading for heading, value in task.export_columns.items()}
    return {
        field.name: _plain_names(field.name, field.heading, exported_as.get(field.name, ""), *field.aliases)
        for field in task.fields
    }


def offset_names(task: Task) -> dict[str, tuple[str, ...]]:
    return {name: _plain_names(name) for name in task.offset_names}


def known_headings(task: Task, options: ReadingOptions) -> frozenset[str]:
    """Every heading that marks a row as the header."""
    known = set(VOTE_LISTS)
    known.update(*field_names(task).values())
    known.update(*ROLES.values())
    known.update(_plain_names(*options.mapping.values(), *options.vote_columns))
    return frozenset(known)


def _plain_names(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(plain(name) for name in names if plain(name)))
