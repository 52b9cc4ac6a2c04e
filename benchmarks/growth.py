"""What one annotator's next-and-vote costs at a thousand items and at a million, on SQLite.

python -m benchmarks.growth
"""

import statistics
import tempfile
from contextlib import ExitStack
from functools import partial

from benchmarks.crowd import fill, flat_out, join, peak_megabytes, vote_once
from tests.servers import Site

_AHEAD = 200_000
_ROUNDS = 5
# What the database would hold had the first annotator labelled this many items, and nobody else any.
_RUN_AHEAD = f"""
from django.db import transaction
from tercet.base import sql
member = Member.objects.get(name="annotator 0")
slots = Slot.objects.filter(place=2).order_by("position")
values = {{"member": member.pk, "last": slots.values_list("position", flat=True)[{_AHEAD}]}}
passed = "FROM annotate_slot WHERE place = 2 AND position <= %(last)s"
with transaction.atomic():
    items = sql.rows(f"SELECT item_id {{passed}}", **values)
    Vote.objects.bulk_create((Vote(item_id=item, voter=member, label=0, place=2) for (item,) in items), 2000)
    sql.changed(f"UPDATE annotate_item SET counted = 2 WHERE id IN (SELECT item_id {{passed}})", **values)
    result = sql.changed(f"DELETE {{passed}}", **values)
    Member.objects.filter(pk=member.pk).update(cursor=values["last"])
"""

if __name__ == "__main__":
    with ExitStack() as stack:
        small, large = (Site(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        for site, items in ((small, 1000), (large, 1_000_000)):
            stack.callback(site.stop)
            fill(site, items)
        ahead, behind = join(large, 2)
        assert large.evaluate(_RUN_AHEAD) > _AHEAD
        people = {
            "A thousand items": join(small, 1)[0],
            "A million": behind,
            f"A million, {_AHEAD:,} ahead": ahead,
        }
        small.serve()
        large.serve()
        # In turns, so that whatever else the machine does falls on all three alike.
        rounds = [
            [flat_out([partial(vote_once, client)], votes=150).median_ms for client in people.values()]
            for _ in range(_ROUNDS)
        ]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        for name, median in zip(people, medians, strict=True):
            print(f"{name}: {median:.1f} ms, {median / medians[0]:.2f} times the first (target: 1.5)")
        print(f"The web process peaked at {peak_megabytes(large.server.pid):.0f} MB (target: 200)")
