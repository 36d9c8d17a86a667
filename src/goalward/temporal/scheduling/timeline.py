"""Schedules a sequence of steps as it grows: each as early as those before it allow.

Events keep their order only where they interfere, as in POPF (Coles et al. 2010). An event that is
bound to come, such as the end of a running action or a timed literal, *claims* its resources: what
interferes with it meanwhile must come before it. So a missed deadline shows at once.
"""

import cython
from cython.cimports.goalward.support.buffers import Longs, Records
from cython.cimports.goalward.support.native import i32, i64, u64p
from cython.cimports.goalward.temporal.scheduling.events import (
    NO_EVENT,
    Events,
    Timing,
    mode_of,
    resource_of,
)
from cython.cimports.goalward.temporal.scheduling.lender import Lender
from cython.cimports.goalward.temporal.scheduling.network import ORIGIN, Network
from cython.cimports.goalward.temporal.scheduling.timeline import Claim, Limit, Placement

from goalward.temporal.compiling.compilation import Role
from goalward.temporal.scheduling import ticks
from goalward.temporal.scheduling.accesses import Mode

EPSILON = cython.declare(i64, ticks.EPSILON)
READ = cython.declare(i32, Mode.READ)
EXCLUSIVE = cython.declare(i32, Mode.EXCLUSIVE)
INSTANT = cython.declare(i32, Role.INSTANT)
WHOLE = cython.declare(i32, Role.WHOLE)
START = cython.declare(i32, Role.START)
END = cython.declare(i32, Role.END)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def commute(mode: i64, other: i64) -> cython.bint:
    return mode == other and mode != EXCLUSIVE


class Timeline:
    def __init__(self, events: Events, is_lenient: bool = False) -> None:
        self.is_lenient, self.limits = is_lenient, Records(cython.sizeof(Limit))
        self.events, self.network = events, Network(events.transitions.budget)
        self.lender = Lender(events, self.network)
        self.horizon = self.network.add_point()
        self.placements = Records(cython.sizeof(Placement))
        self.claims = Records(cython.sizeof(Claim))
        self.awaited, self.mode, self.newest_claim = Longs(), Longs(), Longs()
        self.phase_begin, self.phase_end = Longs(), Longs()
        for name in events.compilation.first_timed:
            self.announce(events.event(name, (), "end"))

    def push(self, action: i32, state: u64p) -> cython.bint:
        """Add a step that applies in this state. False, with no change, if it has no time."""
        network, timing = self.network, self.events.timing(action)
        self.make_room()
        step = cython.cast(cython.pointer[Placement], self.placements.claim(1))
        step[0] = Placement(
            action, ORIGIN, ORIGIN, network.checkpoint(), self.claims.size, self.limits.size
        )
        if timing.role in (WHOLE, START):
            fits = self.begin(step, timing, state)
            for place in range(timing.first_loan, timing.end_loan):
                fits = fits and self.lender.lend(self.events.borrowing(place), step.start, step.end)
        elif timing.role == INSTANT:
            step.start = step.end = network.add_point()
            fits = self.occur(timing.end, step.end, step.end, EPSILON)
        else:
            step.start = step.end = self.awaited.data[timing.end]
            assert step.end >= 0
            network.assign(self.awaited, timing.end, -1)
            fits = self.occur(timing.end, step.end, step.end, EPSILON)
            fits = fits and (timing.next == NO_EVENT or self.announce(timing.next))
        if fits and timing.role <= START:
            network.order(step.end, self.horizon, 0)
        network.budget.spend(40 + 6 * (network.orderings.size - step.before.n_orderings))
        if not fits:
            self.pop()
        return fits

    def pop(self) -> cython.void:
        step = self.step(self.size() - 1)
        self.network.restore(step.before)
        self.claims.truncate(step.n_claims)
        self.limits.truncate(step.n_limits)
        self.placements.truncate(self.size() - 1)

    def clear(self) -> cython.void:
        while self.size():
            self.pop()

    def settled_from(self, resource: i64) -> i64:
        """When the steps so far change it for the last time."""
        is_read = 0 <= resource < self.mode.size and self.mode.data[resource] == READ
        return self.time_in(self.phase_begin if is_read else self.phase_end, resource)

    def make_room(self) -> cython.int:
        """For the events and resources that have come to light since the last call."""
        array: Longs
        if self.awaited.size < self.events.accesses.size:
            self.awaited.resize(self.events.accesses.size, -1)
            for array in (self.mode, self.phase_begin, self.phase_end, self.newest_claim):
                array.resize(self.events.n_resources, -1)
        return 0

    def begin(
        self, step: cython.pointer[Placement], timing: cython.pointer[Timing], state: u64p
    ) -> cython.bint:
        network = self.network
        duration = self.events.duration_in(step.action, state) if timing.varies else timing.duration
        start = step.start = network.add_point()
        end = step.end = network.add_point()
        if timing.role == WHOLE and duration.most == 0:
            return self.flash(step, timing)
        network.order(start, end, duration.least)
        if timing.role == WHOLE:
            network.order(end, start, -duration.least)
        elif duration.most >= 0:
            self.limit(start, end, duration.most)
        if not (
            self.occur(timing.start, start, start, EPSILON)
            and self.occur(timing.held, start, end, 0)
        ):
            return False
        if timing.role == WHOLE:
            return self.occur(timing.end, end, end, EPSILON)
        self.await_event(timing.end, end)
        return True

    def flash(self, step: cython.pointer[Placement], timing: cython.pointer[Timing]) -> cython.bint:
        """An action that takes no time is one event. If its two ends interfere, they part."""
        event = self.events.at_once(step.action)
        self.make_room()
        starts, ends = self.events.accesses.of(timing.start), self.events.accesses.of(timing.end)
        length: i64 = 0
        for first in starts.data[: starts.size]:
            for last in ends.data[: ends.size]:
                if resource_of(first) == resource_of(last) and not commute(
                    mode_of(first), mode_of(last)
                ):
                    length = EPSILON // 2
        self.network.order(step.start, step.end, length)
        self.network.order(step.end, step.start, -length)
        return self.occur(event, step.start, step.end, EPSILON)

    def occur(self, event: i32, first: i32, last: i32, gap: i64) -> cython.bint:
        """The event lasts between the two points, and keeps this gap from what interferes."""
        accesses = self.events.accesses.of(event)
        for access in accesses.data[: accesses.size]:
            if mode_of(access) <= EXCLUSIVE and not self.access(access, first, last, gap):
                return False
        return True

    def access(self, access: i32, first: i32, last: i32, gap: i64) -> cython.bint:
        """A phase ends EPSILON before the next event, so a smaller gap is taken off both sides."""
        network, resource, mode = self.network, resource_of(access), mode_of(access)
        begin: i32 = self.phase_begin.data[resource]
        end: i32 = self.phase_end.data[resource]
        if not commute(mode, self.mode.data[resource]):
            begin, end = end, network.add_point()
            network.assign(self.mode, resource, mode)
            network.assign(self.phase_begin, resource, begin)
            network.assign(self.phase_end, resource, end)
            if begin >= 0:
                network.order(begin, end, 0)
        if begin >= 0 and not network.order(begin, first, gap):
            return False
        claims = cython.cast(cython.pointer[Claim], self.claims.memory)
        number = self.newest_claim.data[resource]
        while number >= 0:
            claim = claims[number]
            if self.awaited.data[claim.event] != claim.point:
                if number == self.newest_claim.data[resource]:
                    network.assign(self.newest_claim, resource, claim.older)
            elif not commute(mode, claim.mode) and not network.order(last, claim.point, gap):
                return False
            number = claim.older
        return network.order(last, end, gap - EPSILON)

    def announce(self, event: i32) -> cython.bint:
        """Await a timed effect."""
        self.make_room()
        point, time = self.network.add_point(), self.events.fixed_time.data[event]
        self.await_event(event, point)
        return self.network.order(ORIGIN, point, time) and self.limit(ORIGIN, point, time)

    def limit(self, earlier: i32, later: i32, most: i64) -> cython.bint:
        if not self.is_lenient:
            return self.network.order(later, earlier, -most)
        cython.cast(cython.pointer[Limit], self.limits.claim(1))[0] = Limit(earlier, later, most)
        return True

    def tardiness(self) -> i64:
        """By how much the limits are passed, all together."""
        total: i64 = 0
        for each in cython.cast(cython.pointer[Limit], self.limits.memory)[: self.limits.size]:
            total += max(
                self.network.time(each.later) - self.network.time(each.earlier) - each.most, 0
            )
        return total

    def await_event(self, event: i32, point: i32) -> cython.int:
        self.network.assign(self.awaited, event, point)
        accesses = self.events.accesses.of(event)
        for access in accesses.data[: accesses.size]:
            older: i32 = self.newest_claim.data[resource_of(access)]
            claim = cython.cast(cython.pointer[Claim], self.claims.claim(1))
            claim[0] = Claim(event, point, mode_of(access), older)
            self.network.assign(self.newest_claim, resource_of(access), self.claims.size - 1)
        return 0
