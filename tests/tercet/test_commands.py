"""The command line, each call in a process of its own."""

import stat

import httpx
import pytest

from tests.support import FIXTURES, SNLI, csv_rows

GOLD = csv_rows(FIXTURES / "gold.csv")
COUNTS = ("items", "pending", "gold", "majority", "undecided", "votes")


def test_adjudicate_prints_the_gold_file_and_stores_nothing(site):
    assert csv_rows(site.run("adjudicate", FIXTURES / "votes.csv", "--task", "nli4")) == GOLD
    assert not site.data.exists()


def test_adjudicate_json_has_the_shape_of_the_contract(site):
    figures = site.json("adjudicate", FIXTURES / "votes.csv", "--task", "nli4", "-o", "gold.csv")
    assert [figures[name] for name in COUNTS] == [12, 0, 8, 3, 1, 36]
    assert figures["labels"] == {"Entailment": 4, "Neutral": 1, "Contradiction": 3, "Other": 3}
    agreement = figures["agreement"]
    assert list(agreement) == ["fleiss_kappa", "krippendorff_alpha", "gwet_ac1", "observed"]
    assert all(figure["low"] < figure["value"] < figure["high"] for figure in agreement.values())
    assert round(agreement["fleiss_kappa"]["value"], 6) == 0.663900
    assert round(agreement["krippendorff_alpha"]["value"], 6) == 0.673237
    assert (
        (site.folder / "gold.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbfSource,Premise,Hypothesis,Label,Gold\r\n")
    )


@pytest.mark.both_databases
def test_create_import_label_and_export(site):
    site.run("create", "pairs", "--task", "nli4", "--language", "sk")
    site.run("import", "pairs", FIXTURES / "to-label.csv")
    assert "left out 12 pending" in site.attempt("export", "pairs", "-o", "gold.csv").stderr
    site.serve()
    votes = {row["Hypothesis"]: row for row in csv_rows(FIXTURES / "votes.csv")}
    for name in ("Annotator 1", "Annotator 2"):
        client = site.client(site.run("token", "pairs", name))
        while held := client.post("/projects/pairs/next/").json()["assignments"]:
            label = votes[held[0]["fields"]["hypothesis"]][name]
            client.put(f"/assignments/{held[0]['id']}/vote/", json={"label": label}).raise_for_status()
    site.run("export", "pairs", "-o", "gold.csv")
    assert csv_rows(site.folder / "gold.csv") == GOLD
    assert site.json("stats", "pairs") == site.json("adjudicate", FIXTURES / "votes.csv", "--task", "nli4")
    assert httpx.get(site.run("invite", "pairs")).status_code == 200
    assert httpx.get(site.run("reset-password", "annotator 1")).status_code == 200


def test_bad_input_gets_a_message_and_no_traceback(site):
    site.run("create", "pairs", "--task", "nli4")
    votes = FIXTURES / "votes.csv"
    for arguments, message in [
        (["create", "pairs", "--task", "nli4"], "already a project"),
        (["create", "My set", "--task", "nli4"], "cannot name a project"),
        (["create", "x", "--task", "nli9"], "neither a file nor a built-in task"),
        (["create", "x", "--task", "nli4", "--votes", "0"], "from 1 to 25 votes"),
        (["create", "x", "--task", "nli4", "--language", "Slovak"], "not a language code"),
        (["stats", "pair"], 'Did you mean "pairs"?'),
        (["import", "pairs", "absent.csv"], "no such file"),
        (["import", "pairs", FIXTURES / "bad-rows.csv"], "Nothing was imported."),
        (["import", "pairs", votes, "--map", "premise"], "FIELD=COLUMN"),
        (["import", "pairs", votes, "--encoding", "base64"], "not an encoding"),
        (["export", "pairs", "-o", "absent/gold.csv"], "no folder"),
        (["export", "pairs", "-o", "gold.pdf"], "must end in"),
        (["adjudicate", votes, "--task", "nli4", "-o", votes], "another name"),
        (["serve", "--port", "99999"], "Cannot listen"),
    ]:
        result = site.attempt(*arguments)
        assert (result.returncode != 0, result.stdout) == (True, ""), arguments
        assert message in result.stderr


def test_serve_with_the_demo_survives_a_restart(site):
    setup, invite = site.serve("--demo")
    key = site.data / "secret-key"
    assert "model-written" in httpx.get(invite).text
    assert httpx.get(setup).status_code == 200
    assert "DEBUG" not in httpx.get(f"{site.url}/absent/").text
    assert httpx.get(site.url, headers={"Host": "elsewhere.example"}).status_code == 400
    before = site.json("stats", "demo")
    secret = key.read_text()
    assert 0 < before["pending"] < before["items"]
    assert (len(secret) >= 50, stat.S_IMODE(key.stat().st_mode)) == (True, 0o600)
    site.stop()
    site.serve("--demo")
    assert (site.json("stats", "demo"), key.read_text()) == (before, secret)


@pytest.mark.heavy("the shared data")
@pytest.mark.both_databases
def test_snli_first_three_votes(site):
    options = ["--first-votes", "--author-first"]
    direct = site.json("adjudicate", SNLI, "--task", "nli3", *options, "-o", "direct.csv")
    assert [direct[name] for name in COUNTS] == [10_000, 0, 6885, 2973, 142, 30_000]
    assert direct["labels"] == {"Entailment": 3322, "Neutral": 3274, "Contradiction": 3262}
    kappa = direct["agreement"]["fleiss_kappa"]
    assert round(kappa["value"], 6) == 0.681381
    assert (kappa["low"], kappa["high"]) == pytest.approx((0.672, 0.690), abs=0.001)
    site.run("create", "snli", "--task", "nli3")
    site.run("import", "snli", SNLI, *options)
    site.run("export", "snli", "-o", "stored.csv")
    assert site.json("stats", "snli") == direct
    rows = csv_rows(site.folder / "stored.csv")
    assert rows == csv_rows(site.folder / "direct.csv")
    assert sum(row["Gold"] == "Yes" for row in rows) == 6885
    assert sum(row["Label"] == "Undecided" for row in rows) == 142


@pytest.mark.heavy("the shared data")
def test_snli_with_all_five_votes(site):
    figures = site.json("adjudicate", SNLI, "--task", "nli3", "--votes", "5")
    assert [figures[name] for name in COUNTS[:5]] == [10_000, 14, 5479, 4352, 155]
    assert round(figures["agreement"]["fleiss_kappa"]["value"], 6) == 0.670015
    assert round(figures["agreement"]["krippendorff_alpha"]["value"], 6) == 0.670021
