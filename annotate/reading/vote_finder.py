"""Working out which columns hold votes, whose they are, and what a column of labels means."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from annotate.reading import cells, names
from annotate.reading.columns import Columns
from annotate.reading.layout import VOTE_FLAGS, Layout, VoteColumn
from annotate.reading.options import ReadingOptions
from annotate.reading.report import Problem, Refusal, Report
from annotate.tasks import Task
from tercet.base.text import quote


@dataclass
class VoteFinder:
    """Finds the votes, or else the final labels, among the free columns, and adds them to the layout."""

    columns: Columns
    layout: Layout
    task: Task
    wanted: int
    options: ReadingOptions
    report: Report

    def find(self, listed: list[str]) -> None:
        """`listed` has the columns that the user says are votes."""
        layout = self.layout
        samples = self.columns.samples
        layout.votes = [self._vote_column(column) for column in listed or self._recognised()]
        self._pair_with_names()
        author = self.columns.take("author", names.ROLES["author"], best_first=True)
        # The author's column holds either votes or names. An empty one is taken for votes.
        author_is_filled = bool(author) and bool(samples[author])
        author_votes = self._holds_labels(author, share=0) if author_is_filled else bool(author)
        if not any(samples[vote.column] for vote in layout.votes):
            self._read_label_column(has_author_vote=author_votes and author_is_filled)
        elif not layout.row_per_vote:
            self._consider_label_beside_votes(author_votes=author_votes, author_named=bool(author))
        # Someone who lists as many columns as there are votes has said which votes count.
        if author_votes and len(listed) < self.wanted:
            others = [vote for vote in layout.votes if vote.column != author]
            layout.votes = [VoteColumn(author, voter=author, by_author=True), *others]
        self._mark_author(names_column="" if author_votes else author)
        if author and not author_votes and all(vote.voter_column != author for vote in layout.votes):
            text = (
                "This holds no labels, and no vote is marked as the author's, so it is only kept as an extra."
            )
            self.report.warn(Problem(text, author))
        settled = bool(listed or self.options.label_is or "label" in layout.roles)
        self._question_the_rest(settled=settled)

    def _recognised(self) -> list[str]:
        """Take the columns whose headings say that they hold votes, in the file's order."""
        free = self.columns.free
        found = [column for column in free if self._is_named_as_votes(column)]
        found += self._first_of_series(found)
        numbered = any(names.NUMBERED_VOTE.fullmatch(names.plain(column)) for column in found)
        found += [column for column in free if self._is_persons_votes(column, beside_numbered=numbered)]
        self.columns.free = [column for column in free if column not in found]
        return [column for column in free if column in found]

    def _is_named_as_votes(self, column: str) -> bool:
        name = names.plain(column)
        if names.NUMBERED_VOTE.fullmatch(name):
            return True
        if name in names.VOTE_LISTS:
            return self._is_list(column) or self._holds_labels(column)
        return name in names.ROLES["voter"] and self._holds_labels(column)

    def _is_persons_votes(self, column: str, *, beside_numbered: bool) -> bool:
        """Beside label1, a column annotator1 holds names. Alone it holds votes, however badly spelt."""
        name = names.plain(column)
        if not names.PERSON.fullmatch(name):
            return False
        may_hold_names = beside_numbered or name.endswith("id")
        return self._holds_labels(column) or not may_hold_names

    def _first_of_series(self, numbered: list[str]) -> list[str]:
        """The bare heading before `Label 2`, before pandas' `Label.1`, or before the same heading again."""
        if not numbered:
            return []
        first = numbered[0]
        starts_the_series = names.plain(first)[-1] in "01" and not first.endswith(".1")
        if starts_the_series:
            return []
        stem = names.plain(first).rstrip("0123456789")
        before = self.columns.free[: self.columns.free.index(first)]
        return [column for column in before if names.plain(column) == stem]

    def _consider_label_beside_votes(self, *, author_votes: bool, author_named: bool) -> None:
        """It is an extra. But where one vote is short, it may be the author's, so that is asked or said."""
        votes = self.layout.votes
        options = self.options
        usual = next((column for column in self.columns.free if names.plain(column) == "label"), "")
        column = self.columns.mapped.get("label") or usual
        if not column:
            return
        may_include_author = author_votes or any(vote.is_list or vote.by_author for vote in votes)
        short = len(votes) < self.wanted and not may_include_author
        if short and options.label_is == "author":
            votes.insert(0, VoteColumn(column, voter="Author", by_author=True))
        elif short and author_named and options.author_first:
            text = "The author's vote could be this or the first of the votes. Say which."
            raise Refusal(text, column=column, option="--label-is author, or --map author=")
        elif short or options.label_is:
            option = "--label-is author, if it is the author's vote" if short else ""
            self.report.warn(Problem("Beside votes, this is only kept as an extra.", column, option))

    def _vote_column(self, column: str) -> VoteColumn:
        if self._is_list(column):
            return VoteColumn(column, is_list=True)
        name = names.plain(column)
        nameless = names.NUMBERED_VOTE.fullmatch(name) or name in (*names.VOTE_LISTS, *names.ROLES["label"])
        return VoteColumn(column, voter="" if nameless else column, by_author=name in names.ROLES["author"])

    def _pair_with_names(self) -> None:
        """Give label1 the names in annotator1, and a lone column of votes the names in a column of voters."""
        votes = self.layout.votes
        names_by_number = {}
        for column in self.columns.free:
            if person := names.PERSON.fullmatch(names.plain(column)):
                names_by_number[person[1] or person[2]] = column
        for index, vote in enumerate(votes):
            numbered = names.NUMBERED_VOTE.fullmatch(names.plain(vote.column))
            if numbered and numbered[1] in names_by_number:
                voter_column = names_by_number[numbered[1]]
                if voter_column not in self.columns.free:
                    text = (
                        f"This and another column of votes both go with the names in {quote(voter_column)}."
                    )
                    raise Refusal(f"{text} Rename one.", column=vote.column, option="--vote-columns A,B,C")
                votes[index] = replace(vote, voter_column=voter_column)
                self.columns.free.remove(voter_column)
        if len(votes) == 1 and not votes[0].is_list and not votes[0].voter_column:
            self._read_row_per_vote(votes[0].column)

    def _read_row_per_vote(self, column: str) -> bool:
        """Take each row for one vote, if a column names the voters. False if none does."""
        voter_column = self.columns.take("voter", names.ROLES["voter"], best_first=True)
        if not voter_column:
            return False
        self.layout.votes = [VoteColumn(column, voter_column=voter_column)]
        self.layout.row_per_vote = True
        for flag in VOTE_FLAGS:
            if flag_column := self.columns.recognise(flag, (names.plain(flag),)):
                self.layout.flags[flag] = flag_column
        return True

    def _read_label_column(self, *, has_author_vote: bool) -> None:
        """With no other votes, it holds one vote a row, the author's vote or the final label."""
        columns = self.columns
        label_is = self.options.label_is
        names_voters = any(names.plain(column) in names.ROLES["voter"] for column in columns.free)
        if has_author_vote and not (names_voters or columns.mapped.get("voter")):
            return
        may_have_score = bool(self.task.outcomes) and label_is != "author" and not names_voters
        score_column = columns.take("score", names.ROLES["score"]) if may_have_score else ""
        if score_column:
            self.layout.roles["score"] = score_column
            label_is = "final"  # a mean score is no one's vote, so it makes the file a finished one
        label_column = columns.take("label", names.ROLES["label"])
        gold_column = columns.take("gold", names.ROLES["gold"])
        if gold_column and not label_column and self._holds_labels(gold_column):
            label_column = gold_column
            gold_column = ""
        if not label_column or not columns.samples[label_column]:
            is_votes_export = {"voter", "counted", "by_author"} <= set(columns.free)
            if is_votes_export or (label_is and not label_column and not score_column):
                raise Refusal("No column holds labels. Say which does.", option="--map label=COLUMN")
            return
        if not label_is and self._read_row_per_vote(label_column):
            return
        gold_cells = columns.samples[gold_column] if gold_column else []
        says_gold = any(cells.yes_or_no(cell) is not None for cell in gold_cells)
        if label_is == "author" or (not label_is and not says_gold and self.options.author_first):
            self.layout.votes.insert(0, VoteColumn(label_column, voter="Author", by_author=True))
        elif label_is == "final" or says_gold:
            self.layout.votes = []
            self.layout.roles["label"] = label_column
            if says_gold:
                self.layout.roles["gold"] = gold_column
        else:
            raise Refusal(
                "This could be the author's vote, with more votes to come, or the final label. Say which.",
                column=label_column,
                option="--label-is author|final",
            )

    def _mark_author(self, *, names_column: str) -> None:
        votes = self.layout.votes
        votes.sort(key=lambda vote: not vote.by_author)
        if not votes:
            return
        first = votes[0]
        if self.layout.row_per_vote and first.voter_column:
            return  # here the author's vote is the first row of each item, which merging marks
        if self.options.author_first or first.by_author:
            voter_column = first.voter_column or names_column
            votes[:] = [
                replace(first, by_author=True, voter_column=voter_column),
                *(replace(vote, by_author=False) for vote in votes[1:]),
            ]

    def _question_the_rest(self, *, settled: bool) -> None:
        """A column of labels under someone's name may be their votes, or a model's answers."""
        votes = self.layout.votes
        has_list = any(vote.is_list for vote in votes)
        enough = len(votes) >= self.wanted or self.layout.row_per_vote or has_list
        expected = (*names.ROLES["label"], *names.ROLES["gold"])
        doubtful = [
            column
            for column in self.columns.free
            if names.plain(column) not in expected and (self._holds_labels(column) or self._is_list(column))
        ]
        if not doubtful:
            return
        text = f"{' and '.join(map(quote, doubtful))} may hold votes"
        all_columns = [vote.column for vote in votes] + doubtful
        option = f"--vote-columns {shlex.quote(','.join(all_columns))}"
        if settled or enough:
            self.report.warn(Problem(f"{text}, but will only be kept as extras.", option=option))
        else:
            raise Refusal(f"{text}. Say which columns are votes.", option=option)

    def _holds_labels(self, column: str, *, share: float = 0.5) -> bool:
        """Whether more than this share of its first cells are labels."""
        values = self.columns.samples[column]
        # A person may be known by an initial that is also a label's alias.
        hits = [cell for cell in values if cells.find_label(cell, self.task) is not None]
        if len(hits) <= len(values) / 2:
            hits = [cell for cell in hits if len(cells.word(cell)) > 1]
        return len(hits) > share * len(values)

    def _is_list(self, column: str) -> bool:
        def is_list(cell: Any) -> bool:
            entries = cells.listed(cell)
            several = len(entries) > 1 or isinstance(cell, list) or cells.word(cell).startswith("[")
            return several and any(cells.find_label(entry, self.task) is not None for entry in entries)

        values = [cell for cell in self.columns.samples[column] if cells.find_label(cell, self.task) is None]
        share = 0 if names.plain(column) in names.VOTE_LISTS else 0.5
        return sum(map(is_list, values)) > share * len(self.columns.samples[column])
