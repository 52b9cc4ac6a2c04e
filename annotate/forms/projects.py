"""A new project, and its settings."""

from typing import Any

from django import forms

from annotate.tasks import Task, builtin_tasks, parse_task
from annotate.tasks.definition import MAX_VOTES
from annotate.tasks.loading import MAX_TASK_BYTES, task_from_words
from tercet.base.forms import Form, TextField


def _language_field() -> forms.CharField:
    return forms.CharField(
        label="Language of the texts",
        help_text="A code such as sk, it or en. It picks the starter manual, and how to read files saved by Excel.",
        required=False,
        max_length=20,
    )


class NewProjectForm(Form):
    title = forms.CharField(max_length=120)
    task = forms.ChoiceField(widget=forms.RadioSelect, initial="nli4")
    texts = forms.CharField(
        label="The texts of an item",
        help_text="With commas between them: First sentence, Second sentence",
        required=False,
    )
    question = forms.CharField(help_text="Such as: Do the two say the same?", required=False, max_length=300)
    labels = TextField(
        help_text="One a line, with its explanation after a colon: Same: either could replace the other",
        rows=4,
        required=False,
    )
    task_file = forms.FileField(
        label="Or a task definition", help_text="A YAML or JSON file.", required=False
    )
    own_task = ("texts", "question", "labels", "task_file")
    language = _language_field()
    votes = forms.IntegerField(
        label="Votes for each item",
        help_text="The author's vote counts as one. Leave this empty for the task's own number, usually 3.",
        required=False,
        min_value=1,
        max_value=MAX_VOTES,
    )
    slug = forms.CharField(
        label="Short name",
        help_text="For addresses and commands. Made from the title if left empty.",
        required=False,
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        pairs_first = sorted(builtin_tasks().values(), key=lambda task: (len(task.fields) == 1, task.name))
        self.offer("task", [(task.name, f"{task.title} ({task.name})") for task in pairs_first])

    def chosen_task(self) -> Task:
        data = self.cleaned_data
        if file := data["task_file"]:
            return parse_task(file.read(MAX_TASK_BYTES + 1), origin=file.name)
        if data["texts"] or data["labels"]:
            return task_from_words(
                title=data["title"], texts=data["texts"], question=data["question"], labels=data["labels"]
            )
        return builtin_tasks()[data["task"]]


class SettingsForm(Form):
    title = forms.CharField(max_length=120)
    description = TextField(help_text="Everyone who is invited reads this.", required=False, max_length=2000)
    language = _language_field()
    leads_vote = forms.BooleanField(
        label="Leads and reviewers cast counted votes",
        help_text="They can see everyone's votes, so theirs are not blind. If one of them wrote the imported "
        "pairs, link them to the author on the People page first.",
        required=False,
    )
