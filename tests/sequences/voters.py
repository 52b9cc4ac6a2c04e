"""What the lead does about voters."""

from hypothesis import strategies as st
from hypothesis.stateful import (
    precondition,
    rule,
)

from annotate.people import setting_aside
from annotate.people.voters import link_voter
from tests.sequences.labelling import Labelling
from tests.sequences.study import COLUMNS, MEMBERS, MOST_ITEMS, choose, labels, members, picks, refused_if


class Voters(Labelling):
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
        unlinks_aside = column in self.model.links and column in self.model.aside
        with refused_if(unlinks_aside or (name and (clash or {name, column} & self.model.aside))):
            link_voter(self.member(column), member=self.member(name) if name else None)
            self.model.recounting -= {column, self.model.person(column)}
            self.model.links.pop(column, None)
            if name:
                self.model.links[column] = name
