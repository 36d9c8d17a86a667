"""The recursive operations on diagrams (Bryant 1986), with a cache of their results.

One that runs out of work raises PauseError, and leaves on the `trail` what it has finished. With
that back in the cache, the same call soon gets to where it stopped.
"""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Pool, Records
from cython.cimports.goalward.support.native import INFINITE, i32, i64
from cython.cimports.goalward.symbolic.bdd.nodes import FALSE, IDENTITY, TRUE, Moves, Nodes
from cython.cimports.goalward.symbolic.bdd.operations import (
    AND,
    IMAGE,
    PREIMAGE,
    RELATION,
    UNION,
    Call,
)

# A step takes longer as the tables outgrow the processor's caches. Fitted to measured times.
QUICKEST_STEP = cython.declare(i64, 36)
LARGEST_QUICK_BITS = cython.declare(i32, 14)


class PauseError(Exception):
    """The work has reached `stop`."""


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def recall(operations: "Operations", entry: cython.pointer[Call]) -> i32:
    cython.cast(cython.pointer[Call], operations.trail.claim(1))[0] = entry[0]
    return entry.result


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def begin(operations: "Operations") -> i64:
    """Pay for a call. Gives the height of the trail, for `finish`."""
    if operations.budget.work >= operations.stop:
        raise PauseError
    operations.budget.spend(operations.step_work)
    return operations.trail.size


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def finish(operations: "Operations", entry: cython.pointer[Call], call: Call, height: i64) -> i32:
    """On the trail, the call takes the place of those that it made."""
    entry[0] = call
    operations.trail.truncate(height)
    return recall(operations, entry)


class Operations:
    def __init__(self, nodes: Nodes, budget: Budget) -> None:
        self.nodes, self.budget = nodes, budget
        self.stop = INFINITE
        self.trail = Records(cython.sizeof(Call))
        self.clear_cache(1)

    def clear_cache(self, bits: i32) -> cython.int:
        """It then has 2**bits places."""
        size: i64 = 1 << bits
        self.pool = Pool()
        self.cache = cython.cast(cython.pointer[Call], self.pool.records(size, cython.sizeof(Call)))
        self.cache_bits = bits
        excess: i64 = max(bits - LARGEST_QUICK_BITS, 0)
        self.step_work = QUICKEST_STEP + 2 * excess * excess
        return self.budget.spend(3 * size)

    def apply(self, call: Call) -> i32:
        self.trail.clear()
        if call.operator == AND:
            return self.both(call.left, call.right)
        if call.operator == UNION:
            return self.union(call.left, call.right)
        if call.operator == RELATION:
            return self.relation(call.left, call.right)
        assert call.operator in (IMAGE, PREIMAGE)
        return self.image(call.operator, call.left, call.right)

    def both(self, left: i32, right: i32) -> i32:
        """The intersection of two sets."""
        left, right = min(left, right), max(left, right)
        if left == FALSE or left == right ^ 1:
            return FALSE
        if left in (TRUE, right):
            return right
        nodes, cached = self.nodes, self.look_up(AND, left, right)
        if cached.is_there:
            return recall(self, cached.place)
        height = begin(self)
        level = min(nodes.level(left), nodes.level(right))
        one, other = nodes.split(left, level), nodes.split(right, level)
        low = self.both(one.low, other.low)
        high = self.both(one.high, other.high)
        if low == one.low and high == one.high:
            result = left
        elif low == other.low and high == other.high:
            result = right
        else:
            result = nodes.make(level, low, high)
        return finish(self, cached.place, Call(AND, left, right, result), height)

    def image(self, operator: i32, states: i32, relation: i32) -> i32:
        """The states that the relation leads to from these or, for PREIMAGE, from which it does."""
        if states == FALSE or relation == FALSE:
            return FALSE
        if relation == IDENTITY:
            return states
        nodes, cached = self.nodes, self.look_up(operator, states, relation)
        if cached.is_there:
            return recall(self, cached.place)
        height = begin(self)
        level = min(nodes.level(states), nodes.level(relation))
        part, moves = nodes.split(states, level), nodes.moves(relation, level)
        if operator == PREIMAGE:
            moves.rises, moves.falls = moves.falls, moves.rises
        low = self.image(operator, part.low, moves.stays_low)
        high = self.image(operator, part.high, moves.stays_high)
        if moves.falls != FALSE:
            low = self.either(low, self.image(operator, part.high, moves.falls))
        if moves.rises != FALSE:
            high = self.either(high, self.image(operator, part.low, moves.rises))
        result = nodes.make(level, low, high)
        return finish(self, cached.place, Call(operator, states, relation, result), height)

    def union(self, left: i32, right: i32) -> i32:
        """That of two relations."""
        left, right = min(left, right), max(left, right)
        if left in (FALSE, right):
            return right
        nodes, cached = self.nodes, self.look_up(UNION, left, right)
        if cached.is_there:
            return recall(self, cached.place)
        height = begin(self)
        level = min(nodes.level(left), nodes.level(right))
        one, other = nodes.moves(left, level), nodes.moves(right, level)
        one.stays_low = self.union(one.stays_low, other.stays_low)
        one.rises = self.union(one.rises, other.rises)
        one.falls = self.union(one.falls, other.falls)
        one.stays_high = self.union(one.stays_high, other.stays_high)
        return finish(
            self, cached.place, Call(UNION, left, right, nodes.make_relation(level, one)), height
        )

    def relation(self, pairs: i32, changed: i32) -> i32:
        """From a set that tests both levels of the bits that may change.

        `changed` is the set in which just those bits are 1. All other bits keep their values.
        """
        if pairs == FALSE or (pairs == TRUE and changed == TRUE):
            return pairs
        nodes, cached = self.nodes, self.look_up(RELATION, pairs, changed)
        if cached.is_there:
            return recall(self, cached.place)
        height = begin(self)
        level = min(nodes.level(pairs), nodes.level(changed))
        before = nodes.split(pairs, level)
        moves = Moves(FALSE, FALSE, FALSE, FALSE)
        if nodes.level(changed) == level:
            rest = nodes.split(changed, level).high
            low, high = nodes.split(before.low, level + 1), nodes.split(before.high, level + 1)
            moves.stays_low = self.relation(low.low, rest)
            moves.rises = self.relation(low.high, rest)
            moves.falls = self.relation(high.low, rest)
            moves.stays_high = self.relation(high.high, rest)
        else:
            moves.stays_low = self.relation(before.low, changed)
            moves.stays_high = self.relation(before.high, changed)
        result = nodes.make_relation(level, moves)
        return finish(self, cached.place, Call(RELATION, pairs, changed, result), height)
