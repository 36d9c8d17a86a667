"""Parts events that may come in either order, but not at the same instant."""

import cython
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32, i64
from cython.cimports.goalward.support.queues import Heap
from cython.cimports.goalward.temporal.scheduling.events import mode_of, resource_of
from cython.cimports.goalward.temporal.scheduling.network import Network
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

from goalward.temporal.compiling.compilation import Role
from goalward.temporal.scheduling import ticks
from goalward.temporal.scheduling.accesses import Mode

EPSILON = cython.declare(i64, ticks.EPSILON)
NAMES = cython.declare(i32, Mode.NAMES)
CHANGES = cython.declare(i32, Mode.CHANGES)
WHOLE = cython.declare(i32, Role.WHOLE)
START = cython.declare(i32, Role.START)
MOST_SWEEPS = 50  # delaying an end moves its start, which an earlier sweep had passed


def part_events(timeline: Timeline) -> bool:
    """False if they cannot be parted. The orderings last until the last step is popped."""
    points: Ints = Ints()
    accesses: Ints = Ints()
    for index in range(timeline.size()):
        step = timeline.step(index)
        timing = timeline.events.timing(step.action)
        if timing.role in (WHOLE, START):
            _collect(timeline, timing.start, step.start, points, accesses)
        if timing.role != START:
            _collect(timeline, timing.end, step.end, points, accesses)
    for _ in range(MOST_SWEEPS):
        n_delays = _sweep(timeline.network, points, accesses, timeline.events.n_resources)
        if n_delays <= 0:
            return n_delays == 0
    return False


@cython.cfunc
def _collect(
    timeline: Timeline, event: i32, point: i32, points: Ints, accesses: Ints
) -> cython.int:
    row = timeline.events.accesses.of(event)
    for access in row.data[: row.size]:
        if mode_of(access) >= NAMES:
            points.push(point)
            accesses.push(access)
    return 0


@cython.cfunc
def _sweep(network: Network, points: Ints, accesses: Ints, n_resources: i64) -> i64:
    """In order of time, delay each access that is too near the last that it clashes with.

    Gives the number of delays, or -1 if one was impossible.
    """
    waiting: Heap = Heap()
    last_naming: Ints = Ints()
    last_change: Ints = Ints()
    last_naming.resize(n_resources, -1)
    last_change.resize(n_resources, -1)
    for number in range(points.size):
        waiting.push(network.time(points.data[number]), number, number)
    n_delays: i64 = 0
    while waiting.size:
        network.budget.spend(50)
        queued_at, number = waiting.top().key, waiting.pop()
        point, resource, mode = (
            points.data[number],
            resource_of(accesses.data[number]),
            mode_of(accesses.data[number]),
        )
        rivals = cython.declare(i32[2])
        rivals[0] = last_change.data[resource] if mode != CHANGES else -1
        rivals[1] = last_naming.data[resource] if mode != NAMES else -1
        for rival in rivals[:2]:
            if (
                rival not in (-1, point)
                and network.time(rival) <= network.time(point) < network.time(rival) + EPSILON
            ):
                if not network.order(rival, point, EPSILON):
                    return -1
                n_delays += 1
        if network.time(point) > queued_at:
            waiting.push(network.time(point), number, number)
            continue
        if mode != CHANGES:
            last_naming.data[resource] = point
        if mode != NAMES:
            last_change.data[resource] = point
    return n_delays
