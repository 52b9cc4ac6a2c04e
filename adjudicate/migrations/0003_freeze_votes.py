"""Mark each released vote, void the marks of a killed release, and bring back an import that was half undone."""

import secrets

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Q

import adjudicate.models


def mark_votes(apps: Apps, editor: object) -> None:
    votes = apps.get_model("annotate", "Vote").objects.filter(frozen_in=None)
    for release in apps.get_model("adjudicate", "Release").objects.order_by("number"):
        if release.checksum:
            held = votes.filter(Q(cast=None) | Q(cast__lte=release.created), item__in=release.items.values("item"))
            held.update(frozen_in=release.number)
        else:
            unfinished = apps.get_model("annotate", "UnfinishedRelease").objects
            unfinished.create(project_id=release.project_id, number=release.number, given_up=True)


def restore_imports(apps: Apps, editor: object) -> None:
    """Its items are in a release, so they cannot go. Until it was finished, no other import could begin."""
    released = apps.get_model("adjudicate", "ReleasedItem").objects.exclude(release__checksum="")
    slots = apps.get_model("annotate", "Slot").objects
    for batch in apps.get_model("annotate", "Import").objects.filter(done=False):
        if not released.filter(item__batch=batch).exists():
            continue
        batch.done = True
        batch.item_count = batch.items.count()
        batch.save(update_fields=["done", "item_count"])
        pending = batch.items.filter(counted__lt=models.F("wanted"), given_status="", excluded=False)
        for item in list(pending.only("wanted")):
            taken = {*item.votes.values_list("place", flat=True), *item.slots.values_list("place", flat=True)}
            position = secrets.randbits(62) + 1
            for place in set(range(1, item.wanted + 1)) - taken:
                slots.create(project_id=batch.project_id, item=item, batch=batch, place=place, position=position)


class Migration(migrations.Migration):
    dependencies = [("adjudicate", "0002_releases_never_change"), ("annotate", "0006_ruling_holds")]
    operations = [
        migrations.AlterField(
            model_name="releaseditem",
            name="item",
            field=models.ForeignKey(
                on_delete=adjudicate.models.protect_if_whole, related_name="+", to="annotate.item"
            ),
        ),
        migrations.RunPython(mark_votes),
        migrations.RunPython(restore_imports),
    ]
