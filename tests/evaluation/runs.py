"""Running a run to its end."""

from evaluation.runs.results import as_json
from tercet.jobs.running import run_here


def finish(run):
    run_here(run.job)
    run.refresh_from_db()
    return as_json(run)
