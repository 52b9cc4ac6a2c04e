"""Small tools for writing tests."""

import csv
import io
import json
import re
import tempfile
from datetime import timedelta
from pathlib import Path

from django.test import Client
from django.utils import timezone

from annotate.items.importing import import_file
from annotate.models import Slot
from annotate.people.members import issue_token
from annotate.reading import ReadingOptions
from tercet.jobs import running

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared" / "data"
SNLI = SHARED / "snli" / "snli_1.0_dev.jsonl.gz"


def csv_rows(source):
    if isinstance(source, Path):
        source = source.read_bytes()
    text = source.decode("utf-8-sig") if isinstance(source, bytes) else source
    return list(csv.DictReader(io.StringIO(text, newline="")))


def words(response):
    return " ".join(re.sub("<[^>]+>", " ", response.text).split())


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def pairs(count, **columns):
    """Rows to import. `{}` in a value stands for the row's number."""
    columns = {"premise": "Premise {}.", "hypothesis": "Hypothesis {}.", "author": "Neutral", **columns}
    return [
        {
            name: value.format(n) if isinstance(value, str) else value
            for name, value in columns.items()
            if value is not None
        }
        for n in range(count)
    ]


def import_rows(project, rows, **options):
    with tempfile.TemporaryDirectory() as folder:
        return import_file(
            project, write_jsonl(Path(folder) / "rows.jsonl", rows), options=ReadingOptions(**options)
        )


def run_jobs():
    """Do what a worker would."""
    while step := running.claim(running.claimable()):
        running.run(step)


class Caller:
    """One member's use of the labelling routes."""

    def __init__(self, member):
        self.member = member
        self.client = Client(headers={"Authorization": f"Token {issue_token(member)}"})

    def ask(self, count=1):
        url = f"/api/v1/projects/{self.member.project.slug}/next/"
        return self.client.post(url, {"count": count}, content_type="application/json")

    def next(self, count=1):
        return self.ask(count).json()

    def take(self):
        return self.next()["assignments"][0]

    def vote(self, assignment, label="Neutral", **more):
        url = f"/api/v1/assignments/{assignment['id']}/vote/"
        return self.client.put(url, {"label": label, **more}, content_type="application/json")

    def skip(self, assignment):
        return self.client.post(f"/api/v1/assignments/{assignment['id']}/skip/")

    def drain(self, label="Neutral"):
        """Label everything on offer, and return the premises in the order served."""
        premises = []
        while assignments := self.next()["assignments"]:
            assert self.vote(assignments[0], label).status_code == 200
            premises.append(assignments[0]["fields"]["premise"])
        return premises


def expire_reservations():
    Slot.objects.exclude(holder=None).update(expires=timezone.now() - timedelta(seconds=1))
