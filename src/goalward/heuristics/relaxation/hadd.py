"""h_add (Bonet and Geffner 2001): a set of facts costs the sum of its members' costs.

An operator's cost so far and its count of missing preconditions share one word, its *tally*. So
reaching a precondition takes one addition, and starting afresh takes one copy.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.best_supporters import BestSupporters, Supporter
from cython.cimports.goalward.heuristics.relaxation.propagation import count_down
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask, UnmergedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import row_of, view_of
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    capped_sum,
    i32,
    i64,
    low_bits,
    u64p,
)
from cython.cimports.libc.string import memcpy

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.promises import Promises
from goalward.heuristics.relaxation.operator_merging import merged_task
from goalward.heuristics.relaxation.relaxed_task import unmerged_task
from goalward.task.features import Features

# Past each of these numbers of operators, an exploration waits about as long again for memory.
FITS_IN_CACHE = (40_000, 200_000)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def tally_of(cost: i64, missing: i64, count_bits: i32) -> i64:
    """Adding two tallies adds their costs and their counts."""
    return (cost << count_bits) + missing


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def cost_in(tally: i64, count_bits: i32) -> i64:
    return tally >> count_bits


class AdditiveHeuristic(BestSupporters):
    """h_add of one state at a time. Merged operators are faster, but `forbid` needs them apart."""

    promises = Promises(Features.NUMERIC)

    def __init__(
        self, transitions: Transitions, pricing: Pricing = Pricing.COSTS, merged: bool = True
    ) -> None:
        relaxed: RelaxedTask = (merged_task if merged else unmerged_task)(transitions, pricing)
        BestSupporters.__init__(self, transitions, pricing, relaxed)
        self.effort = 1
        pool = self.pool
        longest: i32 = 0
        for operator in range(relaxed.n_operators):
            longest = max(longest, relaxed.pre.length(operator))
        # Leave room for `forbid` in the count, and for the operator's own cost in the sum.
        self.count_bits = int(longest + 2).bit_length()
        self.ceiling = LARGEST >> 2 * self.count_bits
        self.tally = pool.longs(relaxed.n_operators, 0)
        self.initial_tally = pool.longs(relaxed.n_operators, 0)
        for operator in range(relaxed.n_operators):
            cost = min(relaxed.operator_cost.data[operator], self.ceiling)
            missing = relaxed.pre.length(operator)
            self.initial_tally[operator] = tally_of(cost, missing, self.count_bits)
        self.ready = pool.ints(relaxed.n_operators + 1, 0)
        self.in_plan = pool.flags(self.task.n_actions)

    def forbid(self, action: i32, change: i32) -> cython.int:
        """Leave the action out with a change of 1, and let it back in with -1.

        Its operators wait for one precondition more than they have.
        """
        unmerged = cython.cast(UnmergedTask, self.relaxed, typecheck=True)
        for operator in range(unmerged.operators_start(action), unmerged.operators_end(action)):
            self.initial_tally[operator] += tally_of(0, change, self.count_bits)
        return 0

    def price(self, operator: i32) -> i64:
        return cost_in(self.initial_tally[operator], self.count_bits)

    def surcharge(self, action: i32, extra: i64) -> cython.int:
        unmerged = cython.cast(UnmergedTask, self.relaxed, typecheck=True)
        for operator in range(unmerged.operators_start(action), unmerged.operators_end(action)):
            room = self.ceiling - self.price(operator)
            self.initial_tally[operator] += tally_of(min(extra, room), 0, self.count_bits)
        return 0

    def explore(self, state: u64p) -> i64:
        relaxed, queue = self.relaxed, self.queue
        users, adds = view_of(relaxed.users), view_of(relaxed.add)
        cost, tally, supporter = self.cost, self.tally, self.supporter
        count_bits, ceiling = self.count_bits, self.ceiling
        count_mask: i64 = low_bits(count_bits)
        memcpy(tally, self.initial_tally, relaxed.n_operators * cython.sizeof(i64))
        given = queue.start(state)
        for fact in given.data[: given.size]:
            supporter[fact].operator = -1

        targets_left = self.targets.size
        total: i64 = 0
        work: i64 = (relaxed.n_operators + relaxed.n_facts) // 4
        while targets_left:
            fact = queue.pop()
            if fact < 0:
                total = INFINITE
                break
            if self.is_target[fact]:
                total = capped_sum(total, cost[fact])
                targets_left -= 1
            waiting = row_of(users, fact)
            change = tally_of(cost[fact], -1, count_bits)
            ready = count_down(waiting, tally, change, count_mask, self.ready)
            for operator in ready.data[: ready.size]:
                offer = min(cost_in(tally[operator], count_bits), ceiling)
                for place in range(adds.starts[operator], adds.starts[operator + 1]):
                    added = adds.items[place]
                    if queue.lower(added, offer):
                        supporter[added] = Supporter(operator, place)
            work += 10 + waiting.size + 2 * ready.size
        self.budget.spend(work * self.effort)
        return total

    def extract(self, state: u64p) -> i64:
        self.list_subgoals()
        self.plan.clear()
        total: i64 = 0
        for fact in self.subgoals.data[: self.subgoals.size]:
            action = self.relaxed.add_action.data[self.supporter[fact].place]
            if action != self.relaxed.free_action and not self.in_plan[action]:
                self.in_plan[action] = True
                self.plan.push(action)
                total = capped_sum(total, self.relaxed.cost.data[action])
        for action in self.plan.data[: self.plan.size]:
            self.in_plan[action] = False
        return total


class AdditiveFF(AdditiveHeuristic):
    """h_FF from h_add's supporters. FFHeuristic takes h_max's, which are found in batches."""

    def __init__(
        self, transitions: Transitions, pricing: Pricing = Pricing.COSTS, merged: bool = True
    ) -> None:
        AdditiveHeuristic.__init__(self, transitions, pricing, merged)
        self.is_ff = True
        self.effort += sum([self.relaxed.n_operators > most for most in FITS_IN_CACHE])
