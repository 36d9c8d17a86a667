"""The critical path of a schedule, and each step's slack. Durations stay as they are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import lcm
from typing import NamedTuple

from goalward.explain.plan.steps import WORLD
from goalward.frontend.model import Number, exact
from goalward.frontend.schedule import TimedStep, makespan


class Wait(NamedTuple):
    """An event of one step, or of the WORLD, must precede an event of another."""

    first: int
    second: int
    spare: Number  # how much closer they could be


def slack_and_critical_path(
    steps: Sequence[TimedStep], waits: Iterable[Wait]
) -> tuple[list[Number], list[int]]:
    """The path is the chain that would end last if every step began as early as it could."""
    end = makespan(steps)
    forwards, backwards = defaultdict(list), defaultdict(list)
    for first, second, spare in waits:
        forwards[first].append((second, spare))
        backwards[second].append((first, spare))
    slack, _ = _leeway([end - step.end for step in steps], backwards)
    advance, waits_for = _leeway([step.start for step in steps], forwards)
    path = []
    last = max(range(len(steps)), key=lambda n: (steps[n].end - advance[n], n), default=WORLD)
    while last != WORLD:
        path.append(last)
        last = waits_for[last]
    return slack, path[::-1]


def _leeway(
    limits: list[Number], pushes: Mapping[int, list[tuple[int, Number]]]
) -> tuple[list[Number], list[int]]:
    """How far each step can move, and the step that stops it, by Dijkstra's algorithm.

    It can move as far as its limit, and as far as one that `pushes` it plus the spare time.
    """
    spares = [spare for each in pushes.values() for _, spare in each]
    scale = lcm(*{time.denominator for time in (*limits, *spares)})  # as fractions compare slowly
    room = {WORLD: 0} | {step: int(limit * scale) for step, limit in enumerate(limits)}
    stoppers = [WORLD] * len(limits)
    queue = [(ticks, step) for step, ticks in room.items()]
    heapify(queue)
    while queue:
        ticks, step = heappop(queue)
        for other, spare in pushes.get(step, ()) if ticks == room[step] else ():
            if (less := ticks + int(spare * scale)) < room[other]:
                room[other], stoppers[other] = less, step
                heappush(queue, (less, other))
    return [exact(Fraction(room[step], scale)) for step in range(len(limits))], stoppers
