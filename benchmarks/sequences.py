"""The long run of the state machine, on both databases, and the faults that it must be able to find.

python -m benchmarks.sequences [sqlite|postgres]
"""

import os
import subprocess
import sys
import time

import pytest

STEPS = 20_000


def test_the_long_run(db):
    from tests.sequences.machine import run_study
    from tests.sequences.study import Study

    Study.steps.clear()
    started = time.monotonic()
    for seed in range(100):
        run_study(studies=40, steps=80, shrinks=False, seed=seed)
        if Study.steps["steps"] >= STEPS:
            break
    print(f"\n{dict(Study.steps.most_common())} in {time.monotonic() - started:.0f} s")
    assert Study.steps["steps"] >= STEPS


def votes_change_on_examples(monkeypatch):
    from annotate.items import conditions

    monkeypatch.setitem(conditions._REFUSALS, conditions.Action.VOTE, {})


def rulings_never_lapse(monkeypatch):
    from annotate.items import counting

    monkeypatch.setattr(counting, "_follow_review", lambda item: None)


def old_votes_fill_extra_places(monkeypatch):
    from annotate.items import counting

    monkeypatch.setattr(counting, "_VOTES", counting._VOTES.replace("v.last_place", "NULL"))


def examples_stay_pending(monkeypatch):
    from annotate.items import counting

    monkeypatch.setattr(counting, "_follow_example", lambda item: None)


@pytest.mark.parametrize(
    "put_in",
    [votes_change_on_examples, rulings_never_lapse, old_votes_fill_extra_places, examples_stay_pending],
)
def test_a_fault_is_found(db, monkeypatch, put_in):
    from tests.sequences.machine import run_study
    from tests.sequences.study import Study

    put_in(monkeypatch)
    Study.steps.clear()
    with pytest.raises((AssertionError, pytest.fail.Exception)) as found:
        run_study(studies=300, steps=80, shrinks=False)
    print(f"\n{put_in.__name__}: found within {Study.steps['steps']:,} steps: {str(found.value)[:60]!r}")


def main():
    from tests.servers import postgres

    databases = sys.argv[1:] or ["sqlite", "postgres"]
    command = [sys.executable, "-m", "pytest", "--quiet", "--capture=no", __file__]
    failed = False
    if "sqlite" in databases:
        failed |= bool(subprocess.call(command, env={**os.environ, "TEST_POSTGRES_URL": ""}))
    if "postgres" in databases:
        with postgres() as server:
            failed |= bool(subprocess.call(command, env={**os.environ, "TEST_POSTGRES_URL": server.url()}))
    sys.exit(failed)


if __name__ == "__main__":
    main()
