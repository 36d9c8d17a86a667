"""A run on a temporal problem."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from goalward.api.options import OptionError
from goalward.api.vetting import Vetted
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.plans.plan import Plan
from goalward.search.options import SearchOptions
from goalward.support.budget import TimeLimitError, in_charge
from goalward.task.names import Call
from goalward.temporal.best import Schedule
from goalward.temporal.planner import TemporalPlanner


def check_temporal(options: SearchOptions, shows_states: bool) -> None:
    if options.optimal:
        raise OptionError(
            "a temporal plan cannot be proved optimal; "
            "use --anytime (in Python, anytime=True) for ever shorter schedules"
        )
    if options.search or options.heuristic or shows_states:
        raise OptionError(
            "this task has time, and the textbook engines do not: "
            "leave out search, heuristic, trace, graph and towers"
        )


def solve_in_time(
    run: Any, problem: Problem, options: SearchOptions, on_plan: Callable[[], None]
) -> None:
    def keep(schedule: Schedule) -> None:
        steps = tuple(Call(step.name, step.arguments) for step in schedule.steps)
        plan = Plan(steps, (), Fraction(schedule.verdict.cost), optimal=False)
        run.task = schedule.stage.transitions.task
        run.keep(Vetted(plan, schedule.verdict.metric, schedule.steps))
        if options.anytime:
            on_plan()

    run.problem = problem
    run.enter("ground")
    with in_charge(run.budget):
        planner = TemporalPlanner(problem, options, run.budget, run.counts, keep)
        run.task = planner.first_stage.transitions.task
        run.enter("search")
        planner.first_plan().finish()
        if planner.best.schedule is None:
            message = "the search gave up; it does not try every schedule, so a plan may exist"
            run.diagnostics.append(Diagnostic("error", message))
            return
        with suppress(*() if options.anytime else (TimeLimitError, MemoryError)):
            planner.polish()
        if options.anytime:
            planner.improvement().finish()
