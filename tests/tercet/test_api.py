"""What a lead automates."""

import io
import zipfile

import pytest
from django.db import OperationalError
from django.test import Client

from annotate import jobs
from annotate.items.uploads import Upload
from annotate.models import Activity, ApiToken, Item
from annotate.projects import create_project
from annotate.tasks import load_task
from tercet.base import datafolder
from tests.support import FIXTURES, csv_rows, import_rows, pairs, run_jobs

API = "/api/v1/projects/pairs"
GOLD = csv_rows(FIXTURES / "gold.csv")


def send(client, path, body=None, method="post"):
    return getattr(client, method)(path, body or {}, content_type="application/json")


def upload(client, name="votes.csv", **options):
    with (FIXTURES / name).open("rb") as file:
        return client.post(f"{API}/imports/", {"file": file, **options})


@pytest.fixture
def api(caller):
    return caller("Robot", "lead").client


def test_from_a_file_to_the_gold_csv(api):
    checked = upload(api, dry_run=True).json()
    assert (checked["result"]["added"], checked["result"]["report"]["item_count"]) == (0, 12)
    assert not Item.objects.exists()
    assert [upload(api).json()["result"]["added"] for _ in range(2)] == [12, 0]
    stats = api.get(f"{API}/stats/").json()
    assert [stats[name] for name in ("gold", "majority", "undecided", "votes")] == [8, 3, 1, 36]
    assert send(api, f"{API}/releases/").json()["result"]["release"] == 1
    release = api.get(f"{API}/releases/1/").json()
    assert (release["splits"], release["stats"]["gold"]) == ({"test": 12}, 8)
    assert [listed["checksum"] for listed in api.get(f"{API}/releases/").json()["results"]] == [
        release["checksum"]
    ]
    download = send(api, f"{API}/exports/", {"release": 1}).json()["result"]["download"]
    assert csv_rows(api.get(download, headers={"Accept": "text/csv"}).getvalue()) == GOLD
    download = send(api, f"{API}/exports/", {"format": "hf"}).json()["result"]["download"]
    assert "README.md" in zipfile.ZipFile(io.BytesIO(api.get(download).getvalue())).namelist()
    assert send(api, f"{API}/exports/", {"release": 2}).status_code == 404


def test_items_are_paged_and_filtered(api, django_assert_max_num_queries):
    upload(api)
    url = f"{API}/items/?page_size=5"
    seen = []
    while url:
        with django_assert_max_num_queries(9):
            page = api.get(url).json()
        url = page["next"]
        seen = seen + page["results"]
    assert [(item["fields"]["hypothesis"], item["label"] or "Undecided") for item in seen] == [
        (row["Hypothesis"], row["Label"]) for row in GOLD
    ]
    first = csv_rows(FIXTURES / "votes.csv")[0]
    assert [vote["label"] for vote in seen[0]["votes"]] == [
        first[c] for c in ("Author", "Annotator 1", "Annotator 2")
    ]
    assert api.get(f"{API}/items/?status=majority").json()["count"] == 3
    assert api.get(f"{API}/items/?label=entailment").json()["count"] == sum(
        r["Label"] == "Entailment" for r in GOLD
    )
    assert [item["number"] for item in api.get(f"{API}/items/?id=2&id=5").json()["results"]] == [2, 5]


def test_a_misspelt_option_is_refused_and_not_ignored(api):
    for response, meant in [
        (api.get(f"{API}/items/?stauts=gold"), "status"),
        (api.get(f"{API}/items/?label=Nuetral"), "Neutral"),
        (upload(api, dryrun=True), "dry_run"),
        (send(api, f"{API}/exports/", {"onlygold": True}), "only_gold"),
    ]:
        assert response.status_code == 400
        assert f'Did you mean \\"{meant}\\"?' in response.text
    assert not Item.objects.exists()


def test_no_option_is_dropped_in_silence(api, project):
    files = [(FIXTURES / name).open("rb") for name in ("votes.csv", "to-label.csv")]
    for response in (
        api.post(f"{API}/imports/", {"file": files}),
        api.post(f"{API}/invites/?role=reviewer"),
        api.get(f"{API}/stats/?release=1"),
    ):
        assert response.status_code == 400
    for file in files:
        file.close()
    chunked = {"CONTENT_LENGTH": "", "HTTP_TRANSFER_ENCODING": "chunked"}
    assert api.post(f"{API}/invites/", {"role": "reviewer"}, **chunked).status_code == 411
    assert (Item.objects.count(), project.invites.count()) == (0, 0)
    assert "annotator, writer" in send(api, f"{API}/invites/", {"role": "boss"}).text


def test_a_form_changes_only_the_settings_that_it_names(api):
    send(api, f"{API}/", {"leads_vote": True}, "patch")
    changed = api.patch(f"{API}/", "title=New", content_type="application/x-www-form-urlencoded").json()
    assert (changed["title"], changed["leads_vote"], changed["language"]) == ("New", True, "sk")


def test_a_bad_file_is_explained_and_leaves_nothing(api):
    before = set(datafolder.folder("uploads").iterdir())
    response = upload(api, "bad-rows.csv")
    assert response.status_code == 400
    assert "bad-rows.csv, row 3" in response.json()["detail"]
    assert not Item.objects.exists()
    assert set(datafolder.folder("uploads").iterdir()) <= before


def test_a_long_import_is_a_job_that_can_be_watched_cancelled_and_undone(api, monkeypatch):
    monkeypatch.setattr(Upload, "is_long", True)
    cancelled = upload(api).json()
    response = upload(api, "to-label.csv", split="train")
    assert (response.status_code, response.json()["state"]) == (202, "open")
    assert "No worker" in response.json()["waiting"]
    assert api.delete(cancelled["url"]).json()["state"] == "cancelled"
    run_jobs()
    assert api.get(response.json()["url"]).json()["result"]["added"] == 12
    assert set(Item.objects.values_list("split", flat=True)) == {"train"}
    (batch,) = api.get(f"{API}/imports/").json()["results"]
    assert (batch["name"], batch["items"]) == ("to-label.csv", 12)
    assert api.delete(f"{API}/imports/{batch['id']}/").json()["state"] == "done"
    assert not Item.objects.exists()


def test_runs(api, project):
    import_rows(
        project,
        pairs(3, author=None, label="n", id="n{}") + pairs(1, author=None, label="e", id="e", premise="E."),
        label_is="final",
    )
    send(api, f"{API}/releases/")
    commonest = send(api, f"{API}/runs/", {"release": 1, "model": "commonest"}).json()
    assert commonest["metrics"]["accuracy"]["value"] == 0.75
    file = io.BytesIO(b"key,guess\nn0,neutral\nn1,other\nn2,other\ne,other\n")
    file.name = "mine.csv"
    mine = api.post(
        f"{API}/predictions/", {"file": file, "release": 1, "map": ["id=key", "label=guess"]}
    ).json()
    assert (mine["name"], mine["metrics"]["accuracy"]["value"]) == ("mine.csv", 0.25)
    answers = api.get(f"{API}/runs/{mine['id']}/items/?page_size=2").json()
    assert [(a["id"], a["prediction"]) for a in answers["results"]] == [("n0", "Neutral"), ("n1", "Other")]
    waiting = send(api, f"{API}/runs/", {"release": 1, "model": "some/model"})
    assert (waiting.status_code, waiting.json()["job"]["state"]) == (202, "open")
    assert api.delete(f"{API}/runs/{waiting.json()['id']}/").status_code == 204
    assert [run["id"] for run in api.get(f"{API}/runs/").json()["results"]] == [commonest["id"], mine["id"]]
    assert "TERCET_MODELS_DIR" in send(api, f"{API}/runs/", {"release": 1, "model": "/tmp"}).json()["detail"]


def test_a_token_makes_a_project_and_gets_another_token_for_it(api):
    made = send(api, "/api/v1/projects/", {"slug": "more", "task": "wic", "votes": 2}).json()
    assert (made["task"], made["votes"]) == ("wic", 2)
    assert api.get("/api/v1/projects/more/").status_code == 404
    assert [project["slug"] for project in api.get("/api/v1/projects/").json()["results"]] == ["pairs"]
    other = Client(headers={"Authorization": f"Token {made['token']}"})
    changed = send(other, "/api/v1/projects/more/", {"language": "IT"}, "patch").json()
    assert (changed["language"], changed["title"]) == ("it", "more")
    assert made["token"] not in str(list(ApiToken.objects.values()))
    assert other.delete("/api/v1/token/").status_code == 204
    assert other.get("/api/v1/projects/more/").status_code == 401
    assert api.get(f"{API}/").status_code == 200


def test_a_task_is_a_name_or_a_definition_but_never_a_file_of_the_server(api, tmp_path):
    definition = "name: same\ntitle: Same\nquestion: Same?\n"
    definition += "fields: [{name: a}, {name: b}]\nlabels: [{name: Yes}, {name: No}]"
    assert send(api, "/api/v1/projects/", {"slug": "own", "task": definition}).json()["labels"] == [
        "Yes",
        "No",
    ]
    (tmp_path / "task.yaml").write_text(definition)
    assert (
        send(api, "/api/v1/projects/", {"slug": "file", "task": str(tmp_path / "task.yaml")}).status_code
        == 400
    )


def test_an_annotators_token_makes_no_project_even_if_its_owner_leads_another(caller):
    annotator = caller("Jana")
    create_project(slug="hers", task=load_task("nli4"), lead=annotator.member.user)
    assert send(annotator.client, "/api/v1/projects/", {"slug": "more", "task": "wic"}).status_code == 403


def test_another_projects_things_are_not_found(api):
    other = create_project(slug="other", task=load_task("nli4"))
    import_rows(other, pairs(1))
    job = jobs.start_job(other, "audit", title="Theirs", long=True)
    for path in (f"jobs/{job.pk}", f"imports/{other.imports.get().pk}"):
        assert api.delete(f"{API}/{path}/").status_code == 404


def test_invites(api):
    invite = send(api, f"{API}/invites/", {"role": "writer"}).json()
    assert Client().get(invite["link"]).status_code == 200
    assert api.get(f"{API}/invites/").json()["results"] == [invite]
    assert api.delete(f"{API}/invites/{invite['id']}/").status_code == 204
    assert Client().get(invite["link"]).status_code == 404
    assert [entry.text for entry in Activity.objects.filter(member__name="Robot").order_by("pk")] == [
        "Made an invite link for the role writer",
        "Revoked an invite link",
    ]


def test_a_missing_slash_is_named(api):
    response = send(api, f"{API}/next")
    assert response.status_code == 404
    assert "slash" in response.json()["detail"]


def test_a_database_that_is_away_is_a_reason_to_try_again(caller, monkeypatch):
    def away(*_, **__):
        raise OperationalError("gone")

    jana = caller("Jana")
    monkeypatch.setattr("tercet.base.sql.objects", away)
    assert jana.ask().status_code == 503
