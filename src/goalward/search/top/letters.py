"""The alphabet that plans are spelt in. A letter is an action at one exact cost.

So all orders of a multiset of letters cost the same, even where a step's cost depends on the state.
With fixed costs, the letters are just the actions.
"""

from cython.cimports.goalward.states.step_costs import StepCosts
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.native import LARGEST, i32, u64p

# Varying costs are rounded down to about this part of a cost unit. Plans that are closer than that
# must all be listed before they can be put in order.
FINEST = 10**6


class Letters:
    def __init__(self, transitions: Transitions) -> None:
        task = transitions.task
        self.numbers: dict[tuple[int, object], int] = {}
        if task.numbers is None or not task.numbers.has_varying_costs:
            self.varying, self.parts = None, 1
            self.action, self.cost = Ints(range(task.n_actions)), task.cost
        else:
            self.varying = StepCosts(transitions)
            exact_parts = task.cost_unit // self.varying.unit
            self.parts = FINEST // exact_parts * exact_parts or FINEST
            self.action, self.cost = Ints(), Longs()
        self.unit = task.cost_unit / self.parts

    def of(self, state: u64p, action: i32) -> i32:
        if self.varying is None:
            return action
        cost = self.varying.of(state, action)
        letter = self.numbers.setdefault((action, cost), self.action.size)
        if letter == self.action.size:
            self.action.push(action)
            self.cost.push(min(cost * self.varying.unit // self.unit, LARGEST))
        return letter
