"""Every action that changes an item, in any order, with Tercet compared to the model after each.

A feature that changes an item or a vote adds a rule here.
"""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from adjudicate import freezing, review
from adjudicate.datasets import gather
from adjudicate.exports.writing import export
from adjudicate.live import project_summary
from adjudicate.models import Release
from adjudicate.searching import find_items
from adjudicate.seen import seen_now
from annotate import queue, setting_aside
from annotate.importing import undo_import
from annotate.leaving import leave
from annotate.manual import current_manual, save_manual
from annotate.members import add_member
from annotate.models import Assignment, Item, Member, Slot, Vote, VoteChange
from annotate.projects import create_project
from annotate.tasks import load_task
from annotate.voters import link_voter
from annotate.voting import cast_vote, flag
from annotate.writing.pairs import send_pairs
from annotate.writing.premises import add_premise
from tercet.errors import TercetError
from tests.sequences import model
from tests.sequences.model import EXTRA, LABELS
from tests.support import import_rows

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


class Killed(BaseException):
    pass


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

    # Bringing items in

    @initialize(rows=rows)
    def begin(self, rows):
        self.import_votes(rows, split="", copies=False)

    @has_room
    @rule(rows=rows, split=st.sampled_from(["", "", "train", "test"]), copies=st.booleans())
    def import_votes(self, rows, split, copies):
        self.did("import")
        items = []
        for premise, given in rows:
            number = next(self.numbers)
            votes = {
                name: model.Vote(label, by_author=name == "author", imported=True)
                for name, label in zip(self.columns(), given, strict=False)
            }
            items.append(model.Item(f"x{number}", premise, f"Hypothesis {number}.", votes=votes))
        if copies and self.model.items:
            items[0].premise, items[0].hypothesis = next(iter(self.model.items.values())).texts
        cells = [{name: vote.label for name, vote in item.votes.items()} for item in items]
        self.import_file(items, cells, split=split)

    @has_room
    @rule(premise=premises, label=labels)
    def import_final(self, premise, label):
        self.did("import")
        number = next(self.numbers)
        item = model.Item(f"x{number}", premise, f"Hypothesis {number}.", final=label)
        self.import_file([item], [{"label": label}], split="", label_is="final")

    def columns(self):
        """Less those of a member who has left, as such a name would now make a new voter."""
        gone = {name for name in COLUMNS if self.model.person(name) in set(MEMBERS) - self.model.present}
        people = {self.model.person(name): name for name in COLUMNS if name not in gone}
        return list(people.values())

    def import_file(self, items, cells, *, split, **options):
        lines = [
            {"id": item.id, "premise": item.premise, "hypothesis": item.hypothesis, **more}
            for item, more in zip(items, cells, strict=True)
        ]
        import_rows(self.project, lines, split=split, **options)
        batch = self.project.imports.latest("pk").pk
        for item in items:
            item.batch = batch
            item.file_split = item.split = split
            for name, vote in item.votes.items():
                vote.counted = name not in self.model.aside
            self.model.add(item)
        self.people |= {voter.name: voter for voter in self.project.members.filter(name__in=COLUMNS)}

    @has_items
    @rule(pick=picks)
    def undo(self, pick):
        self.did("undo")
        batch = choose(self.project.imports.order_by("pk"), pick)
        if not batch:
            return
        items = [item for item in self.model.items.values() if item.batch == batch.pk]
        cast_here = any(not vote.imported for item in items for vote in item.votes.values())
        with refused_if(cast_here or any(item.handled or item.released for item in items)):
            undo_import(batch)
            for item in items:
                self.forget(item)
                del self.model.items[item.id]
            remaining = set(self.project.members.values_list("pk", flat=True))
            self.people = {name: person for name, person in self.people.items() if person.pk in remaining}
            self.model.recounting &= self.people.keys()

    def forget(self, item):
        self.tokens = {key: token for key, token in self.tokens.items() if key[1] != item.id}

    @has_room
    @rule(premise=premises, label=labels)
    def write(self, premise, label):
        self.did("write")
        if not self.model.may_vote(WRITER):
            return
        number = next(self.numbers)
        texts = {"premise": f"{premise} {number}"}
        written = add_premise(self.member(WRITER), source="News", texts=texts, picture=None)
        send_pairs(written, texts=texts, hypotheses={LABELS.index(label): f"Hypothesis {number}."})
        votes = {WRITER: model.Vote(label, by_author=True, counted=True)}
        item = model.Item(
            written.written.get().item.key, texts["premise"], f"Hypothesis {number}.", votes=votes
        )
        self.model.add(item)
        self.premises[item.id] = written

    @precondition(lambda self: self.premises)
    @rule(pick=picks)
    def edit(self, pick):
        self.did("edit")
        key, written = choose(self.premises.items(), pick)
        item = self.model.items[key]
        hypotheses = {LABELS.index(item.votes[WRITER].label): f"Hypothesis {next(self.numbers)}."}
        with refused_if(len(item.votes) > 1 or item.released or item.example or item.excluded):
            send_pairs(written, texts={"premise": item.premise}, hypotheses=hypotheses)
            (item.hypothesis,) = hypotheses.values()
            item.reviewed = None
            item.history += 1
            self.forget(item)

    # Volunteers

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
                assert not (item.left_out or item.example or self.model.has_voted(name, item))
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

    # Reviewers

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

    def cannot_be_topped_up(self, item):
        closed = item.left_out or item.pending or item.final or item.example or item.wanted > model.USUAL
        return bool(closed) or len(self.model.fresh_voters(item)) < EXTRA

    @has_items
    @rule(pick=picks)
    def ask_for_extra_votes(self, pick):
        self.did("extra votes")
        with self.reviewing(pick, forbidden=self.cannot_be_topped_up) as (item, action):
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
            else:
                homes = {other.split for other in self.model.items.values() if other.premise == premise} - {
                    ""
                }
                assert stored.split in (homes or {item.split})
                new.split = stored.split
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

    # The lead

    @rule(pick=picks, waits=st.sampled_from([False, False, True]))
    def set_aside(self, pick, waits):
        self.did("set aside")
        voters = {self.model.person(name) for item in self.model.items.values() for name in item.votes}
        if name := choose(sorted(voters), pick):
            self.choose_aside(name, aside=True, waits=waits)

    @precondition(lambda self: self.model.aside)
    @rule(pick=picks, waits=st.sampled_from([False, False, True]))
    def put_back(self, pick, waits):
        self.did("put back")
        self.choose_aside(self.model.person(choose(sorted(self.model.aside), pick)), aside=False, waits=waits)

    @rule(pick=picks, stand_in=members, label=labels)
    def replace_a_voter_for_a_while(self, pick, stand_in, label):
        """Three actions that chance seldom puts in this order, and that leave surplus votes behind."""
        before = set(self.model.aside)
        self.set_aside(pick, waits=False)
        self.vote(stand_in, [label] * MOST_ITEMS)
        self.compare_votes()
        for name in sorted({self.model.person(name) for name in self.model.aside - before}):
            self.did("put back")
            self.choose_aside(name, aside=False, waits=False)

    def choose_aside(self, name, *, aside, waits):
        setting_aside.choose(self.member(name), aside=aside)
        self.model.aside -= self.model.names(name)
        if aside:
            self.model.aside |= self.model.names(name)
        self.model.recounting.add(name)
        if not waits:
            self.run_recount(name)

    @precondition(lambda self: self.model.recounting)
    @rule(pick=picks)
    def worker_recounts(self, pick):
        self.did("recount")
        self.run_recount(choose(sorted(self.model.recounting), pick))

    def run_recount(self, name):
        told = setting_aside.recount_person(self.member(name))
        self.model.recounting.remove(name)
        self.compare_votes()
        names = self.model.names(name)
        theirs = [(item, voter) for item in self.model.items.values() for voter in names & item.votes.keys()]
        assert told.votes == len(theirs)
        assert told.counted == sum(item.votes[voter].counted for item, voter in theirs)
        if name not in self.model.aside:
            assert not any(self.model.has_room_for(item, voter) for item, voter in theirs)

    @rule(column=st.sampled_from(COLUMNS), name=st.none() | members)
    def link(self, column, name):
        self.did("link a voter")
        gone = set(MEMBERS) - self.model.present
        if column not in self.people or {name, self.model.person(column)} & gone:
            return
        others = self.model.names(name) - {name, column}
        clash = any(column in item.votes and others & item.votes.keys() for item in self.model.items.values())
        with refused_if(name and (clash or {name, column} & self.model.aside)):
            link_voter(self.member(column), member=self.member(name) if name else None)
            self.model.recounting -= {column, self.model.person(column)}
            self.model.links.pop(column, None)
            if name:
                self.model.links[column] = name

    @rule(
        shares=st.sampled_from([(), (), [("train", 0.5), ("test", 0.5)]]), killed=st.sampled_from([0, 0, 1])
    )
    def release(self, shares, killed):
        self.did("killed release" if killed else "release")
        if killed:
            self.kill_release(shares)
            return
        try:
            release, _ = freezing.make_release(self.project, shares=shares)
        except TercetError as error:
            self.recounts_are_done()
            assert not self.model.finished() or (
                shares and re.search("would leave|a split already", str(error))
            )
            return
        self.recounts_are_done()
        lines, notes = self.export(release=release, rulings=True)
        self.check_export(lines, notes, rulings=True)
        assert self.releases.setdefault(release.number, lines) == lines
        assert {name for name, _ in shares} <= {line["split"] for line in lines}
        homes = {item.premise for item in self.model.items.values() if item.split}
        for line in lines:
            item = self.model.items[line["id"]]
            item.released = True
            item.split = self.stored(item).split
            assert item.split == line["split"] or not (release.shares or item.premise in homes)
            for vote in item.votes.values():
                vote.released = True

    def kill_release(self, shares):
        """Its maker dies after the first step, and so clears nothing up."""
        with ExitStack() as dead, suppress(Killed, TercetError):

            def die(done, total):
                dead.enter_context(mock.patch.object(freezing, "_discard"))
                raise Killed

            freezing.make_release(self.project, shares=shares, progress=die)
        self.recounts_are_done()

    def recounts_are_done(self):
        self.model.recounting.clear()
        self.compare_votes()

    @rule(rulings=st.booleans())
    def export_live(self, rulings):
        self.did("export")
        lines, notes = self.export(rulings=rulings)
        self.recounts_are_done()
        self.check_export(lines, notes, rulings=rulings)

    @precondition(lambda self: self.releases)
    @rule(pick=picks)
    def export_release(self, pick):
        self.did("export")
        number, lines = choose(self.releases.items(), pick)
        assert self.export(release=Release.of(self.project).get(number=number), rulings=True)[0] == lines

    def export(self, **options):
        path = self.folder / "gold.jsonl"
        notes = export(gather(self.project, **options), path)
        return [json.loads(line) for line in path.read_text().splitlines()], " ".join(notes)

    def check_export(self, lines, notes, *, rulings):
        finished = self.model.finished()
        assert [(r["id"], r["Premise"], r["Hypothesis"], r["Label"], r["Gold"]) for r in lines] == [
            (item.id, *item.texts, *item.row(rulings=rulings)) for item in finished
        ]
        splits = defaultdict(set)
        for item, line in zip(finished, lines, strict=True):
            assert item.split in ("", line["split"]), "a fixed split moved"
            splits[item.premise].add(line["split"])
        for premise in (premise for premise, found in splits.items() if len(found) > 1):
            assert any(item.file_split for item in self.model.items.values() if item.premise == premise)
            assert len({item.split for item in finished if item.premise == premise} - {""}) > 1
            assert "more than one split" in notes

    @rule()
    def newcomers_finish_everything(self):
        """Played out, and then rolled back."""
        self.did("finish")
        with transaction.atomic():
            setting_aside.finish_recounts(self.project)
            Slot.objects.update(holder=None, expires=None)
            for number in range(model.USUAL + EXTRA):
                member = add_member(self.project, name=f"Newcomer {number}")
                while served := queue.next_assignments(member).assignments:
                    cast_vote(member.assignments.get(token=served[0].token), label="Other")
            assert project_summary(self.project).as_json()["pending"] == 0
            transaction.set_rollback(True)

    # After every step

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

    @invariant()
    def every_pending_item_can_be_finished(self):
        self.compare_votes()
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
                assert not (self.cannot_be_topped_up(item) or item.review_holds or item.ruled)
                item.top_up()
                item.history += 1
            item.history += before != (item.ruling, item.left_out)
        return stored


def run_study(*, studies, steps, shrinks=True):
    """Seeded: the same arguments give the same steps."""
    phases = [Phase.generate, Phase.shrink] if shrinks else [Phase.generate]
    options = settings(
        max_examples=studies,
        stateful_step_count=steps,
        phases=phases,
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Study, settings=options)
