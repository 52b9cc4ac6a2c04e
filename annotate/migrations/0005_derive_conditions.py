"""Work out the new columns from each item's history.

No vote is rewritten. Where version 0.1.0 let a vote through that was not blind, the item is flagged for review.
"""

import hashlib
import re
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.utils import timezone


def touched_after(item: Any, time: Any) -> Any:
    """The item's votes that were cast or changed after a moment."""
    return item.votes.filter(Q(cast__gt=time) | Q(changes__replaced__gt=time))


def fingerprint(item: Any) -> str:
    counted = item.votes.exclude(place=None).annotate(changed=Count("changes")).order_by("pk")
    votes = [f"{vote.pk}:{vote.label}:{vote.changed}" for vote in counted]
    return hashlib.sha256(" ".join([str(item.digest), *votes]).encode()).hexdigest()[:32]


def derive_reviews(apps: Apps, editor: object) -> None:
    """`reviewed_votes` still holds the tally that was last reviewed, or nothing if the item was brought back."""
    items = apps.get_model("annotate", "Item").objects.filter(~Q(reviewed_votes="") | ~Q(ruling=None))
    for pk in list(items.values_list("pk", flat=True)):
        item = items.get(pk=pk)
        review = item.events.filter(kind__in=["ruling", "accepted"]).order_by("pk").last()
        item.review_holds = (
            review is not None
            and item.reviewed_votes in ("", item.tally)
            and (item.counted == item.wanted or item.given_status != "")
            and not touched_after(item, review.time).exclude(place=None).exists()
        )
        item.reviewed_votes = fingerprint(item) if item.review_holds else ""
        if item.ruling is not None and not item.review_holds:
            item.events.create(kind="lapsed", label=item.ruling, text="The votes have changed.")
            item.lapsed_ruling = item.ruling
            item.ruling = None
        item.save(update_fields=["review_holds", "reviewed_votes", "ruling", "lapsed_ruling"])


def derive_last_places(apps: Apps, editor: object) -> None:
    for asked in list(apps.get_model("annotate", "Event").objects.filter(kind="more-votes")):
        item = asked.item
        usual = item.wanted - item.extra
        earlier = item.votes.filter(Q(cast=None) | Q(cast__lte=asked.time))
        earlier.exclude(place__gt=usual).update(last_place=usual)
        # Agreement leaves out the votes in the extra places, where it used to leave out the latest.
        first = list(item.votes.filter(place__lte=usual).values_list("label", flat=True))
        counts = [first.count(label) if len(first) == usual else 0 for label in range(item.tally.count(",") + 1)]
        item.first_tally = ",".join(map(str, counts))
        item.save(update_fields=["first_tally"])
        if earlier.filter(place__gt=usual).exists():
            flag(item, "One of its extra votes was cast before they were asked for.")


def derive_examples(apps: Apps, editor: object) -> None:
    for item in list(apps.get_model("annotate", "Item").objects.filter(is_example=True)):
        if made := item.events.filter(kind="example").order_by("pk").first():
            sighted = touched_after(item, made.time)
            item.votes.filter(pk__in=list(sighted.values_list("pk", flat=True))).update(last_place=0)
            if sighted.exclude(place=None).exists():
                flag(item, "A vote was cast or changed after the manual showed the answer, so it was not blind.")
        if item.counted < item.wanted and not (item.given_status or item.excluded):
            reason = "The manual shows its answer, so the votes that it lacks could not be blind."
            item.events.create(kind="excluded", text=reason)
            item.excluded = True
            item.stranded = True
            item.save(update_fields=["excluded", "stranded"])


def derive_replacements(apps: Apps, editor: object) -> None:
    items = apps.get_model("annotate", "Item").objects
    for event in list(apps.get_model("annotate", "Event").objects.filter(kind="corrected")):
        if named := re.match(r"Replaced by item #?(\d+)\.", event.text):
            items.filter(pk=event.item_id).update(replaced_by=int(named[1]))
            for new in items.filter(project=event.item.project_id, number=int(named[1])):
                new.extras.pop("known class", None)
                new.save(update_fields=["extras"])


def derive_batches(apps: Apps, editor: object) -> None:
    """A slot that was reopened did not name its import."""
    batch = apps.get_model("annotate", "Item").objects.filter(pk=OuterRef("item")).values("batch")
    apps.get_model("annotate", "Slot").objects.filter(batch=None).update(batch=Subquery(batch))


def ask_for_recounts(apps: Apps, editor: object) -> None:
    """Setting aside and putting back could leave votes in the wrong state. A job mends each such person's."""
    votes = apps.get_model("annotate", "Vote").objects.filter(item__control=None, voter__isnull=False)
    still_counted = Q(voter__set_aside=True, place__isnull=False)
    not_counted = Q(voter__set_aside=False, place=None, item__counted__lt=F("item__wanted"))
    names = votes.filter(still_counted | not_counted).values_list("voter", "voter__same_as").distinct()
    people = {person or name for name, person in names}
    members = apps.get_model("annotate", "Member").objects.filter(pk__in=people)
    members.update(recount_asked=timezone.now())
    for project in set(members.values_list("project", flat=True)):
        job = apps.get_model("jobs", "Job").objects.create(
            kind="recount",
            queue="default",
            scope=f"project-{project}",
            title="Counting votes again",
            params={"project": project},
        )
        job.parts.create(last=True)


def flag(item: Any, reason: str) -> None:
    item.events.create(kind="flagged", text=reason)
    item.flagged = True
    item.save(update_fields=["flagged"])


class Migration(migrations.Migration):
    dependencies = [("annotate", "0004_conditions"), ("jobs", "0001_initial")]
    operations = [
        migrations.RunPython(derive_reviews),
        migrations.RunPython(derive_last_places),
        migrations.RunPython(derive_examples),
        migrations.RunPython(derive_replacements),
        migrations.RunPython(derive_batches),
        migrations.RunPython(ask_for_recounts),
    ]
