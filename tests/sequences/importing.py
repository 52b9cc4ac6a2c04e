"""Bringing items in: by file, and by writing."""

from hypothesis import strategies as st
from hypothesis.stateful import (
    initialize,
    precondition,
    rule,
)

from annotate.items.undoing import undo_import
from annotate.writing.pairs import send_pairs
from annotate.writing.premises import add_premise
from tests.sequences import model
from tests.sequences.model import LABELS
from tests.sequences.study import (
    COLUMNS,
    MEMBERS,
    WRITER,
    Study,
    choose,
    has_items,
    has_room,
    labels,
    picks,
    premises,
    refused_if,
    rows,
)
from tests.support import import_rows


class Importing(Study):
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
        with refused_if(any(self.model.contradicts_a_release(item.premise, split) for item in items)):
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
