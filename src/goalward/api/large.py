"""What the default does about a task's size: a large one is tried without grounding first."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, Protocol

from goalward.api.vetting import Vetted, Withheld, validated
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.grounding.grounder import census_of
from goalward.grounding.limits import MOST_INSTANCES, TooLargeError
from goalward.plans.plan import Plan
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget, in_charge
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.lifted.planner import LiftedPlanner

# A task with more ground instances is large. Up to here grounding takes a few tenths of a second,
# and the ground portfolio's plans are often cheaper.
LARGE = 200_000
# What the lifted searches get for each instance: about what grounding it would take.
WORK_PER_INSTANCE = 600


class Host(Protocol):
    """What this module asks of a Run."""

    budget: Budget
    counts: Counts
    diagnostics: list[Diagnostic]
    task: Task | None

    @property
    def best(self) -> Plan | None: ...

    def ground(self, problem: Problem, most_instances: int = ...) -> Task: ...

    def search(
        self,
        problem: Problem,
        task: Task,
        options: SearchOptions,
        on_plan: Callable[[], None],
        *,
        to_beat: Plan | None = ...,
    ) -> None: ...

    def keep(self, found: Vetted) -> None: ...

    def enter(self, phase: Literal["ground", "search"]) -> None: ...


def is_default(options: SearchOptions) -> bool:
    """Whether any plan will do, however it is found."""
    plain = SearchOptions(anytime=options.anytime, seed=options.seed, without=options.without)
    return options == plain and "lifted" not in options.without


def solve_by_size(
    run: Host, problem: Problem, options: SearchOptions, on_plan: Callable[[], None]
) -> None:
    try:
        task = run.ground(problem, LARGE)
    except TooLargeError:
        task = None
    if task is None:
        _LargeTask(run, problem, options, on_plan).solve()
    else:
        run.search(problem, task, options, on_plan)


class _LargeTask:
    def __init__(
        self, run: Host, problem: Problem, options: SearchOptions, on_plan: Callable[[], None]
    ) -> None:
        from goalward.lifted.task import lifted_task

        self.run, self.problem, self.options, self.on_plan = run, problem, options, on_plan
        self.lifted = lifted_task(problem, run.budget.poll)

    def solve(self) -> None:
        if self.lifted is None:
            return self._solve_ground()
        fits = self._search_for_a_share()
        if self._is_done():
            return None
        if not fits and self.run.best:
            return None
        try:
            return self._solve_ground()
        except MemoryError:
            if self.run.best:
                raise
        self._search_with_little_memory()

    def _is_done(self) -> bool:
        return self.run.best is not None and not self.options.anytime

    def _search_for_a_share(self) -> bool:
        """Search in step with what grounding would cost. False if that is out of the question."""
        planner = self._planner()
        fits = True
        try:
            self._search(planner, LARGE * WORK_PER_INSTANCE)
            if not self._is_done():
                self.run.enter("ground")
                instances = census_of(self.problem, self.run.budget, MOST_INSTANCES).instances
                fits = instances <= MOST_INSTANCES
                if not (fits and self.run.best):
                    self._search(planner, instances * WORK_PER_INSTANCE if fits else math.inf)
        except MemoryError:
            if not fits:
                raise
        return fits

    def _solve_ground(self) -> None:
        task = self.run.ground(self.problem)
        self.run.search(self.problem, task, self.options, self.on_plan, to_beat=self.run.best)

    def _search_with_little_memory(self) -> None:
        """The ground task has not fitted, so the lifted searches start again, with no end."""
        self.run.task = self.run.budget.busy_with = None
        self._search(self._planner(), math.inf)
        if not self.run.best:
            raise MemoryError

    def _planner(self) -> "LiftedPlanner":
        from goalward.lifted.planner import LiftedPlanner

        assert self.lifted is not None
        return LiftedPlanner(self.lifted, self.run.budget, self.run.counts, self.options.without)

    def _search(self, planner: "LiftedPlanner", work: float) -> None:
        run = self.run
        run.enter("search")
        with in_charge(run.budget):
            while not self._is_done() and (steps := planner.next_plan(work)) is not None:
                try:
                    found = validated(
                        self.problem, Plan(steps, (), Fraction(0), False), run.budget.poll
                    )
                except Withheld as withheld:
                    run.diagnostics.append(withheld.diagnostic._replace(severity="warning"))
                    continue
                if run.best is None or found.plan.cost < run.best.cost:
                    run.keep(found)
                    if self.options.anytime:
                        self.on_plan()
