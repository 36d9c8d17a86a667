"""What the default does about a task's size: a large one is tried without grounding first."""

import math
from collections.abc import Callable
from contextlib import suppress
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
from goalward.support.budget import Budget, WorkLimitError, in_charge
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.lifted.task import LiftedTask, Step

# A task with more ground instances is large. Up to here grounding takes a few tenths of a second,
# and the ground portfolio's plans are often cheaper.
LARGE = 200_000
# What the lifted searches get for each instance: about the time that grounding it would take.
WORK_PER_INSTANCE = 300
FIRST_TRY = 120_000_000  # before the instances are counted; about 0.15 s
WORK_PER_GOAL = LARGE  # more of it: the ground searches would pass over all actions for each goal
GROWTH = 4  # of the next try, if counting them has taken as long as the last


class Host(Protocol):
    """What this module asks of a Run."""

    budget: Budget
    counts: Counts
    diagnostics: list[Diagnostic]
    task: Task | None

    @property
    def best(self) -> Plan | None: ...

    def ground(self, problem: Problem, most_instances: int = ..., most_work: int = ...) -> Task: ...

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
    task = None
    with suppress(TooLargeError):
        task = run.ground(problem, LARGE, FIRST_TRY)
    if task is None:
        from goalward.lifted.task import lifted_task

        run.budget.busy_with = None
        if lifted := lifted_task(problem, run.budget.poll):
            _LargeTask(run, lifted, options, on_plan).solve()
            return
        task = run.ground(problem)
    run.search(problem, task, options, on_plan)


class _LargeTask:
    def __init__(
        self, run: Host, task: "LiftedTask", options: SearchOptions, on_plan: Callable[[], None]
    ) -> None:
        self.run, self.task, self.options, self.on_plan = run, task, options, on_plan
        self.problem = task.program.problem

    @property
    def is_done(self) -> bool:
        return self.run.best is not None and not self.options.anytime

    def solve(self) -> None:
        """Search for as much work as grounding would take, and then ground, if that can be done."""
        work = FIRST_TRY + WORK_PER_GOAL * len(self.task.goals)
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
            run.search(
                self.problem, run.ground(self.problem), self.options, self.on_plan, to_beat=run.best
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
        from goalward.lifted.planner import lifted_plans

        self.run.enter("search")
        with in_charge(self.run.budget):
            for steps in lifted_plans(self.task, self.options, budget, self.run.counts):
                self._offer(steps)
                if self.is_done:
                    return

    def _offer(self, steps: "list[Step]") -> None:
        from goalward.lifted.shortening import without_needless_steps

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
