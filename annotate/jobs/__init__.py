"""A project's background jobs: what all kinds share, and the kinds that this app runs.

Workers find the handlers by importing this package.
"""

from annotate.jobs.imports import preview, start_import, start_preview, start_undo
from annotate.jobs.recounts import start_setting_aside
from annotate.jobs.starting import (
    LONG_ITEMS,
    JobResult,
    actor_of,
    can_be_cancelled,
    cancel_job,
    open_jobs,
    project_of,
    start_job,
)

__all__ = [
    "LONG_ITEMS",
    "JobResult",
    "actor_of",
    "can_be_cancelled",
    "cancel_job",
    "open_jobs",
    "preview",
    "project_of",
    "start_import",
    "start_job",
    "start_preview",
    "start_setting_aside",
    "start_undo",
]
