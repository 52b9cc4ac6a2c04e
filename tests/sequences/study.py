"""A project beside its model, and the checks that follow every step."""

import random
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from django.db import connection, transaction
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
)

from adjudicate.items import review
from adjudicate.items.live import project_summary
from adjudicate.models import Release
from annotate.labelling import queue
from annotate.models import Assignment, Item, Member, Slot, Vote, VoteChange
from annotate.people.members import add_member
from annotate.projects import create_project
from annotate.tasks import load_task
from tercet.errors import TercetError
from tests.sequences import model
from tests.sequences.model import LABELS

MEMBERS = ("Ann", "Ben", "Cyril", "Dana", "Eva", "Filip")
WRITER = "Ann"
COLUMNS = ("author", "Annotator 1", "Annotator 2")
MOST_ITEMS = 9

picks = st.integers(0, 59)  # an index into whatever there is to choose from
labels = st.sampled_from(LABELS[:3])
members = st.sampled_from(MEMBERS)
premises = st.sampled_from(["A dog runs.", "A cat sleeps.", "It rains.", "Snow falls."])
rows = st.lists(
    st.tuples(premises, st.lists(labels, max_size=3) | st.lists(labels, min_size=3, max_size=3)),
    min_size=1,
    max_size=3,
)
has_items = precondition(lambda self: self.model.items)
has_room = precondition(lambda self: len(self.model.items) < MOST_ITEMS)


def choose(options, pick):
    options = list(options)
    return options[pick % len(options)] if options else None


@contextmanager
def refused_if(forbidden):
    """The block must be refused at once if that is forbidden, and must otherwise run to its end."""
    if forbidden:
        with pytest.raises(TercetError):
            yield
    else:
        yield


class Study(RuleBasedStateMachine):
    steps = Counter()  # of every run in this process, by rule

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(transaction.atomic())
        # The queue's order is random on purpose, and a failure must come again.
        self.stack.enter_context(mock.patch("secrets.randbits", random.Random(0).getrandbits))
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.project = create_project(slug="study", task=load_task("nli4"))
        self.people = {name: add_member(self.project, name=name) for name in MEMBERS}
        self.reviewer = add_member(self.project, name="Rita", role="reviewer")
        self.newcomer = Member.objects.create(project=self.project, name="Newcomer")
        self.model = model.Project(present=set(MEMBERS))
        self.numbers = count(1)
        self.tokens = {}  # by member and item: every pair that a phone has fetched
        self.tabs = {}  # by item: what a reviewer's open page shows, to Tercet and to the model
        self.releases = {}  # by number: what each exported when it was made
        self.premises = {}  # by item: the writer's premise

    def teardown(self):
        try:
            connection.check_constraints()
        finally:
            transaction.set_rollback(True)
            self.stack.close()

    def did(self, name):
        Study.steps[name] += 1

    def stored(self, item):
        found = Item.objects.get(project=self.project, key=item.id)
        found.project = self.project
        return found

    def member(self, name):
        return self.project.members.get(pk=self.people[name].pk)

    def assignment(self, name, item):
        found = Assignment.objects.get(token=self.tokens[name, item.id])
        found.member = self.member(name)
        return found

    @invariant()
    def agrees_with_the_model(self):
        self.did("steps")
        stored = self.compare_votes()
        for item in self.model.items.values():
            found = stored[item.id]
            assert (found.fields["premise"], found.fields["hypothesis"]) == item.texts
            assert found.counts == tuple(
                sum(v.label == label for v in item.counted.values()) for label in LABELS
            )
            assert (found.excluded, found.is_example) == (item.left_out, item.example)
            assert ("" if found.ruling is None else LABELS[found.ruling]) == item.ruling
        waiting = {item.id for item in self.model.items.values() if item.waits_for_review}
        assert set(review.review_queue(self.project).values_list("key", flat=True)) == waiting
        statuses = Counter(item.verdict[0] for item in self.model.items.values() if not item.left_out)
        assert +project_summary(self.project).statuses == statuses
        assert set(Release.of(self.project).values_list("number", flat=True)) == self.releases.keys()
        self.check_that_pending_items_can_be_finished()

    def check_that_pending_items_can_be_finished(self):
        missing = {item.id: item.wanted - len(item.counted) for item in self.model.open_items()}
        assert Counter(Slot.objects.values_list("item__key", flat=True)) == missing
        assert queue.items_left(self.newcomer, at_most=100) == len(missing)

    def compare_votes(self):
        """No vote is lost or doubled. Tells the model which count, and returns the stored items by id."""
        stored = {item.key: item for item in Item.ever_in(self.project)}
        assert stored.keys() == self.model.items.keys()
        names = {person.pk: name for name, person in self.people.items()}
        earlier = defaultdict(list)
        for vote, label in VoteChange.objects.order_by("pk").values_list("vote", "label"):
            earlier[vote].append(LABELS[label])
        votes = defaultdict(dict)
        counted = defaultdict(set)
        for pk, item, voter, label, place in Vote.objects.values_list(
            "pk", "item", "voter", "label", "place"
        ):
            votes[item][names[voter]] = (LABELS[label], earlier[pk])
            if place:
                counted[item].add(names[voter])
        for key, item in self.model.items.items():
            found = stored[key]
            assert votes[found.pk] == {name: (vote.label, vote.earlier) for name, vote in item.votes.items()}
            before = (item.ruling, item.left_out)
            self.model.check_counted(item, counted[found.pk])
            if found.wanted != item.wanted:
                assert self.model.automatic
                assert item.verdict[0] == "undecided"
                assert not any([self.model.cannot_be_topped_up(item), item.review_holds, item.ruled])
                item.top_up()
                item.history += 1
            item.history += before != (item.ruling, item.left_out)
        return stored
