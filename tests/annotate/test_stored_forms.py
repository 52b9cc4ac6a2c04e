"""What rows hold, spelt out, so that no rename in the code can change it."""

import json

from django.utils.crypto import salted_hmac

from annotate.imported import digest_of
from annotate.items.counting import fingerprint
from annotate.models import Item, Strike, Vote
from annotate.people import rate_limits
from annotate.training.admission import start_attempt
from annotate.training.exercises import add_exercise
from annotate.training.manual import current_manual
from tests.support import import_rows, pairs

TEXTS = {"premise": "Pes spí.", "hypothesis": "Zviera odpočíva."}


def test_an_items_digest():
    """The values are from `b2sum -l 64` of the fields with NUL between them, read as signed numbers."""
    assert digest_of(TEXTS) == -7683142413852106353
    assert digest_of({"word": "bank", "sentence": "A bank.", "start": 2, "end": 6}) == -1796957487776354196


def test_an_items_fingerprint(project):
    """The value is the start of `sha256sum` of "-42 7:1:0 9:2:2". The vote with no place is left out."""
    import_rows(project, pairs(1, author=None))
    Item.objects.update(digest=-42)
    item = Item.objects.get()
    changed = Vote.objects.create(pk=9, item=item, label=2, place=1)
    changed.changes.create(label=0, revision=1)
    changed.changes.create(label=1, revision=2)
    Vote.objects.create(pk=8, item=item, label=3, place=None)
    Vote.objects.create(pk=7, item=item, label=1, place=2)
    assert fingerprint(item) == "05934249e2aa6b44d5147f1990bef601"


def test_the_examples_of_a_manual(project, lead):
    assert {frozenset(example) for example in current_manual(project).examples} == {
        frozenset(["fields", "label", "reason"])
    }
    form = {
        "form-TOTAL_FORMS": 1,
        "form-INITIAL_FORMS": 0,
        "form-0-field_premise": "Pes spí.",
        "form-0-field_hypothesis": "Zviera odpočíva.",
        "form-0-label": "Neutral",
        "form-0-reason": "Možno.",
    }
    lead.post("/projects/pairs/manual/edit/", form)
    assert current_manual(project).examples == [{"fields": TEXTS, "label": "Neutral", "reason": "Možno."}]


def test_the_questions_of_an_attempt(project, log_in):
    add_exercise(project, kind="qualification", fields=TEXTS, label=2, reason="")
    member = log_in("Ann").member
    start_attempt(member)
    assert member.attempts.get().questions == [[TEXTS, 2]]


def test_the_definition_of_a_project(project):
    assert set(json.loads(project.definition)) == {
        "format",
        "name",
        "title",
        "question",
        "question_translations",
        "votes",
        "scale",
        "rule",
        "fields",
        "labels",
        "outcomes",
        "export",
        "prompts",
    }


def test_a_strike_from_before_an_upgrade_still_counts(db):
    key = salted_hmac("annotate.rate_limits", "link 192.0.2.1", algorithm="sha256").hexdigest()
    Strike.objects.bulk_create(Strike(key=key, detail=str(number)) for number in range(30))
    assert rate_limits.reached(rate_limits.link_limits("192.0.2.1"))
