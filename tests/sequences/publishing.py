"""Releases and exports."""

import json
import re
from collections import defaultdict
from contextlib import ExitStack, suppress
from unittest import mock

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import (
    precondition,
    rule,
)

from adjudicate.exports.writing import export
from adjudicate.items.live import project_summary
from adjudicate.models import Release
from adjudicate.releases import freezing
from annotate.labelling import queue
from annotate.labelling.voting import cast_vote
from annotate.models import Slot
from annotate.people import setting_aside
from annotate.people.members import add_member
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.sequences import model
from tests.sequences.model import EXTRA
from tests.sequences.study import (
    Study,
    choose,
    picks,
)


class Killed(BaseException):
    pass


class Publishing(Study):
    @rule(
        shares=st.sampled_from([(), (), [("train", 0.5), ("test", 0.5)]]), killed=st.sampled_from([0, 0, 1])
    )
    def release(self, shares, killed):
        self.did("killed release" if killed else "release")
        if killed:
            self.kill_release(shares)
            return
        release = refusal = None
        try:
            release, _ = freezing.make_release(self.project, shares=shares)
        except TercetError as error:
            refusal = str(error)
        self.recounts_are_done()
        if refusal:
            about_shares = shares and re.search("would leave|a split already", refusal)
            assert about_shares or not self.model.finished()
            return
        lines, notes = self.export(release=release, rulings=True)
        self.check_export(lines, notes, rulings=True)
        assert self.releases.setdefault(release.number, lines) == lines
        assert {name for name, _ in shares} <= {line["split"] for line in lines}
        homes = {item.premise for item in self.model.items.values() if item.split}
        for line in lines:
            item = self.model.items[line["id"]]
            item.released = True
            fixed = self.stored(item).split
            item.assigned |= fixed != item.split
            item.split = fixed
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
