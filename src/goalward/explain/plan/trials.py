"""Drops the pairs that a short plan's order can do without, by trying the orders.

A pair of neighbours can go if every order that has the two the other way round is a plan of the
same cost. Deciding that is co-NP-hard, so the work is capped. Sets of steps are bits of integers.
"""

from collections.abc import Sequence
from contextlib import suppress

from goalward.explain.plan.course import Event, goal_event
from goalward.explain.plan.order import bits
from goalward.frontend.model import Number, Problem
from goalward.validation.meter import Meter
from goalward.validation.replay import NO_DIFFERENCE
from goalward.validation.simulation import Difference, Simulation
from goalward.validation.updates import TooLarge
from goalward.validation.verdict import Poll

MOST_STEPS = 100  # a longer plan would use up the work on its first pairs
MOST_WORK = 50_000  # steps taken in all orders together: 50 to 250 ms
SIMULATION_WORK = 20  # for a step that is taken from its state for the first time


class _OutOfWork(Exception):
    pass


def loosened(
    problem: Problem,
    steps: Sequence[Event],
    direct: list[list[int]],
    metric: Number | None,
    poll: Poll,
) -> tuple[list[list[int]], bool]:
    """All the steps before each, and whether every pair that is left is shown to be needed."""
    before: list[int] = []
    for earlier in direct:
        before.append(0)
        for step in earlier:
            before[-1] |= 1 << step | before[step]
    trials = _Trials(problem, steps, metric, poll)
    is_minimal = False
    with suppress(_OutOfWork):
        # A pair that is needed stays so when others go. In this order one pass meets them all.
        for second in range(len(steps)):
            implied = 0
            for first in reversed(bits(before[second])):
                if implied >> first & 1:
                    continue
                swapped = before.copy()
                swapped[second] ^= 1 << first
                swapped[first] |= 1 << second
                if trials.all_are_plans(swapped):
                    before[second] = swapped[second]
                else:
                    implied |= before[first]
        is_minimal = True
    return list(map(bits, before)), is_minimal


class _Trials:
    """A state is its difference from the initial one."""

    def __init__(
        self, problem: Problem, steps: Sequence[Event], metric: Number | None, poll: Poll
    ) -> None:
        self._steps, self._goal, self._metric, self._poll = steps, goal_event(problem), metric, poll
        self._simulation = Simulation(problem)
        self._meter = Meter(problem, self._simulation)
        self._state = NO_DIFFERENCE
        self._successors: dict[tuple[Difference, int], Difference | None] = {}
        self._work = 0

    def all_are_plans(self, before: list[int]) -> bool:
        """Depth first and earliest step first, as an order near the plan's own fails soonest."""
        pending = [(0, NO_DIFFERENCE, step) for step in _ready(0, before)]
        seen = set()
        while pending:
            done, state, step = pending.pop()
            if (after := self._successor(state, step)) is None:
                return False
            done |= 1 << step
            if (done, after) not in seen:
                seen.add((done, after))
                ready = _ready(done, before)
                if not ready and not self._is_as_good(after):
                    return False
                pending += [(done, after, step) for step in ready]
        return True

    def _successor(self, state: Difference, step: int) -> Difference | None:
        self._spend(1)
        if (state, step) not in self._successors:
            action, args, _ = self._steps[step]
            try:
                changes = self._enter(state).changes(action, args)
            except TooLarge:
                changes = None
            self._successors[state, step] = None if changes is None else state ^ changes
        return self._successors[state, step]

    def _is_as_good(self, end: Difference) -> bool:
        is_goal = self._enter(end).applies(self._goal.action, ())
        return is_goal and self._meter.metric(len(self._steps)) == self._metric

    def _enter(self, state: Difference) -> Simulation:
        self._poll()
        self._spend(SIMULATION_WORK)
        self._simulation.flip(self._state ^ state)
        self._state = state
        return self._simulation

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise _OutOfWork


def _ready(done: int, before: list[int]) -> list[int]:
    """The steps that may come next, the latest first."""
    left = ~done
    return [n for n in reversed(range(len(before))) if left >> n & 1 and not before[n] & left]
