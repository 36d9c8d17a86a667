"""The layers of a bit-parallel exploration, and the choice of supporters in them.

Of the operators that reach a fact first, the one of least *difficulty* supports it (Hoffmann and
Nebel 2001): its own cost plus those of its preconditions. Numbers are bit-sliced, with one word for
each binary digit, so that all lanes add and compare at once.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.planning_graph import (
    Arrival,
    ArrivalPointer,
    Contest,
    ContestPointer,
    Layer,
    LayerPointer,
)
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask
from cython.cimports.goalward.support.bitsets import bitset_words, set_bit, without_lowest
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Longs, Pool, Records, Row
from cython.cimports.goalward.support.native import ALL_BITS, i32, i64, lowest_bit, u64, u64p

MOST_DIGITS = cython.declare(i32, 64)  # a longer sum wraps round, which only changes a tie


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def digits_of(number: i64) -> i32:
    digits: i32 = 0
    while number >> digits:
        digits += 1
    return digits


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def in_every_lane(number: i64, digit: i32) -> u64:
    return ALL_BITS if number >> digit & 1 else 0


class PlanningGraph:
    def __init__(self, relaxed: RelaxedTask, budget: Budget) -> None:
        self.relaxed, self.budget = relaxed, budget
        self.pool = Pool()
        self.arrivals = Records(cython.sizeof(Arrival))
        self.supporters = Records(cython.sizeof(Arrival))
        self.layers = Records(cython.sizeof(Layer))
        self.cost_bits, self.ratings = Longs(), Longs()
        self.is_listed = self.pool.words(bitset_words(relaxed.n_facts))
        self.contests = cython.cast(
            ContestPointer, self.pool.records(relaxed.n_facts, cython.sizeof(Contest))
        )
        longest: i32 = 0
        for operator in range(relaxed.n_operators):
            longest = max(longest, relaxed.pre.length(operator))
        self.carry_digits = digits_of(longest)

    def clear(self) -> cython.void:
        self.arrivals.clear()
        self.layers.clear()
        self.cost_bits.clear()

    def end_layer(self, cost: i64, facts: Row, lanes: u64p) -> cython.int:
        """The arrivals since the last layer have reached these facts, each in its `lanes`.

        This sorts the facts. A lane then sees its operators fire in the same order whatever the
        other lanes hold, so a state's value does not depend on its batch.
        """
        layer = cython.cast(LayerPointer, self.layers.claim(1))
        layer[0] = Layer(cost, (layer - 1).end if self.layers.size > 1 else 0, self.arrivals.size)
        self.sort(facts)
        n_facts = self.relaxed.n_facts
        self.cost_bits.resize(digits_of(cost) * cython.cast(i64, n_facts), 0)
        digits: u64 = cost
        while digits:
            row = cython.cast(u64p, self.cost_bits.data) + lowest_bit(digits) * cython.cast(
                i64, n_facts
            )
            for fact in facts.data[: facts.size]:
                row[fact] |= lanes[fact]
            digits = without_lowest(digits)
        return self.budget.spend(10 + 4 * facts.size)

    def sort(self, facts: Row) -> cython.void:
        is_listed = self.is_listed
        least = most = facts.data[0]
        for fact in facts.data[: facts.size]:
            set_bit(is_listed, fact)
            least, most = min(least, fact), max(most, fact)
        count: i64 = 0
        for word in range(least // 64, most // 64 + 1):
            listed = is_listed[word]
            is_listed[word] = 0
            while listed:
                facts.data[count] = 64 * word + lowest_bit(listed)
                count += 1
                listed = without_lowest(listed)

    def choose_supporters(self, number: i64, needed: u64p) -> cython.int:
        """List the layer's arrivals at needed facts, each with the lanes where it is easiest."""
        layer = cython.cast(LayerPointer, self.layers.memory)[number]
        arrivals = cython.cast(ArrivalPointer, self.arrivals.memory)
        added, contests = self.relaxed.add.items.data, self.contests
        self.supporters.clear()
        supporters = cython.cast(ArrivalPointer, self.supporters.claim(layer.end - layer.first + 1))
        count: i64 = 0
        disputed: u64 = 0
        for arrival in arrivals[layer.first : layer.end]:
            fact = added[arrival.place]
            lanes = arrival.lanes & needed[fact]
            if lanes:
                contests[fact].disputed |= contests[fact].entered & lanes
                contests[fact].entered |= lanes
                disputed |= contests[fact].disputed
                supporters[count] = Arrival(lanes, arrival.operator, arrival.place)
                count += 1
        self.supporters.truncate(count)
        if disputed:
            self.decide_contests(layer.cost)
        for index in range(count - 1, -1, -1):  # the last to take the lead has won
            contest = contests + added[supporters[index].place]
            supporters[index].lanes &= contest.entered
            contest[0] = Contest(contest.entered & ~supporters[index].lanes, 0, 0, 0, 0)
        return self.budget.spend(10 + 4 * (layer.end - layer.first) + 8 * count)

    def decide_contests(self, cost: i64) -> cython.int:
        """Leave each supporter those lanes in which it is easier than all before it."""
        self.cost_digits = digits_of(cost)
        self.digits = min(self.cost_digits + self.carry_digits, MOST_DIGITS)
        self.ratings.clear()
        supporters = cython.cast(ArrivalPointer, self.supporters.memory)
        rated: i32 = -1
        work: i64 = 0
        for index in range(self.supporters.size):
            supporter = supporters + index
            contest = self.contests + self.relaxed.add.items.data[supporter.place]
            open_lanes = supporter.lanes & contest.disputed & ~contest.settled
            supporter.lanes &= ~contest.disputed
            if open_lanes:
                if supporter.operator != rated:
                    rated = supporter.operator
                    self.rate(rated)
                    work += self.relaxed.pre.length(rated)
                supporter.lanes |= self.challenge(contest, open_lanes, cost)
                work += 2
        return self.budget.spend(work * self.digits)

    def rate(self, operator: i32) -> cython.void:
        """Set `difficulty`. It is right in the lanes where the operator arrives in this layer."""
        total = cython.cast(u64p, self.difficulty)
        cost_digits, digits = self.cost_digits, self.digits
        n_facts: i64 = self.relaxed.n_facts
        own = self.relaxed.operator_cost.data[operator]
        for digit in range(digits):
            total[digit] = in_every_lane(own, digit)
        pre = self.relaxed.pre.of(operator)
        for fact in pre.data[: pre.size]:
            bits = cython.cast(u64p, self.cost_bits.data) + fact
            carry: u64 = 0
            for digit in range(digits):
                term: u64 = bits[digit * n_facts] if digit < cost_digits else 0
                before = total[digit]
                total[digit] = before ^ term ^ carry
                carry = before & term | carry & (before ^ term)

    def challenge(self, contest: ContestPointer, lanes: u64, cost: i64) -> u64:
        """The lanes in which the operator just rated takes the lead."""
        total, digits = cython.cast(u64p, self.difficulty), self.digits
        if not contest.rated:
            contest.least = self.ratings.size
            self.ratings.resize(self.ratings.size + digits, 0)
        least = cython.cast(u64p, self.ratings.data) + contest.least
        is_less: u64 = 0
        is_above_cost: u64 = 0
        for digit in range(digits):
            differs = total[digit] ^ least[digit]
            is_less = differs & least[digit] | ~differs & is_less
            is_above_cost |= total[digit] ^ in_every_lane(cost, digit)
        leads = lanes & (is_less | ~contest.rated)
        if leads:
            for digit in range(digits):
                least[digit] ^= (least[digit] ^ total[digit]) & leads
        contest.rated |= lanes
        contest.settled |= lanes & ~is_above_cost
        return leads
