"""A simple temporal network (Dechter, Meiri and Pearl 1991) that keeps each point's earliest time.

Orderings are added one at a time, and taken back to a checkpoint.
"""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs, Records
from cython.cimports.goalward.support.native import LARGEST, i32, i64
from cython.cimports.goalward.temporal.scheduling.network import (
    ORIGIN,
    Change,
    Checkpoint,
    Ordering,
)


class Network:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.times, self.newest, self.delayed = Longs(), Longs(), Ints()
        self.orderings = Records(cython.sizeof(Ordering))
        self.trail = Records(cython.sizeof(Change))
        self.add_point()

    def add_point(self) -> i32:
        self.times.push(0)
        self.newest.push(-1)
        return self.times.size - 1

    def order(self, source: i32, target: i32, gap: i64) -> cython.bint:
        """False if no times are left. The network must then be restored before any other use."""
        ordering = cython.cast(cython.pointer[Ordering], self.orderings.claim(1))
        ordering[0] = Ordering(gap, target, self.newest.data[source])
        self.assign(self.newest, source, self.orderings.size - 1)
        if self.time(source) + gap <= self.time(target):
            return True
        if target in (source, ORIGIN) or self.time(source) + gap > LARGEST:
            return False
        self.assign(self.times, target, self.time(source) + gap)
        return self.newest.data[target] < 0 or self.propagate(target, source)

    def propagate(self, first: i32, source: i32) -> cython.bint:
        """Pass a delay on. If it comes back to its source, it would go round for ever."""
        orderings = cython.cast(cython.pointer[Ordering], self.orderings.memory)
        self.delayed.clear()
        self.delayed.push(first)
        place: i64 = 0
        while place < self.delayed.size:
            point = self.delayed.data[place]
            place += 1
            number = self.newest.data[point]
            while number >= 0:
                self.budget.spend(4)
                target, time = orderings[number].target, self.time(point) + orderings[number].gap
                if time > self.time(target):
                    if target in (source, ORIGIN) or time > LARGEST:
                        return False
                    self.assign(self.times, target, time)
                    self.delayed.push(target)
                number = orderings[number].older
        return True

    def restore(self, checkpoint: Checkpoint) -> cython.void:
        changes = cython.cast(cython.pointer[Change], self.trail.memory)
        for place in range(self.trail.size - 1, checkpoint.n_changes - 1, -1):
            change = changes[place]
            cython.cast(Longs, change.array).data[change.index] = change.value
        self.trail.truncate(checkpoint.n_changes)
        self.orderings.truncate(checkpoint.n_orderings)
        self.times.size = self.newest.size = checkpoint.n_points
