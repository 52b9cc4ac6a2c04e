"""The prompts of a project: its task's, and the lead's own."""

import re
from pathlib import Path

import pydantic

from annotate.activity import Actor, record
from annotate.models import Project
from annotate.tasks import Prompt, parse_prompt
from annotate.tasks.definition import PROMPT_NAME
from annotate.tasks.loading import MAX_TASK_BYTES
from tercet.base.text import quote, suggest
from tercet.errors import TercetError


def project_prompts(project: Project) -> dict[str, Prompt]:
    own = {
        prompt.name: Prompt.model_validate_json(prompt.definition)
        for prompt in project.prompts.order_by("name")
    }
    return project.task.prompts | own


def default_prompt(project: Project) -> str:
    """The first in the project's language, or else the first of all, or none."""
    prompts = project_prompts(project)
    language = project.language.partition("-")[0]
    return min(prompts, key=lambda name: prompts[name].language != language, default="")


def find_prompt(project: Project, name: str) -> Prompt:
    prompts = project_prompts(project)
    if name not in prompts:
        raise TercetError(f"This project has no prompt {quote(name)}. {suggest(name, prompts)}")
    return prompts[name]


def checked_prompt(project: Project, **parts: object) -> Prompt:
    try:
        prompt = Prompt.model_validate(parts)
        prompt.check(project.task.judged)
    except pydantic.ValidationError as error:
        raise TercetError(error.errors()[0]["msg"]) from None
    except ValueError as error:
        raise TercetError(f"This prompt is refused: {error}.") from None
    return prompt


def save_prompt(project: Project, name: str, prompt: Prompt, *, by: Actor | None = None) -> None:
    if not re.fullmatch(PROMPT_NAME, name):
        raise TercetError(f"{quote(name)} cannot name a prompt. Use up to 40 of a-z, 0-9 and -.")
    if name in project.task.prompts:
        raise TercetError(f"{quote(name)} is one of the task's own prompts. Choose another name.")
    project.prompts.update_or_create(name=name, defaults={"definition": prompt.model_dump_json()})
    record(by, f"Saved the prompt {name}", project=project)


def save_prompt_file(project: Project, path: Path, *, by: Actor | None = None) -> str:
    """Store the prompt in a YAML file under the file's name, and return that name."""
    with path.open("rb") as file:
        prompt = parse_prompt(file.read(MAX_TASK_BYTES + 1), task=project.task.judged, origin=path.name)
    name = path.stem.lower().replace("_", "-")
    save_prompt(project, name, prompt, by=by)
    return name
