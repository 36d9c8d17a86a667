"""The ways to make the best plan cheaper. The constants were found by trial on competition tasks.

Each imports what it needs when it starts, since a small task's polish may not get that far.
"""

import math
from collections.abc import Generator, Iterator
from itertools import count, cycle
from typing import Any, NamedTuple

from goalward.plans.job import Job
from goalward.plans.shortening import Neighbourhood, is_plan
from goalward.plans.subtasks import Subtask, Window, corridor, goal_of, has_windows, window_task
from goalward.states.successors import Transitions

LARGEST_NEIGHBOURHOOD = 600_000_000  # in work; about 400 MB of states

BEAM_WEIGHT = 1.5
HOPE, PRIOR = 0.8, 0.25  # a beam's first forecast, and its weight in parts of the way
MOST_BEAM_WORDS = 1 << 25  # 256 MB of states

STRETCH = 150  # steps. In a longer plan, every other try at reinsertion keeps to so many
HEATS = (0, 1.5, 1.5, 0.75, 4.5)  # of the tries in turn
PATIENCE_PER_STEP = 100_000  # the work without a gain after which the next try starts


def look_nearby(job: Job, work: int, is_narrow: bool) -> Iterator[None]:
    """Search a graph around the best plan, in its corridor or else in the whole task."""
    best, plan = job.best, job.best.actions
    part = corridor(job.transitions, [plan]) if is_narrow else None
    transitions, start = (part.transitions, part.lowered(plan)) if part else (job.transitions, plan)
    if not is_plan(transitions, start):
        return
    graph, stop = Neighbourhood(transitions, start), job.budget.work + work
    while graph.grow(min(job.work_left, stop - job.budget.work)) and job.budget.work < stop:
        yield
        if best.actions is not plan:
            return
    found = graph.cheapest_plan()
    job.propose(part.lifted(found) if part else found)


def nearby(job: Job) -> Iterator[None]:
    """Ever wider graphs around the best plan. Each size is repeated while it gains."""
    best, smallest = job.best, job.work_left
    while True:
        work = smallest
        while work <= LARGEST_NEIGHBOURHOOD:
            start = best.cost
            for is_narrow in (True, False):
                cost = None
                while best.cost != cost:
                    cost = best.cost
                    yield from look_nearby(job, work, is_narrow)
                    yield
            work = 3 * work if best.cost == start else max(work // 3, smallest)
        plan = best.actions
        while best.actions is plan:
            job.budget.charge(job.work_left)
            yield


def forecast(spent: float, left: float) -> float:
    """What a beam's plan will cost, in parts of its bound, if h goes on falling as it has."""
    return spent + left * (spent + PRIOR * HOPE) / (max(1 - left, 0) + PRIOR)


class Beam(NamedTuple):
    """A kind of beam search."""

    is_choosy: bool
    by_steps: bool  # h counts steps, which is quicker where costs differ, and has fewer plateaus
    doubt: float = math.inf  # it gives up if it is paused with a higher forecast

    def heuristic(self, transitions: Transitions) -> Any:
        from goalward.heuristics.pricing import Pricing
        from goalward.heuristics.relaxation.hff import FFHeuristic

        if self.by_steps:
            return FFHeuristic(transitions, Pricing.STEPS)
        has_free = 0 in transitions.task.cost
        return FFHeuristic(transitions, Pricing.COSTS_PLUS_ONE if has_free else Pricing.COSTS)

    def search(
        self, job: Job, heuristic: Any, rival: list[int], width: int
    ) -> Generator[None, None, list[int] | None]:
        """A plan of the heuristic's task that costs no more than these steps of the job's."""
        from goalward.plans.beam import BeamSearch

        cost = job.cost_of(rival)
        widest = MOST_BEAM_WORDS // ((heuristic.transitions.layout.words + 6) * (len(rival) + 1))
        beam = BeamSearch(
            heuristic,
            job.counts,
            bound=cost + 1,
            width=max(min(width, widest), 1),
            weight=BEAM_WEIGHT * ((cost + 1) / (len(rival) + 1) if self.by_steps else 1),
            is_choosy=self.is_choosy,
            patience=15 + len(rival) // 4,
            seed=next(job.seeds),
        )
        while not beam.run(job.work_left) and forecast(*beam.progress()) <= self.doubt:
            yield
        return beam.plan


def beam_once(job: Job, kind: Beam, width: int, part: Subtask | None = None) -> Iterator[None]:
    heuristic = kind.heuristic(part.transitions if part else job.transitions)
    job.budget.charge(10 * heuristic.transitions.task.size)
    if (found := (yield from kind.search(job, heuristic, job.best.actions, width))) is not None:
        job.propose(part.lifted(found) if part else found)


def beams(job: Job, kind: Beam, is_narrow: bool = False) -> Iterator[None]:
    """Ever wider beams from s0. A narrow one keeps to the corridor of the last few best plans."""
    width = 32 if kind.is_choosy else 256
    plans: list[list[int]] = []
    while True:
        plans = [*plans[-2:], job.best.actions]
        yield from beam_once(
            job, kind, width, corridor(job.transitions, plans) if is_narrow else None
        )
        width = min(width * (4 if width < 512 else 2), MOST_BEAM_WORDS)
        yield


def windows(job: Job) -> Iterator[None]:
    """Beams on parts of the plan. The parts grow while they are solved, and shrink while not."""
    from goalward.plans.windows import Cutter

    best, size, width = job.best, 20.0, 64.0
    for attempt in count() if has_windows(job.task) else ():
        plan, cost = best.actions, best.cost
        if not plan:
            return
        cutter = Cutter(job.transitions, plan, next(job.seeds))
        size = min(max(size, 6), 0.8 * len(plan))
        # The periods share no factor, so that all combinations come up.
        steps = int(size * (0.5, 1, 1.5)[attempt % 3]) + 1
        n_variables = 1 + attempt // 2 % 4
        window = cutter.related(steps, n_variables) if attempt % 2 else cutter.consecutive(steps)
        part = window_task(job.transitions, window, is_narrow=attempt % 7 > 0)
        kind = Beam(True, by_steps=attempt % 5 < 2)
        heuristic = kind.heuristic(part.transitions)
        job.budget.charge(40 * part.task.size)
        found = yield from kind.search(job, heuristic, window.inside, int(width))
        if found is None:
            broad = kind._replace(is_choosy=False)
            found = yield from broad.search(job, heuristic, window.inside, int(4 * width))
        if found is not None:
            job.propose(window.before + part.lifted(found) + window.after)
        if best.cost == cost:
            size *= 0.9 if found is None else 1.07
            width = min(1.02 * width, MOST_BEAM_WORDS)
        yield


def reinsertion(job: Job) -> Iterator[None]:
    """Ruin and recreate. A try ends when it stalls, or when a better plan comes from elsewhere."""
    from goalward.plans.reinsertion import Reinsertion

    best, search = job.best, Reinsertion(job.transitions, next(job.seeds))
    for attempt, heat in enumerate(cycle(HEATS)):
        plan = best.actions
        window, goal = Window([], plan, []), job.task.goal
        if attempt % 2 and len(plan) > 1.5 * STRETCH and has_windows(job.task):
            from goalward.plans.windows import Cutter

            window = Cutter(job.transitions, plan, next(job.seeds)).consecutive(STRETCH)
            goal = goal_of(job.transitions, window)
        search.start(window.before, window.inside, goal, heat, varies=attempt % 3 == 2)
        patience = PATIENCE_PER_STEP * min(len(window.inside), 2 * STRETCH) * (1 + attempt // 4)
        stop, inside = job.budget.work + patience, window.inside
        while best.actions is plan and job.budget.work < stop:
            if (found := search.improve(job.work_left)) != inside:
                cost, inside = best.cost, found
                job.propose(window.before + inside + window.after)
                plan = best.actions
                if best.cost < cost:
                    stop = job.budget.work + patience
            yield
        yield
