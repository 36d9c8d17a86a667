"""Which supporters h_FF takes in a task.

h_max's are several times as quick to find. But they make for the plan of least depth, which may
spread over many agents what one could do, and such a plan misleads a search.
"""

from typing import Any

from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.states.successors import Transitions

WORTH_THE_TIME = 15 / 16  # of the cost of the plan from h_max's supporters; found by trial


class ChosenFF:
    """Makes the h_FF of h_max's supporters, unless h_add's give a clearly cheaper plan for s0."""

    promises = FFHeuristic.promises

    def __new__(cls, transitions: Transitions) -> Any:
        by_max, by_add = FFHeuristic(transitions), AdditiveFF(transitions)
        initial = list(transitions.task.init)
        cost = by_max.of_facts(initial)
        return by_add if cost and by_add.of_facts(initial) < WORTH_THE_TIME * cost else by_max
