"""Setting a person's votes aside, and putting them back, as a job."""

from typing import NotRequired, TypedDict

from django.urls import reverse

from annotate.jobs.starting import JobResult, project_of, start_job
from annotate.models import Member
from annotate.people.setting_aside import (
    Recount,
    choose,
    finish_recounts,
    recount_person,
    set_aside,
    votes_of,
)
from tercet.base.text import counted
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler

_LONG_VOTES = 500


class _SetAsideParams(TypedDict):
    member: int
    aside: NotRequired[bool]  # only from version 0.1.0, which left the choice itself to the job


def start_setting_aside(member: Member, *, aside: bool, by: Member | None = None) -> Job:
    """The choice holds at once, and the job brings the person's items into line with it."""
    choose(member, aside=aside, by=by)
    long = votes_of(member)[_LONG_VOTES:].exists()
    title = "Setting votes aside" if aside else "Putting votes back"
    return start_job(
        member.project, "set-aside", title=title, long=long, params=_SetAsideParams(member=member.pk)
    )


@handler("set-aside")
def _set_aside(step: Step) -> None:
    job = step.job
    params: _SetAsideParams = job.params
    member = Member.objects.get(pk=params["member"])
    later = Job.objects.filter(scope=job.scope, kind=job.kind, params__member=member.pk, pk__gt=job.pk)
    if "aside" in params and not later.exists():
        recount = set_aside(member, aside=params["aside"])
    else:
        recount = recount_person(member)
    page = reverse("project", args=[member.project.slug])
    step.finish(JobResult(page=page, message=_describe(member, recount)))


@handler("recount")
def _recount(step: Step) -> None:
    """Queued by the upgrade from version 0.1.0, for people whose votes it left in the wrong state.

    It has no params but the project.
    """
    project = project_of(step)
    finish_recounts(project)
    step.finish(JobResult(page=reverse("project", args=[project.slug])))


def _describe(member: Member, recount: Recount) -> str:
    if recount.aside:
        sentences = [f"Set aside {counted(recount.votes, 'vote')} of {member.name}; their slots are open."]
    else:
        sentences = [f"Counting {counted(recount.counted, 'vote')} of {member.name} again."]
        surplus = recount.votes - recount.counted
        if surplus:
            sentences.append(f"For {surplus:,} more, another vote has the place.")
    if recount.stranded:
        examples = counted(recount.stranded, "item that is an example", "items that are examples")
        sentences.append(f"Left out, since no new vote could be blind: {examples} in the manual.")
    return " ".join(sentences)
