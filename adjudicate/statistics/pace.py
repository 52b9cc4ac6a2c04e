"""When the work will be done, if it goes on as it has."""

import math
from collections.abc import Mapping
from datetime import date, timedelta

_RECENT_DAYS = 7
_LONGEST_DAYS = 36_500  # a date has no year beyond 9999


def expected_finish(votes_by_day: Mapping[date, int], *, missing: int, today: date) -> date | None:
    """At the pace of the last week, or of all the days so far if they are fewer."""
    recent = sum(votes for day, votes in votes_by_day.items() if (today - day).days < _RECENT_DAYS)
    if not (missing and recent):
        return None
    days = min(_RECENT_DAYS, (today - min(votes_by_day)).days + 1)
    days_left = math.ceil(missing * days / recent)
    return today + timedelta(days=min(days_left, _LONGEST_DAYS))
