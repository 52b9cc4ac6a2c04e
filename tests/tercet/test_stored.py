"""What released versions stored must open whole in this one."""

import io
import json
import shutil

import httpx
import pytest
from PIL import Image

from tests.stored.make import PASSWORD
from tests.support import FIXTURES, ROOT, csv_rows

VERSIONS = sorted(path.parent for path in (ROOT / "tests" / "stored").glob("*/facts.json"))
each_version = pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)


def assert_whole(site, version):
    facts = json.loads((version / "facts.json").read_text())
    site.serve()
    lead = httpx.Client(base_url=site.url, follow_redirects=True)
    csrf = lead.get("/login/").cookies["csrftoken"]
    lead.post("/login/", data={"username": "Lea", "password": PASSWORD, "csrfmiddlewaretoken": csrf})
    api = "/api/v1/projects"
    assert lead.get(f"{api}/pairs/releases/1/").json()["checksum"] == facts["checksum"]
    site.run("export", "pairs@1", "-o", "gold.csv")  # which verifies that checksum
    assert csv_rows(site.folder / "gold.csv") == csv_rows(FIXTURES / "gold.csv")
    assert lead.get(f"{api}/pairs/runs/1/items/").json()["count"] == 12
    assert lead.get("/probing/1/bigram_shift.tsv").text.startswith("tr\tO\ttr text O\ttrO\n")
    assert Image.open(io.BytesIO(lead.get("/projects/open/write/1/picture.jpg").content)).size == (8, 8)
    for page in ("pairs/", "pairs/runs/1/", "pairs/activity/", "open/manual/", "open/people/"):
        assert lead.get(f"/projects/{page}").status_code == 200
    site.client(facts["token"]).put(f"assignments/{facts['held']}/vote/", json={"label": "Neutral"})
    assert lead.get(f"{api}/open/stats/").json()["votes"] == 12 + 2
    for table in (
        "adjudicate_release",
        "adjudicate_releaseditem",
        "evaluation_probeset",
        "evaluation_probefile",
    ):
        with pytest.raises(Exception, match="never changes"):
            site.query(f"UPDATE {table} SET id = id RETURNING 1")


@each_version
def test_a_stored_data_folder_opens(site, version):
    shutil.copytree(version / "data", site.data)
    assert_whole(site, version)


@each_version
@pytest.mark.both_databases
def test_a_stored_backup_restores(site, version):
    site.run("restore", version / "backup.zip")
    assert_whole(site, version)
