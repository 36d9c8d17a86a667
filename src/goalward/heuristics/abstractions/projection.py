"""The task seen through a pattern, a few of its variables."""

from typing import Any

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import (
    UNREACHED,
    Abstraction,
    Hop,
)
from cython.cimports.goalward.heuristics.abstractions.lookup_tables import DEAD_ROW, Tables
from cython.cimports.goalward.heuristics.abstractions.projection import Digit
from cython.cimports.goalward.states.packing import Layout
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, Records
from cython.cimports.goalward.support.native import INFINITE, i32, i32p, i64, i64p, u64p
from cython.cimports.goalward.support.queues import CostQueue

LEAST_SATURATED = -(2**31)  # below any difference of distances, yet safe to add and subtract
NO_HOP = cython.declare(i32, -1)


class Projection(Abstraction):
    """It starts with no states. A ProjectionBuilder fills it."""

    def __init__(
        self, pattern: tuple[int, ...], layout: Layout, budget: Budget, queue: CostQueue
    ) -> None:
        Abstraction.__init__(self, budget, queue, LEAST_SATURATED)
        self.pattern, self.layout = pattern, layout
        self.n_digits = len(pattern)
        self.digits = cython.cast(
            cython.pointer[Digit], self.pool.records(self.n_digits, cython.sizeof(Digit))
        )
        self.n_codes = 1
        for place in range(self.n_digits):
            radix = layout.variables.domain_size(pattern[place])
            self.digits[place] = Digit(pattern[place], radix, self.n_codes)
            self.n_codes *= radix
        self.number_of = self.pool.ints(self.n_codes, UNREACHED)

    def abstract_state(self, values: i32p) -> i32:
        code: i32 = 0
        for digit in self.digits[: self.n_digits]:
            code += values[digit.variable] * digit.stride
        return self.number_of[code]

    def code_of(self, state: u64p) -> i32:
        code: i32 = 0
        for digit in self.digits[: self.n_digits]:
            code += self.layout.value(state, digit.variable) * digit.stride
        return code

    def write(self, tables: Any, row_of: Ints) -> cython.int:
        own: Tables = tables
        for digit in self.digits[: self.n_digits]:
            own.digit_variable.push(digit.variable)
            own.digit_stride.push(digit.stride)
            own.digit_owner.push(own.first_code.size)
        own.first_code.push(own.row_of_code.size)
        for state in self.number_of[: self.n_codes]:
            own.row_of_code.push(row_of.data[state] if state >= 0 else DEAD_ROW)
        return self.budget.spend(3 * self.n_codes)

    def size(self) -> i64:
        return Abstraction.size(self) + self.n_codes

    def cheapest_plan(self, costs: i64p, state: u64p) -> Records | None:
        """The hops from the state to a goal, or None if there is no way."""
        pool: Pool = Pool()
        next_hop = cython.cast(cython.pointer[Hop], pool.records(self.n_states, cython.sizeof(Hop)))
        for goal in self.goals.data[: self.goals.size]:
            next_hop[goal].label = NO_HOP
        distances: Longs = Longs()
        self.goal_distances(costs, distances, next_hop)
        start = self.number_of[self.code_of(state)]
        if start < 0 or distances.data[start] == INFINITE:
            return None
        plan: Records = Records(cython.sizeof(Hop))
        hop = next_hop[start]
        while hop.label != NO_HOP:
            cython.cast(cython.pointer[Hop], plan.claim(1))[0] = hop
            hop = next_hop[hop.target]
        return plan
