"""Working out what each column holds, from its heading, its values and the user's options."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from annotate.reading import cells, names
from annotate.reading.columns import Columns, checked_mapping, take_fields
from annotate.reading.layout import VOTE_FLAGS, Layout, VoteColumn
from annotate.reading.options import ReadingOptions
from annotate.reading.own_exports import check_texts_survived, exported_columns
from annotate.reading.report import Problem, Refusal, Report
from annotate.tasks import Task
from tercet.base.text import quote


def understand(
    samples: dict[str, list[Any]], *, task: Task, wanted: int, options: ReadingOptions, report: Report
) -> Layout:
    usual = names.field_names(task)
    columns = Columns(samples, checked_mapping(options, [*usual, *task.offset_names, *names.ROLES]))
    listed = list(dict.fromkeys(columns.named(heading) for heading in options.vote_columns))
    columns.free = [column for column in columns.free if column not in listed]
    for value, column in exported_columns(samples, task).items():
        if value in (*task.value_names, "id", "source", "split"):
            columns.assume(value, column)
    layout = Layout(take_fields(columns, usual, report))
    guessed = {name: column for name, column in layout.roles.items() if name not in columns.mapped}
    check_texts_survived(samples, guessed)
    optional = names.offset_names(task) | {role: names.ROLES[role] for role in ("id", "source", "split")}
    for role, spellings in optional.items():
        if column := columns.take(role, spellings, best_first=True):
            layout.roles[role] = column
    if clash := set(listed) & set(layout.roles.values()):
        raise Refusal("This column is given two meanings.", column=clash.pop(), option="--vote-columns A,B,C")
    _Votes(columns, layout, task, wanted, options, report).understand(listed)
    used = layout.meanings(task)
    layout.extras = [column for column in samples if column not in used]
    return layout


@dataclass
class _Votes:
    """Finds the votes, or else the final labels."""

    columns: Columns
    layout: Layout
    task: Task
    wanted: int
    options: ReadingOptions
    report: Report

    def understand(self, listed: list[str]) -> None:
        layout = self.layout
        layout.votes = [self._vote_column(column) for column in listed or self._recognised()]
        self._pair_with_names()
        author = self.columns.take("author", names.ROLES["author"], best_first=True)
        author_votes = bool(author) and (
            self._holds_labels(author, share=0) or not self.columns.samples[author]
        )
        if not any(self.columns.samples[vote.column] for vote in layout.votes):
            self._read_label_column(has_author_vote=author_votes and bool(self.columns.samples[author]))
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
        self._question_the_rest(settled=bool(listed or self.options.label_is or "label" in layout.roles))

    def _recognised(self) -> list[str]:
        found = []
        for column in self.columns.free:
            name = names.plain(column)
            if names.NUMBERED_VOTE.fullmatch(name):
                found.append(column)
            elif name in names.VOTE_LISTS:
                found += [column] if self._is_list(column) or self._holds_labels(column) else []
            elif name in names.ROLES["voter"]:
                found += [column] if self._holds_labels(column) else []
        found += self._first_of_series(found)
        numbered = any(names.NUMBERED_VOTE.fullmatch(names.plain(column)) for column in found)
        # Beside label1, a column annotator1 holds names. Alone it holds votes, however badly spelt.
        found += [
            column
            for column in self.columns.free
            if names.PERSON.fullmatch(names.plain(column))
            and (self._holds_labels(column) or not (numbered or names.plain(column).endswith("id")))
        ]
        in_order = [column for column in self.columns.free if column in found]
        self.columns.free = [column for column in self.columns.free if column not in found]
        return in_order

    def _first_of_series(self, numbered: list[str]) -> list[str]:
        """The bare heading before `Label 2`, before pandas' `Label.1`, or before the same heading again."""
        if not numbered or (names.plain(numbered[0])[-1] in "01" and not numbered[0].endswith(".1")):
            return []
        stem = names.plain(numbered[0]).rstrip("0123456789")
        before = self.columns.free[: self.columns.free.index(numbered[0])]
        return [column for column in before if names.plain(column) == stem]

    def _consider_label_beside_votes(self, *, author_votes: bool, author_named: bool) -> None:
        """It is an extra. But where one vote is short, it may be the author's, so that is asked or said."""
        votes, options = self.layout.votes, self.options
        labels = [column for column in self.columns.free if names.plain(column) == "label"]
        label = self.columns.mapped.get("label") or next(iter(labels), "")
        short = (
            len(votes) < self.wanted and not author_votes and not any(v.is_list or v.by_author for v in votes)
        )
        if label and short and options.label_is == "author":
            votes.insert(0, VoteColumn(label, voter="Author", by_author=True))
        elif label and short and author_named and options.author_first:
            text = "The author's vote could be this or the first of the votes. Say which."
            raise Refusal(text, column=label, option="--label-is author, or --map author=")
        elif label and (short or options.label_is):
            text = "Beside votes, this is only kept as an extra."
            self.report.warn(
                Problem(text, label, "--label-is author, if it is the author's vote" if short else "")
            )

    def _vote_column(self, column: str) -> VoteColumn:
        if self._is_list(column):
            return VoteColumn(column, is_list=True)
        name = names.plain(column)
        nameless = names.NUMBERED_VOTE.fullmatch(name) or name in (*names.VOTE_LISTS, *names.ROLES["label"])
        return VoteColumn(column, voter="" if nameless else column, by_author=name in names.ROLES["author"])

    def _pair_with_names(self) -> None:
        people = {m[1] or m[2]: c for c in self.columns.free if (m := names.PERSON.fullmatch(names.plain(c)))}
        for place, vote in enumerate(self.layout.votes):
            numbered = names.NUMBERED_VOTE.fullmatch(names.plain(vote.column))
            if numbered and numbered[1] in people:
                self.layout.votes[place] = replace(vote, voter_column=people[numbered[1]])
                self.columns.free.remove(people[numbered[1]])
        if (
            len(self.layout.votes) == 1
            and not (vote := self.layout.votes[0]).is_list
            and not vote.voter_column
        ):
            self._read_row_per_vote(vote.column)

    def _read_row_per_vote(self, column: str) -> bool:
        if voter := self.columns.take("voter", names.ROLES["voter"], best_first=True):
            self.layout.votes = [VoteColumn(column, voter_column=voter)]
            self.layout.row_per_vote = True
            for flag in VOTE_FLAGS:
                if flags := self.columns.recognise(flag, (names.plain(flag),)):
                    self.layout.flags[flag] = flags
        return bool(voter)

    def _read_label_column(self, *, has_author_vote: bool) -> None:
        columns, label_is = self.columns, self.options.label_is
        names_voters = any(names.plain(column) in names.ROLES["voter"] for column in columns.free)
        if has_author_vote and not (names_voters or columns.mapped.get("voter")):
            return
        # A mean score is no one's vote, so it makes the file a finished one.
        if (
            self.task.outcomes
            and label_is != "author"
            and not names_voters
            and (score := columns.take("score", names.ROLES["score"]))
        ):
            self.layout.roles["score"], label_is = score, "final"
        label = columns.take("label", names.ROLES["label"])
        gold = columns.take("gold", names.ROLES["gold"])
        if gold and not label and self._holds_labels(gold):
            label, gold = gold, ""
        if not label or not columns.samples[label]:
            is_votes_export = {"voter", "counted", "by_author"} <= set(columns.free)
            if is_votes_export or (label_is and not label and "score" not in self.layout.roles):
                raise Refusal("No column holds labels. Say which does.", option="--map label=COLUMN")
            return
        if not label_is and self._read_row_per_vote(label):
            return
        says_gold = bool(gold) and any(cells.yes_or_no(cell) is not None for cell in columns.samples[gold])
        if label_is == "author" or (not label_is and not says_gold and self.options.author_first):
            self.layout.votes.insert(0, VoteColumn(label, voter="Author", by_author=True))
        elif label_is == "final" or says_gold:
            self.layout.votes = []
            self.layout.roles |= {"label": label, "gold": gold} if says_gold else {"label": label}
        else:
            raise Refusal(
                "This could be the author's vote, with more votes to come, or the final label. Say which.",
                column=label,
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
        enough = len(votes) >= self.wanted or self.layout.row_per_vote or any(v.is_list for v in votes)
        expected = (*names.ROLES["label"], *names.ROLES["gold"])
        doubtful = [
            column
            for column in self.columns.free
            if names.plain(column) not in expected and (self._holds_labels(column) or self._is_list(column))
        ]
        if not doubtful:
            return
        text = f"{' and '.join(map(quote, doubtful))} may hold votes"
        option = "--vote-columns " + shlex.quote(",".join([*(vote.column for vote in votes), *doubtful]))
        if settled or enough:
            self.report.warn(Problem(f"{text}, but will only be kept as extras.", option=option))
        else:
            raise Refusal(f"{text}. Say which columns are votes.", option=option)

    def _holds_labels(self, column: str, *, share: float = 0.5) -> bool:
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
