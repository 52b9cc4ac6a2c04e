"""Every action that changes an item, in any order, with Tercet compared to the model after each.

A feature that changes an item or a vote adds a rule to one of the classes that are joined here.
"""

import hypothesis
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import (
    run_state_machine_as_test,
)

from tests.sequences.importing import Importing
from tests.sequences.publishing import Publishing
from tests.sequences.reviewing import Reviewing
from tests.sequences.voters import Voters


class Machine(Importing, Voters, Reviewing, Publishing):
    pass


def run_study(*, studies, steps, shrinks=True, seed=0):
    """Seeded: the same arguments give the same steps."""
    phases = [Phase.generate, Phase.shrink] if shrinks else [Phase.generate]
    options = settings(
        max_examples=studies,
        stateful_step_count=steps,
        phases=phases,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(seed)(Machine), settings=options)
