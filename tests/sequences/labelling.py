"""What volunteers do."""

from datetime import timedelta

from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import (
    precondition,
    rule,
)

from annotate.labelling import queue
from annotate.labelling.voting import cast_vote, flag
from annotate.models import Assignment, Slot
from annotate.people.leaving import leave
from tests.sequences import model
from tests.sequences.study import MEMBERS, Study, choose, labels, members, picks, refused_if


class Labelling(Study):
    @rule(name=members, how_many=st.integers(1, 3))
    def fetch(self, name, how_many):
        self.did("fetch")
        self.serve(name, how_many)

    def serve(self, name, how_many):
        served = []
        with refused_if(not self.model.may_vote(name)):
            for pair in queue.next_assignments(self.member(name), count=how_many).assignments:
                item = self.model.items[Assignment.objects.get(token=pair.token).item.key]
                assert pair.fields == {"premise": item.premise, "hypothesis": item.hypothesis}
                assert not any([item.left_out, item.example, self.model.has_voted(name, item)])
                self.tokens[name, item.id] = pair.token
                served.append(item)
        return served

    @rule(name=members, given=st.lists(labels, min_size=1, max_size=5))
    def vote(self, name, given):
        self.did("vote")
        for label in given:
            for item in self.serve(name, 1):
                self.send(name, item, label)
                item.votes[name].counted = True  # they held its slot

    @precondition(lambda self: self.tokens)
    @rule(pick=picks, label=labels)
    def late_vote(self, pick, label):
        """From a phone that fetched the pair at any time before."""
        self.did("late vote")
        if unsent := [(name, key) for name, key in self.tokens if name not in self.model.items[key].votes]:
            name, key = choose(unsent, pick)
            self.send(name, self.model.items[key], label)

    @precondition(lambda self: self.tokens)
    @rule(pick=picks, label=labels)
    def change(self, pick, label):
        self.did("change")
        if sent := [(name, key) for name, key in self.tokens if name in self.model.items[key].votes]:
            name, key = choose(sent, pick)
            self.send(name, self.model.items[key], label)

    def send(self, name, item, label):
        vote = item.votes.get(name)
        differs = not vote or vote.label != label
        fixed = item.example or bool(vote and vote.released)
        with refused_if(not self.model.may_vote(name) or (differs and fixed)):
            cast_vote(self.assignment(name, item), label=label)
            if not vote:
                item.votes[name] = model.Vote(label)
            elif differs:
                vote.earlier.append(vote.label)
                vote.label = label

    @precondition(lambda self: self.tokens)
    @rule(pick=picks, flags=st.booleans())
    def skip_or_flag(self, pick, flags):
        self.did("flag" if flags else "skip")
        name, key = choose(self.tokens, pick)
        item = self.model.items[key]
        with refused_if(not self.model.may_vote(name)):
            if flags:
                flag(self.assignment(name, item), comment=f"Comment {next(self.numbers)}")
                item.flagged = item.handled = True
                item.history += 1
            else:
                queue.skip(self.assignment(name, item))

    @precondition(lambda self: self.tokens)
    @rule()
    def expire(self):
        self.did("expire")
        Slot.objects.exclude(holder=None).update(expires=timezone.now() - timedelta(seconds=1))

    @precondition(lambda self: len(self.model.present) > len(MEMBERS) - 2)
    @rule(name=members)
    def leave(self, name):
        self.did("leave")
        if name in self.model.present:
            leave(self.member(name))
            self.model.present.remove(name)
