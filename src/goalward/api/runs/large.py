"""A run on a large task: the lifted searches first, and then the ground ones if it fits."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from goalward.api.runs.ground_search import search
from goalward.api.runs.run import Run
from goalward.api.runs.vetting import Withheld, validated
from goalward.grounding.grounder import census_of
from goalward.grounding.limits import MOST_INSTANCES
from goalward.lifted.planner import lifted_plans
from goalward.lifted.shortening import without_needless_steps
from goalward.lifted.task import LiftedTask, Step
from goalward.plans.plan import Plan
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget, WorkLimitError, in_charge

# What the lifted searches get for each instance: about the time that grounding it would take.
WORK_PER_INSTANCE = 300
WORK_PER_GOAL = (
    200_000  # in the first try: the ground searches would pass over all actions for each
)
GROWTH = 4  # of the next try, if counting them has taken as long as the last


class LargeTask:
    def __init__(
        self, run: Run, task: LiftedTask, options: SearchOptions, on_plan: Callable[[], None]
    ) -> None:
        self.run, self.task, self.options, self.on_plan = run, task, options, on_plan
        self.problem = task.program.problem

    @property
    def is_done(self) -> bool:
        return self.run.best is not None and not self.options.anytime

    def solve(self, first_try: int) -> None:
        """Search for as much work as grounding would take, and then ground, if that can be done."""
        work = first_try + WORK_PER_GOAL * len(self.task.goals)
        while True:
            self._search_for(work)
            if self.is_done:
                return
            if (instances := self._count(work)) is not None:
                break
            work *= GROWTH
        if instances > MOST_INSTANCES:
            self._search(self.run.budget)
            if not self.run.best:
                self.run.ground(self.problem)  # which refuses, and says why
            return
        if instances * WORK_PER_INSTANCE > 2 * work:  # or starting again would gain little
            self._search_for(int(instances) * WORK_PER_INSTANCE)
        if not self.is_done and not self._solve_ground():
            self._search(self.run.budget)
            if not self.run.best:
                raise MemoryError

    def _count(self, work: int) -> float | None:
        """The ground instances, or None if counting them takes more work."""
        self.run.enter("ground")
        try:
            with in_charge(self.run.budget):
                census = census_of(self.problem, self.run.budget, MOST_INSTANCES, work)
        except MemoryError:
            return math.inf
        finally:
            self.run.budget.busy_with = None
        return census.instances if census.is_exact or census.instances > MOST_INSTANCES else None

    def _solve_ground(self) -> bool:
        """False if the memory does not suffice."""
        run = self.run
        with suppress(MemoryError):
            search(
                run,
                self.problem,
                run.ground(self.problem),
                self.options,
                self.on_plan,
                to_beat=run.best,
            )
            return True
        if run.best:
            raise MemoryError
        run.task = run.budget.busy_with = None
        return False

    def _search_for(self, work: int) -> None:
        with suppress(WorkLimitError, MemoryError):
            self._search(self.run.budget.branch(work))

    def _search(self, budget: Budget) -> None:
        self.run.enter("search")
        with in_charge(self.run.budget):
            for steps in lifted_plans(self.task, self.options, budget, self.run.counts):
                self._offer(steps)
                if self.is_done:
                    return

    def _offer(self, steps: list[Step]) -> None:
        run = self.run
        calls = tuple(map(self.task.call, without_needless_steps(self.task, steps, run.budget)))
        try:
            found = validated(self.problem, Plan(calls, (), Fraction(0), False), run.budget.poll)
        except Withheld as withheld:
            run.diagnostics.append(withheld.diagnostic._replace(severity="warning"))
            return
        if run.best is None or found.plan.cost < run.best.cost:
            run.keep(found)
            if self.options.anytime:
                self.on_plan()
