"""Items whose answer volunteers are shown: as an example in any version of the manual, or in practice.

An item is such an example whoever typed its texts, and whatever their letter case and spacing.
"""

from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Q, QuerySet

from annotate import display
from annotate.items.counting import settle
from annotate.models import Event, Exercise, Item, Project
from annotate.sameness import sameness
from annotate.tasks import Fields, Task
from tercet.base import bulk
from tercet.base.text import counted, fold

Texts = Mapping[str, str]  # by the field's name, with each target as [[word]]

_SAME_TEXTS = "Volunteers are shown the answer to the same texts."
_FEW = 50  # for so many examples, the database finds the likely items faster than reading them all


def shown_texts(project: Project) -> list[Texts]:
    """The texts whose answer volunteers can read now, or could once."""
    practice = project.exercises.filter(kind=Exercise.Kind.PRACTICE)
    shown: list[Texts] = [
        display.as_written(project.task, fields) for fields in practice.values_list("fields", flat=True)
    ]
    for examples in project.manuals.values_list("examples", flat=True):
        shown += [example["fields"] for example in examples]
    return shown


def is_shown(project: Project, fields: Fields) -> bool:
    task = project.task
    shown = {_sameness(task, texts) for texts in shown_texts(project)}
    return _sameness(task, display.as_written(task, fields)) in shown


def mark_items_showing(project: Project, shown: Sequence[Texts]) -> int:
    """End the voting on each item with these newly shown texts, and return their number."""
    if not shown:
        return 0
    items = Item.objects.filter(project=project)
    if len(shown) <= _FEW:
        items = items.filter(Q(*map(_might_have, shown), _connector=Q.OR))
    return _mark(project, items, shown)


def mark_new_items(project: Project, items: QuerySet[Item]) -> int:
    """End the voting on those of these items whose texts have been shown, and return their number."""
    return _mark(project, items, shown_texts(project))


def count_examples(project: Project) -> int:
    return Item.objects.filter(project=project, is_example=True).count()


def describe_marked(items: int) -> str:
    return (
        f"Volunteers are shown the answer to {counted(items, 'item')} of this project. "
        "Nobody is asked to label such an item, and it is excluded if it is short of votes."
    )


def _mark(project: Project, items: QuerySet[Item], shown: Sequence[Texts]) -> int:
    task = project.task
    unmarked = items.filter(is_example=False, control=None).order_by("pk")
    # The search column is quick to read. It ignores accents, so the texts themselves have the last word.
    rough = {_rough_form(task, texts) for texts in shown}
    likely = []
    for pk, search in unmarked.values_list("pk", "search").iterator(5000):
        searched_texts = search.split("\n")[1:]  # the first line is the item's id
        if _squeezed(searched_texts) in rough:
            likely.append(pk)
    exact = {_sameness(task, texts) for texts in shown}
    marked = 0
    for pk in likely:
        with bulk.short_step():
            item = unmarked.filter(pk=pk).select_for_update(no_key=True).first()
            if item and _sameness(task, display.as_written(task, item.fields)) in exact:
                item.project = project
                item.is_example = True
                item.save(update_fields=["is_example"])
                item.events.create(kind=Event.Kind.EXAMPLE, text=_SAME_TEXTS)
                settle(item)
                marked += 1
    return marked


def _sameness(task: Task, texts: Texts) -> tuple[int, ...]:
    return tuple(sameness(texts[field.name]) for field in task.fields)


def _rough_form(task: Task, texts: Texts) -> str:
    return _squeezed(fold(texts[field.name]) for field in task.fields)


def _squeezed(texts: Iterable[str]) -> str:
    """Without spacing, and without the brackets that mark a target."""
    words = "".join(texts).split()
    return "".join(words).replace("[", "").replace("]", "")


def _might_have(texts: Texts) -> Q:
    """The items that hold the longest word of these texts."""
    words = fold(" ".join(texts.values())).replace("[[", " ").replace("]]", " ").split()
    return Q(search__contains=max(words, key=len, default=""))
