"""Real clients against a real server."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import wait_for
from tests.support import pairs, write_jsonl

pytestmark = pytest.mark.both_databases
LABELS = ["Entailment", "Neutral", "Contradiction", "Other"]
DUMP = """
result = {"slots": Slot.objects.count(), "items": [
    [item.fields["premise"], item.counts, list(item.votes.values_list("voter__name", "label", "place"))]
    for item in Item.objects.all()
]}
"""


def prepare(site, *, items, people):
    site.environment["TERCET_RESERVATION_SECONDS"] = "1.5"
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", write_jsonl(site.folder / "pairs.jsonl", pairs(items, author=None)))
    with ThreadPoolExecutor(4) as pool:
        tokens = list(pool.map(lambda name: site.run("token", "pairs", name), people))
    site.serve()
    return dict(zip(people, tokens, strict=True))


def answer(response):
    assert response.status_code == 200, response.text
    return response.json()


def test_eight_clients_drain_300_items_with_repeats_and_dropouts(site):
    tokens = prepare(site, items=300, people=[f"person {n}" for n in range(8)])
    acknowledged = {}
    deadline = time.monotonic() + 120

    def work(name):
        chance = random.Random(name)
        client = site.client(tokens[name])
        leaves_after = {"person 0": 5, "person 1": 40}.get(name)
        for turns in range(5000):
            turn = answer(client.post("/projects/pairs/next/", json={"count": chance.randint(1, 5)}))
            assert time.monotonic() < deadline
            if turn["state"] == "done" or turns == leaves_after:
                return
            if turn["state"] == "waiting":
                time.sleep(0.2)
                continue
            assignment = chance.choice(turn["assignments"])
            url = f"/assignments/{assignment['id']}"
            if chance.random() < 0.05:
                answer(client.post(f"{url}/skip/"))
                continue
            if chance.random() < 0.005:
                time.sleep(1.7)  # comes back after the reservation has gone
            first, second = ({"label": chance.choice(LABELS), "revision": revision} for revision in (1, 2))
            bodies = chance.choice([[first], [first], [first, first], [first, second, first]])
            with ThreadPoolExecutor(3) as at_once:
                list(at_once.map(lambda body, url=url: answer(client.put(f"{url}/vote/", json=body)), bodies))
            final = second if second in bodies else first
            acknowledged[assignment["fields"]["premise"], name] = LABELS.index(final["label"])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, tokens))

    dump = site.evaluate(DUMP)
    assert (dump["slots"], len(dump["items"])) == (0, 300)
    for _, tally, votes in dump["items"]:
        counted = [(name, label, place) for name, label, place in votes if place]
        assert sorted(place for *_, place in counted) == [1, 2, 3]
        assert len({name for name, *_ in counted}) == 3
        assert tally == [Counter(label for _, label, _ in counted)[label] for label in range(4)]
    assert {
        (premise, name): label for premise, _, votes in dump["items"] for name, label, _ in votes
    } == acknowledged


def test_whoever_finds_the_rest_reserved_gets_it_when_reservations_expire(site):
    clients = [site.client(token) for token in prepare(site, items=2, people=list("ABCDEFGH")).values()]
    start = threading.Barrier(8)

    def ask(client):
        return answer(client.post("/projects/pairs/next/", json={"count": 2}))

    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(lambda client: (start.wait(), ask(client))[1], clients))
    assert sum(len(turn["assignments"]) for turn in turns) == 6
    unlucky = next(client for client, turn in zip(clients, turns, strict=True) if turn["state"] == "waiting")
    assert wait_for(lambda: len(ask(unlucky)["assignments"]) == 2, seconds=20)


def test_a_release_made_while_votes_change_holds_the_votes_that_stand(site):
    clients = [site.client(token) for token in prepare(site, items=12, people=list("ABC")).values()]
    urls = {client: [] for client in clients}
    for client in clients:
        while held := answer(client.post("/projects/pairs/next/"))["assignments"]:
            urls[client].append(f"/assignments/{held[0]['id']}/vote/")
            answer(client.put(urls[client][-1], json={"label": "Other"}))

    def keep_changing(client):
        chance = random.Random(urls[client][0])
        deadline = time.monotonic() + 60
        while urls[client] and time.monotonic() < deadline:
            url = chance.choice(urls[client])
            if (response := client.put(url, json={"label": chance.choice(LABELS)})).status_code == 409:
                urls[client].remove(url)
            else:
                answer(response)

    with ThreadPoolExecutor(3) as pool:
        changing = pool.map(keep_changing, clients)
        site.run("release", "pairs")
        list(changing)
    assert not any(urls.values())
    assert site.run("release", "pairs") == "pairs@1"
