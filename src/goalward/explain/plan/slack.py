"""The critical path of a schedule, and each step's slack. Times are whole ticks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from goalward.explain.plan.steps import WORLD


class Wait(NamedTuple):
    """An event of one step, or of the WORLD, must precede an event of another."""

    first: int
    second: int
    spare: int  # how much closer they could be


def slack_and_critical_path(
    starts: Sequence[int], ends: Sequence[int], waits: Iterable[Wait]
) -> tuple[list[int], list[int]]:
    """The path is the chain that would end last if every step began as early as it could."""
    makespan = max(ends, default=0)
    forwards, backwards = defaultdict(list), defaultdict(list)
    for first, second, spare in waits:
        forwards[first].append((second, spare))
        backwards[second].append((first, spare))
    slack, _ = _leeway([makespan - end for end in ends], backwards)
    advance, waits_for = _leeway(starts, forwards)
    path = []
    last = max(range(len(ends)), key=lambda step: (ends[step] - advance[step], step), default=WORLD)
    while last != WORLD:
        path.append(last)
        last = waits_for[last]
    return slack, path[::-1]


def _leeway(
    limits: Sequence[int], pushes: Mapping[int, list[tuple[int, int]]]
) -> tuple[list[int], list[int]]:
    """How far each step can move, and the step that stops it, by Dijkstra's algorithm.

    It can move as far as its limit, and as far as one that `pushes` it plus the spare time.
    """
    room = dict(enumerate(limits)) | {WORLD: 0}
    stoppers = [WORLD] * len(limits)
    queue = [(ticks, step) for step, ticks in room.items()]
    heapify(queue)
    while queue:
        ticks, step = heappop(queue)
        for other, spare in pushes.get(step, ()) if ticks == room[step] else ():
            if ticks + spare < room[other]:
                room[other], stoppers[other] = ticks + spare, step
                heappush(queue, (ticks + spare, other))
    return [room[step] for step in range(len(limits))], stoppers
