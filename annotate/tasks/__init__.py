"""Task definitions: what is labelled, with which labels, and how it is exported."""

from annotate.tasks.definition import UNDECIDED, Fields, Prompt, Task
from annotate.tasks.loading import builtin_tasks, load_task, parse_prompt, parse_task

__all__ = [
    "UNDECIDED",
    "Fields",
    "Prompt",
    "Task",
    "builtin_tasks",
    "load_task",
    "parse_prompt",
    "parse_task",
]
