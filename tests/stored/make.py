"""Store a small site that uses most tables, for later versions to open."""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.servers import Site

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "lúka plná oviec"
_FILL = f"""
import io
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image
from annotate.people.accounts import create_user
from evaluation.probe_sets.storing import start_set
from tests.support import run_jobs

lead = create_user(name="Lea", password={PASSWORD!r}, is_admin=True)
rows = "".join(f"{{s}}\\t{{c}}\\t{{s}} text {{c}}\\t{{s}}{{c}}\\n" for s in ("tr", "va", "te") for c in "OI")
start_set(lead, title="Tweets", files=[SimpleUploadedFile("bigram_shift.tsv", rows.encode())], build=None)
run_jobs()
client, picture = Client(HTTP_HOST="localhost"), io.BytesIO()
client.force_login(lead)
Image.new("RGB", (8, 8), "red").save(picture, "PNG")
file = SimpleUploadedFile("a.png", picture.getvalue())
client.post("/projects/open/write/", {{"source": "Obrázky", "field_premise": "Červená.", "picture": file}})
result = Premise.objects.count()
"""

if __name__ == "__main__":
    (target := Path(__file__).parent / sys.argv[1] / "data").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, PYTHONPATH=str(ROOT))
        site.data.mkdir()
        (site.data / "secret-key").write_text("only-for-this-test-folder-" * 2)
        for slug, file in (("pairs", "votes.csv"), ("open", "to-label.csv")):
            site.run("create", slug, "--task", "nli4", "--language", "sk")
            site.run("import", slug, ROOT / "tests" / "fixtures" / file)
        site.run("release", "pairs")
        site.run("score", "pairs@1", "--model", "commonest")
        token = site.run("token", "open", "Jana")
        assert site.evaluate(_FILL) == 1
        site.serve()
        client = site.client(token)
        voted, held = client.post("projects/open/next/", json={"count": 2}).json()["assignments"]
        client.put(f"assignments/{voted['id']}/vote/", json={"label": "Other"}).raise_for_status()
        site.stop()
        site.run("backup", "-o", target.parent / "backup.zip")
        with closing(sqlite3.connect(site.data / "tercet.sqlite3")) as database:
            database.executescript(
                f"PRAGMA journal_mode=DELETE; PRAGMA page_size=1024; VACUUM INTO '{target}/tercet.sqlite3'"
            )
        shutil.copy(site.data / "secret-key", target)
        ((checksum,),) = site.query("SELECT checksum FROM adjudicate_release")
        facts = {"token": token, "held": held["id"], "checksum": checksum}
        (target.parent / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")
