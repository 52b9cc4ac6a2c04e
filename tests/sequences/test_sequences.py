from tests.sequences.machine import run_study


def test_the_invariants_hold_after_any_sequence_of_actions(db):
    run_study(studies=12, steps=60)
