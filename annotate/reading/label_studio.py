"""Label Studio's JSON export, as a table with one row a vote."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from annotate.reading import names
from annotate.reading.report import Refusal
from annotate.reading.table import Row
from tercet.base.text import quote

_OURS = {*names.ROLES["label"], *names.ROLES["voter"]}


def is_label_studio(task: Any) -> bool:
    if not (isinstance(task, dict) and isinstance(task.get("data"), dict)):
        return False
    return "annotations" in task or task.keys() <= {"id", "data", "predictions", "meta"}


def vote_rows(tasks: Iterable[Row], is_label: Callable[[str], bool]) -> Iterator[Row]:
    for number, task in tasks:
        try:
            if isinstance(task, Refusal):
                raise task
            item = _item(task)
            votes = _votes(task, is_label)
            yield from ((number, item | vote) for vote in votes)
        except Refusal as refusal:
            yield number, refusal
        except (KeyError, TypeError, AttributeError):
            yield number, Refusal("This is not a task as Label Studio exports it.")


def _item(task: dict[str, Any]) -> dict[str, Any]:
    item = {f"data.{key}" if names.plain(key) in _OURS else key: value for key, value in task["data"].items()}
    if not any(names.plain(key) in names.ROLES["id"] for key in item):
        item["id"] = task.get("id")
    return item


def _votes(task: dict[str, Any], is_label: Callable[[str], bool]) -> list[dict[str, Any]]:
    votes = []
    for annotation in task.get("annotations", ()):
        chosen = [
            choice for part in annotation["result"] for choice in part.get("value", {}).get("choices", [])
        ]
        if annotation.get("was_cancelled") or not chosen:
            continue  # a skip is no vote
        chosen = [
            choice for choice in chosen if is_label(choice)
        ] or chosen  # the rest answer other questions
        if len(chosen) > 1:
            raise Refusal(
                f"One annotation chooses {' and '.join(map(quote, chosen))}, and a vote is one label."
            )
        person = annotation.get("completed_by")
        name = person.get("email") or person.get("id") if isinstance(person, dict) else person
        voter = f"Label Studio user {name}" if isinstance(name, int) else name
        votes.append({"annotator": voter, "label": chosen[0]})
    return votes or [{"annotator": None, "label": None}]
