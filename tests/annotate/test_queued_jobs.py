"""The stored params and results of this app's jobs. A job that version 0.1.0 queued must still run."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate import jobs
from annotate.items.uploads import save_upload
from annotate.models import Activity, Item, Vote
from annotate.people.setting_aside import choose
from annotate.reading import ReadingOptions
from tercet.jobs import control
from tests.support import FIXTURES, import_rows, pairs, run_jobs

OPTIONS = {
    "mapping": {"source": ""},
    "vote_columns": [],
    "author_first": False,
    "first_votes": False,
    "label_is": "",
    "encoding": "",
    "literal_quotes": False,
    "sheet": "",
    "split": "train",
    "only_new": False,
}
REPORT_KEYS = {"name", "notes", "columns", "contents", "item_count", "complete", "errors", "warnings"}


@pytest.fixture
def upload(project):
    return save_upload(project, SimpleUploadedFile("votes.csv", (FIXTURES / "votes.csv").read_bytes()))


def result_of(project, kind, **params):
    """Run a job with exactly these params. That version logged a job when it queued it, so it adds no entry."""
    entries = Activity.objects.count()
    job = control.start(kind, scope=project.scope, title="Old", params={"project": project.pk, **params})
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error) == ("done", "")
    assert Activity.objects.count() == entries
    return job.result


def test_preview(project, upload):
    result = result_of(project, "preview", upload=upload.token, options=OPTIONS)
    preview = result.pop("preview")
    assert result == {"page": f"/projects/pairs/import/{upload.token}/"}
    assert set(preview) == REPORT_KEYS | {"repeats"}
    assert (preview["item_count"], preview["repeats"]) == (12, "")


@pytest.mark.parametrize(
    ("dry_run", "added", "verb"), [(False, 12, "Imported"), (True, 0, "This would import")]
)
def test_import(project, upload, dry_run, added, verb):
    result = result_of(project, "import", upload=upload.token, options=OPTIONS, dry_run=dry_run)
    assert set(result.pop("report")) == REPORT_KEYS
    assert result == {
        "added": added,
        "page": "/projects/pairs/",
        "message": f"{verb} 12 items with 36 votes.",
    }
    assert Item.objects.filter(split="train", source="").count() == added


def test_undo(project):
    import_rows(project, pairs(2))
    result = result_of(project, "undo-import", batch=project.imports.get().pk)
    assert result == {"page": "/projects/pairs/import/", "message": "The import is undone."}
    assert not Item.objects.exists()


def test_set_aside(project):
    import_rows(project, pairs(2))
    result = result_of(project, "set-aside", member=project.members.get().pk, aside=True)
    assert result == {
        "page": "/projects/pairs/",
        "message": "Set aside 2 votes of author; their slots are open.",
    }
    assert list(Vote.objects.values_list("place", flat=True)) == [None, None]


def test_the_recount_that_the_upgrade_queues(project):
    import_rows(project, pairs(1))
    choose(project.members.get(), aside=True)
    assert result_of(project, "recount") == {"page": "/projects/pairs/"}
    assert Vote.objects.get().place is None


def test_new_jobs_are_stored_with_the_same_keys(project, upload, lead):
    options = ReadingOptions(mapping={"source": ""}, split="train")
    file = {"project": project.pk, "upload": upload.token, "options": OPTIONS}
    by = lead.member
    assert jobs.start_preview(project, upload, options).params == file
    assert jobs.start_import(project, upload, options, by=by).params == {
        **file,
        "dry_run": False,
        "by": by.pk,
    }
    assert jobs.start_setting_aside(by, aside=True).params == {"project": project.pk, "member": by.pk}
    batch = project.imports.get()
    assert jobs.start_undo(batch, by=by).params == {"project": project.pk, "batch": batch.pk, "by": by.pk}
