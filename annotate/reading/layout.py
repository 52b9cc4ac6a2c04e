"""What each column of a file holds."""

from dataclasses import dataclass, field

from annotate.tasks import Task
from annotate.tasks.headings import EXTRA_VOTE

# What our own export of votes says about each, by heading.
VOTE_FLAGS = {
    "counted": "whether the vote counts",
    "by_author": "whether it is the author's",
    EXTRA_VOTE: "whether it is an extra vote",
}


@dataclass(frozen=True)
class VoteColumn:
    column: str
    is_list: bool = False
    voter: str = ""  # the person whom the whole column belongs to, or
    voter_column: str = ""  # the column that names them row by row
    by_author: bool = False

    @property
    def meaning(self) -> str:
        if self.is_list:
            return "list of votes, the author's first" if self.by_author else "list of votes"
        return "author's vote" if self.by_author else "vote"


@dataclass
class Layout:
    roles: dict[str, str] = field(default_factory=dict)  # a field, id, source, split, label or gold
    votes: list[VoteColumn] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    row_per_vote: bool = False
    flags: dict[str, str] = field(default_factory=dict)  # apart from the roles, as a field may be named alike

    def meanings(self, task: Task) -> dict[str, str]:
        """Each column that is used, with what the preview calls it."""
        titles = {text.name: text.heading for text in task.fields}
        titles |= {"label": "final label", "gold": "gold or not"}
        meanings = {column: titles.get(role, role) for role, column in self.roles.items()}
        meanings |= {column: VOTE_FLAGS[flag] for flag, column in self.flags.items()}
        for vote in self.votes:
            meanings[vote.column] = vote.meaning
            if vote.voter_column:
                meanings[vote.voter_column] = "voter's name"
        return meanings
