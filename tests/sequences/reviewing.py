"""What reviewers do."""

from contextlib import contextmanager

from hypothesis import strategies as st
from hypothesis.stateful import (
    precondition,
    rule,
)

from adjudicate.items import review
from adjudicate.items.searching import find_items
from adjudicate.items.seen import seen_now
from annotate.training.exercises import add_exercise
from annotate.training.manual import current_manual, save_manual
from tests.sequences import model
from tests.sequences.model import LABELS
from tests.sequences.study import Study, choose, has_items, has_room, labels, picks, premises, refused_if


class Reviewing(Study):
    @has_items
    @rule(pick=picks)
    def open_tab(self, pick):
        self.did("open a tab")
        item = choose(self.model.items.values(), pick)
        self.tabs[item.id] = (seen_now(self.stored(item)), item.ballot, item.history)

    @contextmanager
    def reviewing(self, pick, *, forbidden, prefer=lambda item: not (item.pending or item.left_out)):
        """Yields an item and the arguments of an action on it, from an open tab if there is one."""
        items = list(self.model.items.values())
        item = choose((pick % 5 and filter(prefer, items)) or items, pick // 5) or choose(items, pick)
        stored = self.stored(item)
        seen, ballot, history = self.tabs.pop(item.id, (seen_now(stored), item.ballot, item.history))
        stale = (ballot, history) != (item.ballot, item.history)
        with refused_if(stale or forbidden(item)):
            yield item, {"item": stored, "by": self.reviewer, "seen": seen}
            item.handled = True
            item.history += 1

    @has_items
    @rule(pick=picks, label=labels)
    def rule_on(self, pick, label):
        self.did("rule")
        with self.reviewing(pick, forbidden=lambda item: item.left_out or item.pending) as (item, action):
            review.rule(label=LABELS.index(label), reason="Surely.", **action)
            item.review(label)

    @has_items
    @rule(pick=picks)
    def accept(self, pick):
        self.did("accept")
        with self.reviewing(pick, forbidden=lambda item: item.left_out) as (item, action):
            review.accept(**action)
            item.review("")

    @has_items
    @rule(pick=picks)
    def ask_for_extra_votes(self, pick):
        self.did("extra votes")
        with self.reviewing(pick, forbidden=self.model.cannot_be_topped_up) as (item, action):
            review.ask_for_more(**action)
            item.review("")
            item.top_up()

    @rule(automatic=st.booleans())
    def set_automatic(self, automatic):
        self.did("automatic extra votes")
        review.set_automatic(self.project, automatic=automatic)
        self.model.automatic = automatic

    @has_items
    @rule(pick=picks, label=labels)
    def make_example(self, pick, label):
        self.did("example")
        with self.reviewing(pick, forbidden=lambda i: i.left_out or i.pending or i.example) as (item, action):
            review.make_example(label=LABELS.index(label), reason="Look.", **action)
            self.model.show(item.texts)
            item.review(item.ruling)

    @has_items
    @rule(pick=picks, label=labels)
    def add_practice_pair(self, pick, label):
        self.did("practice pair")
        item = choose(self.model.items.values(), pick)
        fields = {"premise": item.premise.upper(), "hypothesis": item.hypothesis}
        add_exercise(self.project, kind="practice", fields=fields, label=LABELS.index(label), reason="Look.")
        self.model.show(item.texts)

    @has_items
    @rule(pick=picks, label=labels)
    def type_example(self, pick, label):
        self.did("typed example")
        item = choose(self.model.items.values(), pick)
        manual = current_manual(self.project)
        example = {
            "fields": {"premise": item.premise, "hypothesis": item.hypothesis},
            "label": label,
            "reason": ".",
        }
        save_manual(self.project, text=manual.text, examples=[*manual.examples, example])
        self.model.show(item.texts)

    @has_items
    @has_room
    @rule(pick=picks, premise=premises)
    def correct(self, pick, premise):
        self.did("correct")
        fields = {"premise": premise, "hypothesis": f"Hypothesis {next(self.numbers)}."}
        with self.reviewing(pick, forbidden=lambda item: item.left_out or item.example) as (item, action):
            stored = review.correct(fields=fields, **action)
            new = model.Item(stored.key, *fields.values(), final=item.final, ruled=item.ruled, handled=True)
            for name, vote in item.votes.items():
                if vote.by_author:
                    new.votes[name] = model.Vote(
                        vote.label, by_author=True, counted=name not in self.model.aside
                    )
            if premise == item.premise:
                new.file_split = item.file_split
                new.split = item.split
                new.assigned = item.assigned
            else:
                homes = {other.split for other in self.model.items.values() if other.premise == premise} - {
                    ""
                }
                assert stored.split in (homes or {item.split})
                new.split = stored.split
                new.assigned = stored.split_in is not None
            self.model.add(new)
            item.excluded = item.replaced = True
            item.flagged = False
            assert new.id in find_items(self.project, ids=[item.id]).values_list("key", flat=True)

    @has_items
    @rule(pick=picks)
    def exclude(self, pick):
        self.did("exclude")
        with self.reviewing(pick, forbidden=lambda item: item.left_out) as (item, action):
            review.exclude(**action)
            item.excluded = True
            item.flagged = False

    @precondition(lambda self: any(item.left_out for item in self.model.items.values()))
    @rule(pick=picks)
    def bring_back(self, pick):
        self.did("bring back")
        item = choose((item for item in self.model.items.values() if item.left_out), pick)
        with refused_if(item.replaced or (item.example and item.pending)):
            review.include(self.stored(item), by=self.reviewer)
            item.excluded = False
            item.history += 1
