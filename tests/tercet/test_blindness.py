import re
from statistics import correlation

from annotate.models import Item
from tests.routes import address, routes
from tests.support import import_rows, pairs

MARKED = {"id": "CANARY-id-{}", "source": "CANARY-source", "note": "CANARY-extra", "split": "canary_split"}


def test_no_marker_reaches_an_annotator_by_any_route(project, caller, log_in, lead):
    import_rows(project, pairs(3, **MARKED, label="Other", author="CANARY-author"), label_is="author")
    caller("CANARY-voter").drain("Contradiction")
    assert lead.get("/projects/pairs/items/1/").text.count("CANARY") >= 5
    for role in ("annotator", "writer"):
        browser = log_in(f"An {role}", role)
        browser.post("/projects/pairs/manual/", {"version": 1})
        urls = [address(route, "1") for route in routes() if not route.endswith(("logout/", "leave/"))]
        responses = [send(url, follow=True) for url in urls for send in (browser.get, browser.post)]
        seen = "".join(f"{response.headers}{response.text}" for response in responses)
        assert "Premise " in seen
        assert "canary" not in seen.lower()


def test_answers_are_the_same_whatever_others_voted(project, caller):
    for number, votes in enumerate([[], ["Other"], ["Other", "Other"], ["Other", "Entailment"]]):
        import_rows(project, pairs(1, id=str(number), author=None, votes=votes))
    ann = caller("Ann")
    assignments = ann.next(5)["assignments"]
    assert len(assignments) == 4
    for assignment in assignments:
        assert ann.vote(assignment, "Other").json() == {"label": "Other", "revision": 1}
        assert re.fullmatch("[0-9a-f]{32}", assignment.pop("id"))
        assert assignment == {
            "fields": {"premise": "Premise 0.", "hypothesis": "Hypothesis 0."},
            "skipped": False,
        }


def test_two_people_know_an_item_by_different_ids(project, caller):
    import_rows(project, pairs(1))
    assert len({caller("Ann").take()["id"], caller("Ben").take()["id"], Item.objects.get().key}) == 3


def test_the_serving_order_is_unrelated_to_the_file_order(project, caller):
    import_rows(project, pairs(300, premise="{}"))
    order = [int(premise) for premise in caller("Ann").drain()]
    assert sorted(order) == list(range(300))
    # The shuffle is not seeded, on purpose. Each bound is over five standard deviations away.
    assert abs(correlation(order, range(300))) < 0.31
    assert abs(correlation(order, order[1:] + order[:1])) < 0.31
    assert abs(correlation([row % 4 for row in order], [turn % 4 for turn in range(300)])) < 0.31
