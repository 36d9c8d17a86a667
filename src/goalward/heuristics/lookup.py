"""A heuristic given as a table: the largest value among the rows that a state matches, or 0."""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs
from cython.cimports.goalward.support.native import INFINITE, LARGEST, i32, i64, u64p

from goalward.heuristics.promises import Promises
from goalward.task.costs import TYPICAL, coarsening, common_unit
from goalward.task.features import Features


class LookupRow(NamedTuple):
    value: Fraction | float  # the only float is a dead end's
    true: list[int]
    false: list[int]


@cython.final
@cython.cclass
class LookupHeuristic(Heuristic):
    """Rows are in the order of their values.

    A row is tested only in states that hold the fact that it watches: its least mentioned one.
    """

    required: Lists  # by row: the facts that must hold
    excluded: Lists  # and those that must not
    values: Longs  # rounded down, if the exact ones are too wide
    row_values: list[int | None]
    exact_unit = cython.declare(object, visibility="readonly")
    watching: Lists  # by fact; after the last, the rows that need none

    def __init__(self, transitions: Transitions, rows: list[LookupRow], admissible: bool) -> None:
        promises = Promises(Features.NUMERIC, admissible=admissible, safe=admissible)
        Heuristic.__init__(self, transitions, promises)
        rows = sorted([LookupRow(Fraction(0), [], []), *rows])
        self._store_values([row.value for row in rows])
        self.required = Lists([row.true for row in rows])
        self.excluded = Lists([row.false for row in rows])
        mentions = Counter([fact for row in rows for fact in row.true])
        n_facts = self.task.n_facts
        watched = [min(row.true, key=mentions.__getitem__, default=n_facts) for row in rows]
        self.watching = Ints(watched).grouped(n_facts + 1)

    def _store_values(self, values: list[Fraction | float]) -> None:
        finite = [Fraction(value) for value in values if value != math.inf]
        self.exact_unit = common_unit([*finite, self.task.cost_unit])
        exact = [value // self.exact_unit for value in finite]
        parts = coarsening(exact, LARGEST, TYPICAL)
        self.unit: Fraction = self.exact_unit * parts
        self.values = Longs([min(value // parts, LARGEST) for value in exact])
        self.values.resize(len(values), INFINITE)
        self.row_values = [*exact, *[None] * (len(values) - len(exact))]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def value(self, state: u64p) -> i64:
        return self.values.data[self.last_match(state)]

    def exact_values(self, states: bytes) -> list[int | None]:
        """Of a Stepper's states, which lie end to end."""
        first, words = cython.cast(u64p, cython.cast(cython.p_char, states)), self.layout.words
        count: i64 = len(states) // (words * cython.sizeof(i64))
        return [self.row_values[self.last_match(first + index * words)] for index in range(count)]

    @cython.cfunc
    def last_match(self, state: u64p) -> i32:
        """The matching row of the largest value. Row 0 matches every state."""
        count = self.layout.unpack(state, self.facts)
        self.facts[count] = self.task.n_facts
        last: i32 = 0
        for fact in self.facts[: count + 1]:
            rows = self.watching.of(fact)
            self.budget.spend(1 + rows.size)
            for row in rows.data[: rows.size]:
                if row > last and self.matches(state, row):
                    last = row
        return last

    @cython.cfunc
    @cython.exceptval(check=False)
    def matches(self, state: u64p, row: i32) -> cython.bint:
        required, excluded = self.required.of(row), self.excluded.of(row)
        for fact in required.data[: required.size]:
            if not self.layout.holds(state, fact):
                return False
        for fact in excluded.data[: excluded.size]:
            if self.layout.holds(state, fact):
                return False
        return True
