"""The headings of exported tables. Writing and reading both take them from here.

A task's field may be called what one of Tercet's own columns is called. Each then needs a heading of its own.
"""

from collections.abc import Collection, Iterable, Mapping

# What a table of votes says about each vote, with the type of its values.
VOTE_COLUMNS: dict[str, type] = {
    "voter": str,
    "label": str,
    "by_author": bool,
    "counted": bool,
    "time": str,
    "seconds": float,
    "manual_version": int,
}
EXTRA_VOTE = "extra_vote"  # a last column, which a table has only if some item had extra votes


def default_gold_headings(
    fields: Mapping[str, str], offsets: Iterable[str], *, graded: bool
) -> dict[str, str]:
    """Like all here, this returns each heading with the value that it shows. So does `fields`."""
    # In translation tasks the source is a text, and those who read their gold files look for it there.
    has_source_field = "Source" in map(str.strip, fields)
    source_heading = "Item source" if has_source_field else "Source"
    before = {source_heading: "source"}
    score = {"Score": "score"} if graded else {}
    after = {name: name for name in offsets} | {"Label": "label", **score, "Gold": "gold"}
    return before | _kept_apart(fields, [*before, *after], " (text)") | after


def with_id_and_split(shown: Mapping[str, str]) -> dict[str, str]:
    added = {name: name for name in ("id", "split") if name not in shown.values()}
    return added | _kept_apart(shown, added, " (text)")


def count_headings(label_names: Iterable[str]) -> list[str]:
    """For the number of votes for each label."""
    headings: list[str] = []
    for name in label_names:
        headings.append(_unused(f"votes_{name.lower().replace(' ', '_')}", headings, "_"))
    return headings


def beside_counts(shown: Mapping[str, str], label_names: Iterable[str]) -> dict[str, str]:
    return _kept_apart(shown, count_headings(label_names), " (text)")


def item_headings(value_names: Iterable[str]) -> dict[str, str]:
    """The columns that come before VOTE_COLUMNS in a table of votes."""
    shown = {name: name for name in ("id", "split", "source", *value_names)}
    return _kept_apart(shown, [*VOTE_COLUMNS, EXTRA_VOTE], "_text")


def _kept_apart(shown: Mapping[str, str], reserved: Collection[str], suffix: str) -> dict[str, str]:
    """The same columns, with a suffix on each heading that is reserved or that reads like an earlier one."""
    apart: dict[str, str] = {}
    for heading, value in shown.items():
        taken = [*reserved, *map(str.strip, apart)]
        if heading.strip() in taken:
            heading = _unused(heading.strip(), [*taken, *map(str.strip, shown)], suffix)
        apart[heading] = value
    return apart


def _unused(heading: str, taken: Collection[str], suffix: str) -> str:
    while heading in taken:
        heading += suffix
    return heading
