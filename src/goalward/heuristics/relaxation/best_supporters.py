"""What classical and numeric h_add share: each fact gets a cost and a cheapest supporter.

The supporters also make a relaxed plan (Keyder and Geffner 2008).
"""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.heuristics.relaxation.best_supporters import Supporter
from cython.cimports.goalward.heuristics.relaxation.propagation import FactQueue
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Row
from cython.cimports.goalward.support.native import INFINITE, i32, i64, u64p

from goalward.heuristics.pricing import Pricing


class BestSupporters(Heuristic):
    """A subclass defines `explore` and `extract`."""

    def __init__(self, transitions: Transitions, pricing: Pricing, relaxed: RelaxedTask) -> None:
        Heuristic.__init__(self, transitions)
        if pricing is not Pricing.COSTS:
            self.unit = None
        self.relaxed, self.is_ff = relaxed, False
        self.queue = FactQueue(relaxed, self.layout)
        self.cost = self.queue.cost
        pool, n_facts = self.pool, relaxed.n_facts
        self.supporter = cython.cast(
            cython.pointer[Supporter], pool.records(n_facts, cython.sizeof(Supporter))
        )
        fact: i32
        for fact in range(n_facts):
            self.supporter[fact] = Supporter(-1, -1)
        self.is_target, self.is_subgoal = pool.flags(n_facts), pool.flags(n_facts)
        self.targets, self.plan, self.subgoals, self.stack = Ints(), Ints(), Ints(), Ints()
        self.aim(relaxed.goal.all())

    def aim(self, facts: Row) -> cython.int:
        """Measure the way to these distinct facts from now on, instead of to the goal."""
        while self.targets.size:
            self.is_target[self.targets.pop()] = False
        for fact in facts.data[: facts.size]:
            assert not self.is_target[fact]
            self.is_target[fact] = True
        return self.targets.assign(facts)

    def surcharge(self, action: i32, extra: i64) -> cython.int:
        """Make the action dearer from now on, as a supporter. Its operators must be its own."""
        raise NotImplementedError

    def explore(self, state: u64p) -> i64:
        """Find the facts' costs and supporters until all targets have theirs. Return h_add."""
        raise NotImplementedError

    def extract(self, state: u64p) -> i64:
        """Make a plan of the supporters that `explore` found, and return its cost."""
        raise NotImplementedError

    def value(self, state: u64p) -> i64:
        return self.relaxed_plan(state) if self.is_ff else self.explore(state)

    def advise(self, state: u64p, preferred: Ints, subgoals: Ints) -> i64:
        value = self.explore(state)
        preferred.clear()
        subgoals.clear()
        if value == INFINITE:
            return INFINITE
        plan_cost = self.extract(state)
        preferred.push_all(self.plan.all())
        subgoals.push_all(self.subgoals.all())
        return plan_cost if self.is_ff else value

    def relaxed_plan(self, state: u64p) -> i64:
        """Fill `plan` and `subgoals`, and return the plan's cost. A dead end has no subgoals."""
        self.subgoals.clear()
        return INFINITE if self.explore(state) == INFINITE else self.extract(state)

    def list_subgoals(self) -> cython.int:
        """List the false facts that the targets need, each after its supporter's preconditions."""
        stack, subgoals = self.stack, self.subgoals
        subgoals.clear()
        stack.assign(self.targets.all())
        # Depth first. While its preconditions are visited, a fact waits below them as ~fact.
        while stack.size:
            fact = stack.pop()
            if fact < 0:
                subgoals.push(~fact)
            elif not self.is_subgoal[fact] and self.supporter[fact].operator >= 0:
                assert self.cost[fact] != INFINITE
                self.is_subgoal[fact] = True
                stack.push(~fact)
                stack.push_all(self.relaxed.pre.of(self.supporter[fact].operator))
        for fact in subgoals.data[: subgoals.size]:
            self.is_subgoal[fact] = False
        return self.budget.spend(20 * subgoals.size)
