"""The dataset card. Every figure comes from the data, and every claim about people from the lead."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import yaml

from adjudicate.exports.dataset import Dataset
from adjudicate.snapshots import VoteSnapshot
from adjudicate.summary import COEFFICIENT_TITLES, Summary
from adjudicate.verdicts import Status
from annotate.tasks import UNDECIDED
from tercet.base.markup import escape_markdown, fenced, markdown_table
from tercet.base.text import counted

# What only the lead can say, each with its heading.
WRITTEN = {
    "purpose": "Purpose",
    "annotators": "Who the annotators are",
    "personal": "Personal information",
    "licence": "Licence",
}
_DTYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_SOURCES_SHOWN = 50
_RULES = {
    "majority": "An item is gold if all its votes agree. If more than half agree it takes their label and is not gold.",
    "graded": "An item's score is its mean grade. It is gold if the grades are equal, and has a label that is not "
    "gold if they differ on one side of the scale.",
}


class SplitFacts(NamedTuple):
    name: str
    size: int  # bytes
    summary: Summary


@dataclass
class Origins:
    """Where a dataset's votes came from."""

    cast_here: int = 0
    imported: int = 0
    by_author: int = 0

    def add(self, vote: VoteSnapshot) -> None:
        if vote.counted and vote.time:
            self.cast_here += 1
        elif vote.counted:
            self.imported += 1
        if vote.by_author:
            self.by_author += 1


def write_card(
    dataset: Dataset,
    *,
    summary: Summary,
    columns: dict[str, type],
    splits: list[SplitFacts],
    origins: Origins,
) -> str:
    sections = [
        f"# {escape_markdown(dataset.title)}",
        _opening(dataset, summary),
        *_written(dataset, "purpose"),
        *_contents(summary, splits),
        *map(escape_markdown, dataset.notes),
        *_procedure(dataset, summary, origins),
        *_written(dataset, "annotators"),
        *_agreement(dataset.summary),
        *_audit(dataset),
        *_models(dataset),
        *_written(dataset, "personal"),
        *_written(dataset, "licence"),
    ]
    return f"---\n{_metadata(dataset, columns, splits)}---\n\n" + "\n\n".join(sections) + "\n"


def _opening(dataset: Dataset, summary: Summary) -> str:
    task = escape_markdown(dataset.task.title or dataset.task.name)
    contents = f"{counted(summary.items, 'item')}. Task: {task}."
    if not dataset.release:
        return f"{contents} This is a live project, not a release."
    part = "the gold part of " if dataset.only_gold else ""
    return f"{contents} This is {part}release {dataset.release}."


def _metadata(dataset: Dataset, columns: dict[str, type], splits: list[SplitFacts]) -> str:
    licence = dataset.written.get("licence", "")
    metadata = {
        "pretty_name": dataset.title,
        "language": [dataset.language.partition("-")[0]] if dataset.language else None,
        "license": licence or None,
        "task_categories": ["text-classification"],
        "dataset_info": {
            "features": [{"name": heading, "dtype": _DTYPES[kind]} for heading, kind in columns.items()],
            "splits": [
                {"name": split.name, "num_bytes": split.size, "num_examples": split.summary.items}
                for split in splits
            ],
            "dataset_size": sum(split.size for split in splits),
        },
        "configs": [
            {
                "config_name": "default",
                "data_files": [{"split": split.name, "path": f"data/{split.name}-*"} for split in splits],
            }
        ],
    }
    known = {key: value for key, value in metadata.items() if value}
    return yaml.safe_dump(known, sort_keys=False, allow_unicode=True)


def _written(dataset: Dataset, topic: str) -> list[str]:
    return [f"## {WRITTEN[topic]}", dataset.written.get(topic) or "Not stated."]


def _contents(summary: Summary, splits: list[SplitFacts]) -> Iterator[str]:
    gold = summary.statuses[Status.GOLD]
    names = list(summary.task.judged.label_names)
    if summary.statuses[Status.UNDECIDED]:
        names.append(UNDECIDED)

    def row(title: str, labels: Counter[str]) -> list[object]:
        return [title, *(labels[name] for name in names), labels.total()]

    yield "## Contents"
    yield markdown_table(["Label", "Items"], [[name, summary.outcomes[name]] for name in names])
    yield markdown_table(["Gold", "Items"], [["Yes", gold], ["No", summary.items - gold]])
    yield markdown_table(
        ["Split", *names, "Items"], [row(split.name, split.summary.outcomes) for split in splits]
    )
    if any(summary.sources):
        ranked = sorted(summary.sources.items(), key=lambda pair: -pair[1].total())
        rows = [row(source or "No source", labels) for source, labels in ranked[:_SOURCES_SHOWN]]
        if rest := ranked[_SOURCES_SHOWN:]:
            together: Counter[str] = sum((labels for _, labels in rest), Counter())
            rows.append(row(f"{len(rest):,} smaller sources", together))
        yield markdown_table(["Source", *names, "Items"], rows)


def _procedure(dataset: Dataset, summary: Summary, origins: Origins) -> Iterator[str]:
    task = dataset.task
    account = dataset.account
    yield "## How the labels were made"
    meanings = [", ".join(filter(None, [label.title, label.explanation])) for label in task.labels]
    yield markdown_table(["Label", task.question or "Meaning"], zip(task.label_names, meanings, strict=True))
    voted = summary.items - summary.given
    if voted:
        yield (
            f"{counted(voted, 'item has', 'items have')} {counted(dataset.wanted, 'vote')} each. {_RULES[task.rule]} "
            f"Otherwise it is {UNDECIDED}. The `votes_` columns count the votes for each label."
        )
        yield (
            f"Of the {summary.votes:,} votes, {origins.cast_here:,} were cast in Tercet by people who saw the texts "
            f"and the manual, and {origins.imported:,} were imported from files. {origins.by_author:,} are "
            "marked as the label that the item's author intended."
        )
    if summary.given:
        yield f"{counted(summary.given, 'item was', 'items were')} imported with a final label and no votes."
    if dataset.leads_voted:
        yield "Leads or reviewers, who could see the other votes, were allowed to cast counted votes."
    topped_up = sum(items for group, items in summary.groups.items() if group.first)
    if topped_up:
        yield f"{counted(topped_up, 'item')} had extra votes, which count in the label but not in agreement."
    ruled = sum(items for group, items in summary.groups.items() if group.ruling is not None)
    if ruled:
        yield f"On {counted(ruled, 'item')} a reviewer's ruling replaces the votes' label. None of them is gold."
    if account.set_aside:
        yield f"The lead set aside {counted(account.set_aside, 'vote')}, which count nowhere."
    if account.excluded:
        yield f"Reviewers excluded or replaced {counted(account.excluded, 'item')}."
    if account.votes_left_out:
        yield (
            f"The imported files had {counted(account.votes_left_out, 'more vote')}. Only the first "
            f"{dataset.wanted} of each item were imported."
        )
    if account.stranded:
        yield f"Left out: {counted(account.stranded, 'item')} short of votes whose answer the manual shows."
    if dataset.pending:
        yield f"Left out: {counted(dataset.pending, 'item')} still short of votes."
    if dataset.only_gold:
        yield (
            f"Only the gold items are included. The checksum, the agreement and any audit or model results "
            f"are those of all {counted(dataset.summary.finished, 'finished item')}."
        )


def _agreement(summary: Summary) -> Iterator[str]:
    if not summary.votes:
        return
    rows = []
    for name, figure in summary.agreement.items():
        value = "undefined" if figure.value is None else f"{figure.value:.3f}"
        rows.append([COEFFICIENT_TITLES[name], value, figure.interval, figure.n])
    yield "## Agreement"
    yield markdown_table(["Figure", "Value", "95% interval", "Items"], rows)


def _audit(dataset: Dataset) -> Iterator[str]:
    audit = dataset.account.audit
    if not audit:
        return
    text = escape_markdown(dataset.task.fields[-1].heading.lower())
    yield "## Audit"
    whose = "of this release" if dataset.release else "that the project then had"
    yield f"Made on {audit['date']}, of {counted(audit['count'], 'item')} {whose}."
    if audit["accuracy"] is not None:
        yield (
            f"From the {text} alone, a cross-validated word model guesses {audit['accuracy']:.1%} of the labels. "
            f"Always giving the commonest label gets {audit['commonest']:.1%}."
        )
    by_label = []
    for row in audit["labels"]:
        words = ", ".join(give_away["word"] for give_away in row["words"])
        by_label.append([row["label"], f"{row['length']:.1f}", f"{row['overlap']:.0%}", words])
    headings = ["Label", "Mean words", "Share also in the other text", "Words that give it away"]
    yield markdown_table(headings, by_label)
    by_source = [
        [source["name"], source["count"], f"{source['accuracy']:.1%}", f"{source['commonest']:.1%}"]
        for source in audit["by_source"]
        if source["accuracy"] is not None
    ]
    if by_source:
        yield markdown_table(["Source", "Items", "Guessed", "Commonest label"], by_source)
    yield f"Near-duplicates of another item: {audit['near_duplicates']:,}."


def _models(dataset: Dataset) -> Iterator[str]:
    used = {result["Prompt"] for result in dataset.results}
    language = dataset.language.partition("-")[0] or "en"
    prompts = {
        name: prompt
        for name, prompt in dataset.prompts.items()
        if name in used or prompt.language in ("", language)
    }
    if prompts:
        yield "## Prompts"
        yield "A language model is scored by the likelihood of each label's continuation, after a space."
    for name, prompt in prompts.items():
        yield f"### {name}"
        yield fenced(prompt.description + prompt.template)
        yield markdown_table(["Label", "Continuation"], prompt.choices.items())
    if dataset.results:
        yield "## Model results"
        yield markdown_table(list(dataset.results[0]), [list(result.values()) for result in dataset.results])
