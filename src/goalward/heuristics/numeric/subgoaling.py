"""Numeric h_add and h_FF, by subgoaling (Scala, Haslum, Thiébaux and Ramírez 2020).

A constraint costs the preconditions of its best achiever, plus that action as often as it takes to
close the gap. The supporters make a relaxed plan in which each action has a count.
"""

import cython
from cython.cimports.goalward.heuristics.numeric.gains import GainTables
from cython.cimports.goalward.heuristics.relaxation.best_supporters import BestSupporters, Supporter
from cython.cimports.goalward.heuristics.relaxation.propagation import Countdown
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.native import INFINITE, capped_sum, i32, i64, u64p
from cython.cimports.libc.math import fabs

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.promises import Promises
from goalward.task.features import Features

DEAREST_REPEATED = cython.declare(i64, 2**36)  # so that a cost times a count fits in a word


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def repeated(cost: i64, count: i64) -> i64:
    return cost if count == 1 else min(cost, DEAREST_REPEATED) * count


class Subgoaling(BestSupporters):
    """h_add. The task must have numbers."""

    promises = Promises(Features.NUMERIC)

    def __init__(self, transitions: Transitions, pricing: Pricing = Pricing.COSTS) -> None:
        self.tables = transitions.shared(GainTables, pricing)
        BestSupporters.__init__(self, transitions, pricing, self.tables.relaxed)
        relaxed, pool = self.relaxed, self.pool
        self.countdown = Countdown(relaxed)
        self.deficit = cython.cast(
            cython.p_double, pool.records(relaxed.n_facts, cython.sizeof(cython.double))
        )
        self.precondition_cost = pool.longs(relaxed.n_operators, 0)
        self.price = pool.longs(relaxed.n_operators, 0)
        for operator in range(relaxed.n_operators):
            self.price[operator] = relaxed.operator_cost.data[operator]
        self.repetitions = pool.longs(self.task.n_actions, 0)

    def surcharge(self, action: i32, extra: i64) -> cython.int:
        relaxed = self.tables.relaxed
        for operator in range(relaxed.operators_start(action), relaxed.operators_end(action)):
            self.price[operator] = capped_sum(self.price[operator], extra)
        return 0

    def start(self, state: u64p) -> cython.int:
        tables, values = self.tables, self.layout.numbers(state)
        given = self.queue.start(state)
        for fact in given.data[: given.size]:
            self.supporter[fact] = Supporter(-1, -1)
        # An enabler that cannot be tested exactly is taken to hold, so dead ends stay real.
        is_exact: cython.bint = True
        for value in values[: self.layout.key_words - self.layout.fact_words]:
            is_exact &= not fabs(value) > tables.largest
        for fact in tables.constraints.data[: tables.constraints.size]:
            if self.cost[fact]:
                self.deficit[fact] = tables.deficit(fact, values)
                if fact >= self.task.n_facts and (self.deficit[fact] <= 0 or not is_exact):
                    self.queue.lower(fact, 0)
                    self.supporter[fact] = Supporter(-1, -1)
        self.countdown.reset()
        return 0

    def explore(self, state: u64p) -> i64:
        """With no targets, it finds the costs of all facts."""
        relaxed, tables, queue, cost = self.relaxed, self.tables, self.queue, self.cost
        values = self.layout.numbers(state)
        self.start(state)
        targets_left = self.targets.size
        total: i64 = 0
        work: i64 = 30 + relaxed.n_operators // 4 + 4 * relaxed.n_facts
        while targets_left or not self.targets.size:
            fact = queue.pop()
            if fact < 0:
                total = INFINITE if targets_left else 0
                break
            if self.is_target[fact]:
                total = capped_sum(total, cost[fact])
                targets_left -= 1
            ready = self.countdown.reach(fact)
            work += 10 + relaxed.users.length(fact)
            for operator in ready.data[: ready.size]:
                pre, price = relaxed.pre.of(operator), self.price[operator]
                before: i64 = 0
                for needed in pre.data[: pre.size]:
                    before = capped_sum(before, cost[needed])
                self.precondition_cost[operator] = before
                for place in range(relaxed.add.start(operator), relaxed.add.end(operator)):
                    added = relaxed.add.items.data[place]
                    if cost[added] > before:
                        count = tables.repetitions(place, self.deficit[added], values)
                        if queue.lower(added, capped_sum(before, repeated(price, count))):
                            self.supporter[added] = Supporter(operator, place)
                work += 4 + pre.size + 2 * relaxed.add.length(operator)
        self.budget.spend(work)
        return total

    def extract(self, state: u64p) -> i64:
        """An action has its largest count."""
        relaxed, values = self.relaxed, self.layout.numbers(state)
        while self.plan.size:
            self.repetitions[self.plan.pop()] = 0
        self.list_subgoals()
        for fact in self.subgoals.data[: self.subgoals.size]:
            place = self.supporter[fact].place
            action = relaxed.add_action.data[place]
            if action != relaxed.free_action:
                if not self.repetitions[action]:
                    self.plan.push(action)
                count = self.tables.repetitions(place, self.deficit[fact], values)
                self.repetitions[action] = max(self.repetitions[action], count)
        total: i64 = 0
        for action in self.plan.data[: self.plan.size]:
            total = capped_sum(total, repeated(relaxed.cost.data[action], self.repetitions[action]))
        return total


class RepeatedFF(Subgoaling):
    """h_FF: the cost of the relaxed plan, with its repetitions."""

    def __init__(self, transitions: Transitions, pricing: Pricing = Pricing.COSTS) -> None:
        Subgoaling.__init__(self, transitions, pricing)
        self.is_ff = True
