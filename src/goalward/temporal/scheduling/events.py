"""The footprints and durations of a task's ground actions, as tables that fill on demand."""

from typing import Any

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Lists, Longs, Pool, Records
from cython.cimports.goalward.support.native import i32, i64, u64p
from cython.cimports.goalward.temporal.scheduling.events import (
    MODE_BITS,
    NO_EVENT,
    Borrowing,
    Bounds,
    Timing,
)

from goalward.frontend.model import Arguments, DurativeAction
from goalward.temporal.compiling.compilation import Compilation, Role
from goalward.temporal.compiling.pools import loans_of
from goalward.temporal.scheduling.footprints import Footprints
from goalward.temporal.scheduling.loans import load_and_room
from goalward.temporal.scheduling.ticks import LONGEST, TICKS, duration_bounds, in_ticks

WORK_PER_CALL = 5_000  # into the interpreter, for one event or one duration
WORK_PER_ACCESS = 1_000


class Events:
    def __init__(self, compilation: Compilation, transitions: Transitions) -> None:
        self.compilation, self.transitions = compilation, transitions
        self.footprints = Footprints(compilation)
        task = transitions.task
        self.pool = Pool()
        self.timings = cython.cast(
            cython.pointer[Timing], self.pool.records(task.n_actions, cython.sizeof(Timing))
        )
        self.accesses, self.fixed_time, self.numbers = Lists(), Longs(), {}
        names = task.numbers.names if task.numbers is not None else ()
        self.variables = {name: number for number, name in enumerate(names)}
        self.n_resources = 0
        self.loans_by_name = {
            name: [
                loan
                for loan in loans_of(origin.source, compilation.symbols)
                if loan.update.target.name in compilation.pools
            ]
            for name, origin in compilation.origins.items()
            if compilation.pools and isinstance(origin.source, DurativeAction)
        }
        self.pool_numbers, self.capacity = {}, Longs()
        self.borrowings = Records(cython.sizeof(Borrowing))

    def describe(self, action: i32) -> cython.int:
        name, arguments = self.transitions.task.action(action)
        origin, timing = self.compilation.origins[name], self.timings + action
        if origin.role is Role.END:
            name = origin.partner
        timing.role, timing.next = origin.role, NO_EVENT
        timing.start = self.event(name, arguments, "start")
        timing.held = self.event(name, arguments, "held")
        timing.end = self.event(name, arguments, "end")
        if origin.role is Role.TIMED and origin.partner:
            timing.next = self.event(origin.partner, (), "end")
        if origin.role in (Role.WHOLE, Role.START):
            timing.varies = origin.varies
            if not origin.varies:
                timing.duration = self.duration_in(action, cython.NULL)
        timing.first_loan = self.borrowings.size
        for loan in self.loans_by_name.get(name, ()):
            self.borrow(loan, dict(zip(dict(origin.source.parameters), arguments, strict=True)))
        timing.end_loan, timing.is_known = self.borrowings.size, True
        return 0

    def borrow(self, loan: Any, binding: dict) -> cython.int:  # type: ignore[type-arg]
        """The first loan from a pool tells its capacity. One that leaves less room takes more."""
        self.transitions.budget.spend(4 * WORK_PER_CALL)
        load, room = [
            round(min(each, LONGEST) * TICKS)
            for each in load_and_room(loan, binding, self.values_in(cython.NULL))
        ]
        target = loan.update.target
        key = target.name, tuple([binding.get(arg, arg) for arg in target.args])
        pool: i32 = self.pool_numbers.setdefault(key, self.capacity.size)
        if pool == self.capacity.size:
            self.capacity.push(load + room)
        capacity = self.capacity.data[pool]
        amount: i64 = min(max(load, capacity - room), capacity)
        borrowing = cython.cast(cython.pointer[Borrowing], self.borrowings.claim(1))
        borrowing[0] = Borrowing(pool, amount)
        return 0

    def event(self, name: str, arguments: tuple, which: str) -> i32:  # type: ignore[type-arg]
        """`which` names fields of the Footprint, whose accesses are then taken as one event."""
        key = name, arguments, which
        if key not in self.numbers:
            footprint, origin = self.footprints.lifted[name], self.compilation.origins[name]
            accesses = [each for field in which.split() for each in getattr(footprint, field)]
            self.transitions.budget.spend(WORK_PER_CALL + WORK_PER_ACCESS * len(accesses))
            for resource, mode in self.footprints.ground(accesses, arguments).items():
                self.accesses.push(resource << MODE_BITS | mode)
            self.accesses.end_row()
            self.fixed_time.push(in_ticks(origin.time, origin.source.position))
            self.numbers[key] = self.accesses.size - 1
            self.n_resources = len(self.footprints.numbers)
        return self.numbers[key]

    def at_once(self, action: i32) -> i32:
        """All of an action as one event."""
        name, arguments = self.transitions.task.action(action)
        return self.event(name, arguments, "start held end")

    def duration_in(self, action: i32, state: u64p) -> Bounds:
        """With no state, values are as they were at first."""
        self.transitions.budget.spend(WORK_PER_CALL)
        name, arguments = self.transitions.task.action(action)
        origin = self.compilation.origins[name]
        least, most = duration_bounds(origin, arguments, self.values_in(state))
        return Bounds(least, most)

    def values_in(self, state: u64p) -> Any:
        initial, variables = self.compilation.temporal.values, self.variables
        arithmetic: Any = self.transitions.arithmetic
        numbers = self.transitions.layout.numbers(state)

        def value(name: str, objects: Arguments) -> float:
            variable: i32 = variables.get((name, objects), -1) if state else -1
            if variable < 0:
                return float(initial[name][objects])
            return numbers[variable] / arithmetic.grid.scales[variable]

        return value
