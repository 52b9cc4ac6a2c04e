"""A project as the manual describes it. Nothing here imports Tercet.

The manual leaves one thing open: which surplus vote gets an open place. So the model is told which votes count,
and `check_counted` says whether that choice was allowed. All the rest it works out by itself.
"""

from collections import Counter
from dataclasses import dataclass, field

LABELS = ("Entailment", "Neutral", "Contradiction", "Other")
USUAL = 3
EXTRA = 2


@dataclass
class Vote:
    label: str
    by_author: bool = False
    imported: bool = False
    earlier: list[str] = field(default_factory=list)
    counted: bool = False
    released: bool = False
    before_extras: bool = False  # it was there when extra votes were asked for


@dataclass
class Item:
    id: str
    premise: str
    hypothesis: str
    batch: int | None = None
    file_split: str = ""
    final: str = ""
    votes: dict[str, Vote] = field(default_factory=dict)  # by the voter's name
    wanted: int = USUAL
    example: bool = False
    excluded: bool = False  # by a reviewer
    replaced: bool = False
    flagged: bool = False
    handled: bool = False  # someone has flagged or reviewed it
    reviewed: frozenset | None = None  # the votes that a reviewer last saw
    ruled: str = ""
    released: bool = False
    split: str = ""  # once it is fixed
    assigned: bool = False  # its split was chosen by a release
    history: int = 0  # grows with everything that a reviewer should not miss

    @property
    def texts(self):
        return self.premise, self.hypothesis

    @property
    def counted(self):
        return {name: vote for name, vote in self.votes.items() if vote.counted}

    @property
    def ballot(self):
        return frozenset((name, vote.label, len(vote.earlier)) for name, vote in self.counted.items())

    @property
    def pending(self):
        return not self.final and len(self.counted) < self.wanted

    @property
    def left_out(self):
        return self.excluded or (self.example and self.pending)

    @property
    def verdict(self):
        if self.final:
            return "gold", self.final
        if self.pending:
            return "pending", ""
        ((label, support),) = Counter(vote.label for vote in self.counted.values()).most_common(1)
        if support == self.wanted:
            return "gold", label
        if support > self.wanted / 2:
            return "majority", label
        return "undecided", "Undecided"

    @property
    def review_holds(self):
        return self.reviewed == self.ballot

    @property
    def ruling(self):
        return self.ruled if self.review_holds else ""

    @property
    def waits_for_review(self):
        status, _ = self.verdict
        disputed = status in ("majority", "undecided") and not self.review_holds
        lapsed = bool(self.ruled) and not self.review_holds and not self.pending
        return not self.left_out and (disputed or lapsed or self.flagged)

    def row(self, *, rulings):
        """Its label, and whether that is gold, as an export gives them."""
        status, label = self.verdict
        if rulings and self.ruling not in ("", label):
            return self.ruling, "No"
        return label, "Yes" if status == "gold" else "No"

    def review(self, ruling):
        self.reviewed = self.ballot
        self.ruled = ruling
        self.flagged = False

    def top_up(self):
        self.wanted += EXTRA
        for vote in self.votes.values():
            vote.before_extras = True


@dataclass
class Project:
    items: dict[str, Item] = field(default_factory=dict)
    present: set[str] = field(default_factory=set)  # the members who have not left
    aside: set[str] = field(default_factory=set)
    recounting: set[str] = field(default_factory=set)  # set aside or put back, with the job still to run
    links: dict[str, str] = field(default_factory=dict)  # from an imported name to a member
    shown: set[tuple[str, str]] = field(default_factory=set)  # the texts of the manual's examples
    automatic: bool = False

    def person(self, name):
        return self.links.get(name, name)

    def names(self, person):
        return {person, *(name for name, member in self.links.items() if member == person)}

    def may_vote(self, name):
        return name in self.present and name not in self.aside

    def has_voted(self, person, item):
        return bool(self.names(person) & item.votes.keys())

    def fresh_voters(self, item):
        return [name for name in self.present if self.may_vote(name) and not self.has_voted(name, item)]

    def cannot_be_topped_up(self, item):
        closed = item.left_out or item.pending or item.final or item.example or item.wanted > USUAL
        return bool(closed) or len(self.fresh_voters(item)) < EXTRA

    def contradicts_a_release(self, premise, split):
        placed = [item for item in self.items.values() if item.premise == premise and item.split]
        return (
            bool(split)
            and any(item.assigned for item in placed)
            and all(item.split != split for item in placed)
        )

    def finished(self):
        return [item for item in self.items.values() if not (item.left_out or item.pending)]

    def open_items(self):
        return [item for item in self.items.values() if item.pending and not item.left_out]

    def add(self, item):
        item.example = item.texts in self.shown
        self.items[item.id] = item

    def show(self, texts):
        self.shown.add(texts)
        for item in self.items.values():
            if item.texts == texts and not item.example:
                item.example = True
                item.history += 1

    def check_counted(self, item, names):
        """Take the names whose votes now count, if the invariants allow them."""
        people = [self.person(name) for name in names]
        assert len(names) <= item.wanted, "too many votes count"
        assert len(set(people)) == len(people), "one person counts twice"
        assert sum(item.votes[name].before_extras for name in names) <= USUAL, (
            "an old vote fills an extra place"
        )
        for name in names:
            assert name not in self.aside or self.person(name) in self.recounting, "a vote set aside counts"
        for name in item.counted.keys() - names:
            assert name in self.aside or self.person(name) in people, "a vote stopped counting for no reason"
        for name, vote in item.votes.items():
            vote.counted = name in names

    def has_room_for(self, item, name):
        """Whether an uncounted vote could count as things stand."""
        if self.names(self.person(name)) & item.counted.keys():
            return False
        # An old vote has only the usual places, which new votes may have taken.
        room = USUAL if item.votes[name].before_extras else item.wanted
        return len(item.counted) < room
