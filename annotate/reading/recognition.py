"""Working out what each column holds, from its heading, its values and the user's options."""

from annotate.reading import names
from annotate.reading.columns import Columns, checked_mapping, take_fields
from annotate.reading.layout import Layout
from annotate.reading.options import ReadingOptions
from annotate.reading.own_exports import check_texts_survived, exported_columns
from annotate.reading.report import Refusal, Report
from annotate.reading.table import Samples
from annotate.reading.vote_finder import VoteFinder
from annotate.tasks import Task


def understand(
    samples: Samples, *, task: Task, wanted: int, options: ReadingOptions, report: Report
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
    VoteFinder(columns, layout, task, wanted, options, report).find(listed)
    used = layout.meanings(task)
    layout.extras = [column for column in samples if column not in used]
    return layout
