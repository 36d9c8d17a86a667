"""A heuristic that asks a Python function."""

from collections.abc import Callable

import cython
from cython.cimports.goalward.core.native import INFINITE, LARGEST, i64, u64p
from cython.cimports.goalward.core.task import Task
from cython.cimports.goalward.core.transitions import Transitions
from cython.cimports.goalward.heuristics.base import Heuristic

PARTS_OF_ONE = 10**6  # how finely a function's values are told apart
DEAREST_ACTION = 2**40  # which leaves room for the costs of long plans


@cython.final
@cython.cclass
class FunctionHeuristic(Heuristic):
    """The function takes a Stepper's state, and gives integer cost units or None for a dead end."""

    function = cython.declare(object)

    def __init__(
        self, transitions: Transitions, function: Callable[[bytes], int | None], admissible: bool
    ) -> None:
        Heuristic.__init__(self, transitions)
        self.function = function
        self.admissible = self.safe = admissible

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def value(self, state: u64p) -> i64:
        self.budget.poll()  # there is no telling how long the function takes
        found = self.function(cython.cast(cython.p_char, state)[: 8 * self.layout.words])
        if found is None:
            return INFINITE
        return found if found < LARGEST else LARGEST


def refine_cost_unit(task: Task) -> None:
    """In place, so that estimates which lie between two plan costs keep their order."""
    room = DEAREST_ACTION // max(max(task.cost, default=1), 1)
    # The unit becomes one over a whole number if it can, which keeps whole estimates exact.
    factor = task.cost_unit.numerator if task.cost_unit.numerator <= room else 1
    while factor < task.cost_unit * PARTS_OF_ONE and factor * 10 <= room:
        factor *= 10
    for action in range(task.n_actions):
        task.cost.data[action] *= factor
    task.cost_unit /= factor
