"""Improves a metric that reads more than time: it asks for a plan that beats the best's value.

So it also finds steps that no goal needs, but that the metric rewards.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from goalward.frontend.model import TOTAL_TIME, Comparison, Problem, exact
from goalward.search.engine import Ending
from goalward.search.options import SearchOptions
from goalward.temporal.best import Best
from goalward.temporal.compiling.rewriting import all_of, setting, with_terms
from goalward.temporal.stage import Workshop

# All were found by trial.
PATIENCE = 50_000_000  # the work for an attempt that asks for more than the least gain
FIRST_STRIDE = Fraction(1, 8)  # of the metric
RETREAT = 4  # a stride that failed is divided by this
MOST_RETREATS = 2  # in a row, before it asks for any gain at all
GRID = 1000  # bounds are multiples of one in this


class Ratchet:
    def __init__(
        self,
        workshop: Workshop,
        best: Best,
        options: SearchOptions,
        make_planner: Callable[..., Any],
    ) -> None:
        assert best.schedule and best.schedule.verdict.metric is not None
        self._workshop, self._best, self._options = workshop, best, options
        self._make_planner = make_planner
        self._problem: Problem = workshop.stage.compilation.temporal
        self._to_beat = best.schedule.verdict  # not always the best's: it may take too long
        self._stride = abs(Fraction(best.schedule.verdict.metric)) * FIRST_STRIDE
        self._retreats = 0
        self._begin()

    def run(self, work: int) -> Ending | None:
        transitions = self._workshop.transitions
        stop = transitions.budget.work + work
        while transitions.budget.work < stop:
            has_ended = self._race.run(1)
            if self._planner.best.schedule:
                self._succeed()
            elif has_ended and not self._stride:
                self._best.may_gain = False
                return Ending(transitions)
            elif has_ended or (self._stride and transitions.budget.work > self._deadline):
                self._retreats += 1
                self._stride = (
                    self._stride / RETREAT if self._retreats <= MOST_RETREATS else Fraction(0)
                )
                self._begin()
        return None

    def _succeed(self) -> None:
        self._planner.polish()
        found = self._planner.best
        self._best.adopt(found.schedule, found.rated)
        before, self._to_beat = self._to_beat, found.schedule.verdict
        self._stride, self._retreats = 2 * max(self._stride, before.cost - self._to_beat.cost), 0
        self._begin()

    def _begin(self) -> None:
        problem, budget = self._problem, self._workshop.transitions.budget
        assert problem.metric
        expression, maximises, position = problem.metric
        # The makespan is taken to stay as it is.
        timeless = with_terms(expression, setting(TOTAL_TIME, self._to_beat.makespan or 0))
        stride = Fraction(round(self._stride * GRID), GRID)
        bound = (self._to_beat.metric or 0) + (stride if maximises else -stride)
        better = Comparison(">" if maximises else "<", timeless, exact(bound), position)
        harder = problem._replace(goal=all_of(problem.goal, better))
        self._deadline = budget.work + PATIENCE
        self._planner = self._make_planner(
            harder, self._options, budget, self._workshop.counts.branch(), lambda _: None
        )
        self._race = self._planner.first_plan()
