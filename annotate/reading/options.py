"""What a user may say about a file where it is ambiguous."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """Queued jobs store these by name. So rename none, and give a new one a default."""

    # A field or role, and the column that holds it. An empty name means that no column does.
    mapping: Mapping[str, str] = field(default_factory=dict)
    vote_columns: Sequence[str] = ()
    author_first: bool = False
    first_votes: bool = False
    label_is: Literal["author", "final", ""] = ""
    encoding: str = ""
    literal_quotes: bool = False
    sheet: str = ""
    split: str = ""
    only_new: bool = False  # on import, leave out what the project already has
