"""Finding and reading releases."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Final

from adjudicate.models import Release
from adjudicate.releases.stored_facts import Facts
from adjudicate.snapshots import ItemSnapshot
from adjudicate.stored_form import from_stored, group_from_stored
from adjudicate.summary import Summary, summarise
from annotate.models import Project
from annotate.projects import find_project
from tercet.base.text import counted, quote
from tercet.errors import TercetError

_CHANGES: Final = (
    "added",
    "removed",
    "with another verdict",
    "in another split",
    "with other votes or another ruling",
)


def find_release(name: str) -> Release:
    """The release that `slug@3` names."""
    slug, _, number = name.partition("@")
    releases = {str(release.number): release for release in Release.of(find_project(slug))}
    if number in releases:
        return releases[number]
    if not releases:
        raise TercetError(f"{quote(slug)} has no release yet. Make one with: tercet release {slug}")
    raise TercetError(f"{quote(name)} names no release. The latest is {slug}@{list(releases)[-1]}.")


def checksum(project: Project, manual: int, stored_items: Iterable[str]) -> str:
    """SHA-256 of the task, the manual and the items, a line each."""
    version = project.manuals.get(number=manual)
    head = [project.definition, json.dumps([version.number, version.text, version.examples], sort_keys=True)]
    digest = hashlib.sha256("\n".join(head).encode())
    for line in stored_items:
        digest.update(b"\n" + line.encode())
    return digest.hexdigest()


def stored_snapshots(release: Release) -> Iterator[str]:
    return release.items.order_by("number").values_list("entry", flat=True).iterator(2000)


def verify(release: Release) -> None:
    if checksum(release.project, release.manual, stored_snapshots(release)) != release.checksum:
        raise TercetError(
            f"{release} no longer matches its checksum: the database was altered. Restore a backup."
        )


def release_snapshots(release: Release) -> Iterator[ItemSnapshot]:
    return map(from_stored, stored_snapshots(release))


def facts_of(release: Release) -> Facts:
    return release.facts


def release_summary(release: Release) -> Summary:
    groups = dict(map(group_from_stored, facts_of(release)["groups"]))
    return summarise(groups, task=release.project.task)


def split_sizes(release: Release) -> dict[str, int]:
    return {split: sum(labels) for split, labels in facts_of(release)["splits"]}


def empty_splits(release: Release) -> list[str]:
    """The splits that its shares name and that hold no item."""
    return [name for name, _ in release.shares if name not in split_sizes(release)]


def describe_release(release: Release) -> Iterator[str]:
    """What it holds and what changed, in sentences."""
    facts = facts_of(release)
    sizes = split_sizes(release)
    splits = ", ".join(f"{size:,} {split}" for split, size in sizes.items())
    yield f"{counted(sum(sizes.values()), 'item')}: {splits}. Left out: {facts['pending']:,} pending."
    if changes := facts["changes"]:
        told = [f"{counted(changes[what], 'item')} {what}" for what in _CHANGES if changes[what]]
        if changes["manual"]:
            told.append("a new manual")
        yield f"Since release {changes['since']}: {', '.join(told)}."
        if changes["in another split"]:
            yield "Items have changed their split, so scores on earlier releases cannot be compared with new ones."
    if not sizes:
        yield "It is empty, because its import was undone while it was being made. Make another."
    elif empty := empty_splits(release):
        yield f"No item is in {' or '.join(empty)}. Make another release with larger shares for the small splits."
    if {"dev", "validation"} <= sizes.keys():
        yield "dev and validation are two separate splits here."
    if shared := facts["shared_sentences"]:
        yield shared_sentences_note(shared)


def shared_sentences_note(shared: int) -> str:
    return f"{counted(shared, 'sentence is', 'sentences are')} in more than one split."
