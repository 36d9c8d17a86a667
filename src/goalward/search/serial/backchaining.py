"""Supporters for a few facts, found backwards from them, at a cost far below the task's size.

A wanted fact takes its cheapest achiever that lacks nothing. Failing that, each achiever waits for
one fact that it lacks, which is then wanted too. The facts nearest to the targets are looked for
first, and the first way that is found stays. So the relaxed plan may be dearer than h_add's.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.best_supporters import Supporter
from cython.cimports.goalward.heuristics.relaxation.hadd import AdditiveHeuristic
from cython.cimports.goalward.search.serial.backchaining import Waiter
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Records
from cython.cimports.goalward.support.native import INFINITE, capped_sum, i32, i64, u64p
from cython.cimports.goalward.support.queues import Heap

from goalward.heuristics.pricing import Pricing

# The status of a fact.
UNSEEN = cython.declare(i32, 0)
FALSE = cython.declare(i32, 1)
WANTED = cython.declare(i32, 2)
REACHED = cython.declare(i32, 3)

# What an operator may lack, besides a fact.
NOTHING = cython.declare(i32, -1)
THE_IMPOSSIBLE = cython.declare(i32, -2)

NO_WAITER = cython.declare(i32, -1)


class Backchaining(AdditiveHeuristic):
    """It takes the facts that the last exploration did not reach to be out of reach still."""

    def __init__(self, transitions: Transitions) -> None:
        AdditiveHeuristic.__init__(self, transitions, Pricing.STEPS, merged=False)
        n_facts = self.relaxed.n_facts
        self.places: Lists = None  # most tasks never need them
        self.status, self.context = self.pool.flags(n_facts), self.pool.longs(n_facts, 0)
        self.last_waiter = self.pool.ints(n_facts, NO_WAITER)
        self.waiters, self.wanted = Records(cython.sizeof(Waiter)), Heap()
        self.touched, self.news = Ints(), Ints()

    def chain_back(self, state: u64p, work: i64) -> cython.bint:
        """Whether this much work has found all the supporters that `extract` needs."""
        if self.places is None:
            self.places = self.relaxed.add.items.grouped(self.relaxed.n_facts)
            self.operator_at = self.relaxed.operators_by_place()
        while self.touched.size:
            fact = self.touched.pop()
            self.status[fact], self.last_waiter[fact] = UNSEEN, NO_WAITER
        self.waiters.clear()
        self.wanted.clear()
        self.state = state
        stop = self.budget.work + work
        for target in self.targets.data[: self.targets.size]:
            self.want(target, 0)
            while not self.is_reached(target):
                if not self.wanted.size or self.budget.work > stop:
                    return False
                self.look_for(self.wanted.pop())
        return True

    def look_for(self, fact: i32) -> cython.int:
        if self.status[fact] != WANTED:
            return 0
        if not self.is_awaited(fact):
            self.status[fact] = FALSE
            return 0
        places = self.places.of(fact)
        self.budget.spend(40 + 20 * places.size)
        best: i32 = -1
        least: i64 = INFINITE
        is_possible: cython.bint = False
        for place in places.data[: places.size]:
            operator = self.operator_at.data[place]
            lack = self.lack_of(operator)
            is_possible |= lack != THE_IMPOSSIBLE
            if lack == NOTHING and (price := self.price_with_preconditions(operator)) < least:
                best, least = place, price
        if best >= 0:
            self.reach(best)
        elif is_possible:
            for place in places.data[: places.size]:
                self.pursue(place)
        else:
            self.cost[fact] = INFINITE
        return self.spread_news()

    def pursue(self, place: i32) -> cython.int:
        """Apply the operator that makes this add, or let it wait for what it lacks."""
        operator = self.operator_at.data[place]
        lack = self.lack_of(operator)
        if lack == NOTHING:
            self.reach(place)
        elif lack != THE_IMPOSSIBLE:
            self.waiters.claim(1)
            self.waiter(self.waiters.size - 1)[0] = Waiter(place, self.last_waiter[lack])
            self.last_waiter[lack] = self.waiters.size - 1
            context = self.context[self.relaxed.add.items.data[place]]
            self.want(lack, capped_sum(context, self.price(operator)))
        return self.budget.spend(20)

    def want(self, fact: i32, context: i64) -> cython.int:
        if not self.is_reached(fact) and self.status[fact] != WANTED:
            self.status[fact], self.context[fact] = WANTED, context
            self.wanted.push(context, fact, fact)
        return 0

    def reach(self, place: i32) -> cython.int:
        """Make the operator at this place the supporter of all that it is the first to add."""
        adds, operator = self.relaxed.add, self.operator_at.data[place]
        price = self.price_with_preconditions(operator)
        for own in range(adds.start(operator), adds.end(operator)):
            fact = adds.items.data[own]
            if not self.is_reached(fact):
                self.status[fact], self.cost[fact] = REACHED, price
                self.supporter[fact] = Supporter(operator, own)
                self.news.push(fact)
        return 0

    def spread_news(self) -> cython.int:
        while self.news.size:
            number = self.last_waiter[self.news.pop()]
            while number != NO_WAITER:
                waiter = self.waiter(number)[0]
                if self.status[self.relaxed.add.items.data[waiter.place]] != REACHED:
                    self.pursue(waiter.place)
                number = waiter.earlier
        return 0

    def lack_of(self, operator: i32) -> i32:
        """Of its missing preconditions, that with the fewest achievers."""
        pre = self.relaxed.pre.of(operator)
        lack = NOTHING
        for fact in pre.data[: pre.size]:
            if not self.is_reached(fact):
                if self.cost[fact] == INFINITE or not self.places.length(fact):
                    return THE_IMPOSSIBLE
                if lack == NOTHING or self.places.length(fact) < self.places.length(lack):
                    lack = fact
        return lack

    def is_reached(self, fact: i32) -> cython.bint:
        if self.status[fact] == UNSEEN:
            self.touched.push(fact)
            self.status[fact] = FALSE
            true_fact = self.relaxed.true_fact
            if fact == true_fact or (fact < true_fact and self.layout.holds(self.state, fact)):
                self.status[fact], self.cost[fact] = REACHED, 0
                self.supporter[fact] = Supporter(-1, -1)
        return self.status[fact] == REACHED

    def is_awaited(self, fact: i32) -> cython.bint:
        """Whether it could still help. Others may have reached all that it was wanted for."""
        number = self.last_waiter[fact]
        while number != NO_WAITER:
            if self.status[self.relaxed.add.items.data[self.waiter(number).place]] != REACHED:
                return True
            number = self.waiter(number).earlier
        return self.is_target[fact]

    def price_with_preconditions(self, operator: i32) -> i64:
        pre = self.relaxed.pre.of(operator)
        total = self.price(operator)
        for fact in pre.data[: pre.size]:
            total = capped_sum(total, self.cost[fact])
        return total
