"""The alphabet that plans are spelt in. A letter is an action at one exact cost.

So all orders of a multiset of letters cost the same, even where a step's cost depends on the state.
With fixed costs, the letters are just the actions.
"""

from cython.cimports.goalward.states.step_costs import StepCosts
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.native import LARGEST, i32, scramble, u64, u64p

# Varying costs are rounded down to about this part of a cost unit. Plans that are closer than that
# must all be listed before they can be put in order.
FINEST = 10**6


class Letters:
    def __init__(self, transitions: Transitions) -> None:
        task = self.task = transitions.task
        self.codes = Longs()
        self.exact: list[object] = []
        self.kinds: dict[object, int] = {}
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

    def code(self, letter: i32) -> u64:
        """A multiset is known by the sum of these. Two have the same with a chance of 2**-64.

        Letters with the same name and cost have the same code, since a user sees one step.
        Grounding makes many such, one for each way to satisfy a disjunction.
        """
        if letter >= self.codes.size:
            self.codes.resize(self.action.size, 0)
        if not self.codes.data[letter]:
            action = self.action.data[letter]
            cost = self.task.exact_cost(action) if self.varying is None else self.exact[letter]
            kind: u64 = self.kinds.setdefault((self.task.action(action), cost), len(self.kinds) + 1)
            self.codes.data[letter] = scramble(scramble(kind))
        return self.codes.data[letter]

    def of(self, state: u64p, action: i32) -> i32:
        if self.varying is None:
            return action
        cost = self.varying.of(state, action)
        letter = self.numbers.setdefault((action, cost), self.action.size)
        if letter == self.action.size:
            self.action.push(action)
            self.exact.append(cost)
            self.cost.push(min(cost * self.varying.unit // self.unit, LARGEST))
        return letter
