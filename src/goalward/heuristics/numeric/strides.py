"""A relaxed task that knows how far one step goes towards each constraint, at most.

Distances are in *strides*: the greatest common divisor of a constraint's gains. As a plan cannot
make part of a stride, they are rounded up.
"""

import math
from typing import Any

import cython
from cython.cimports.goalward.heuristics.numeric.strides import MOST_STRIDES
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import UnmergedTask
from cython.cimports.goalward.states.arithmetic import Arithmetic
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import i32, i64, i64p
from cython.cimports.libc.math import ceil

from goalward.heuristics.numeric.progress import GreatestGains
from goalward.heuristics.pricing import Pricing
from goalward.task.polynomials import constant_part


class Strides:
    """They never change, so searches share them."""

    def __init__(self, transitions: Transitions) -> None:
        achievers = GreatestGains(transitions)
        relaxed: UnmergedTask = UnmergedTask(transitions.task, Pricing.COSTS, True, achievers, True)
        self.relaxed, self.pool = relaxed, Pool()
        self.arithmetic = cython.cast(Arithmetic, transitions.arithmetic)
        self.places = relaxed.add.items.grouped(relaxed.n_facts)
        self.operator_at = relaxed.operators_by_place()
        self.reach = self.pool.longs(relaxed.add.items.size, MOST_STRIDES)
        self.stride = cython.cast(
            cython.p_double, self.pool.records(relaxed.n_facts, cython.sizeof(cython.double))
        )
        self.counted = Ints()
        for fact in achievers.inequalities:
            transitions.budget.poll()
            self._find_stride(fact)

    def _find_stride(self, fact: i32) -> None:
        """The effects of an action may all fire at once, so their gains add up."""
        places, action_at = self.places.of(fact), self.relaxed.add_action.data
        gains: dict[int, Any] = {}  # by action
        for place in places.data[: places.size]:
            terms = self.relaxed.gains[place]
            gain = math.inf if terms is None else constant_part(terms)
            gains[action_at[place]] = gains.get(action_at[place], 0) + gain
        if stride := math.gcd(*[gain for gain in gains.values() if gain != math.inf]):
            self.counted.push(fact)
            self.stride[fact] = stride
            for place in places.data[: places.size]:
                if (gain := gains[action_at[place]]) < MOST_STRIDES * stride:
                    self.reach[place] = gain // stride

    def measure(self, values: cython.p_double, distance: i64p) -> cython.void:
        """Write each counted fact's distance. It is 0 if that holds, or a variable has no value."""
        for fact in self.counted.data[: self.counted.size]:
            strides: cython.double = ceil(self.arithmetic.deficit(fact, values) / self.stride[fact])
            if strides >= MOST_STRIDES:
                distance[fact] = MOST_STRIDES
            else:
                distance[fact] = cython.cast(i64, strides) if strides > 0 else 0
