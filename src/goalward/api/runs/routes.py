"""Sends a problem down its route: with time, without grounding, or to a ground search."""

from collections.abc import Callable
from typing import Any, cast

from goalward.api.options import check_against_problem
from goalward.api.runs.by_size import is_default, solve_by_size
from goalward.api.runs.ground_search import search
from goalward.api.runs.run import Run
from goalward.frontend.model import Problem
from goalward.search.options import SearchOptions
from goalward.task.task import Task


def solve(
    run: Run,
    problem: Problem,
    options: SearchOptions,
    on_plan: Callable[[], None] = lambda: None,
    prepare: Callable[[Problem, Task, SearchOptions], SearchOptions] | None = None,
    grounded: Callable[[], Task] | None = None,
) -> None:
    """`prepare` may change the options, given the ground task. `grounded` may know that task."""
    check_against_problem(options, problem)
    if options.top or options.diverse:
        from goalward.api.runs.plan_list import PlanList

        run.several = PlanList(problem, run.budget.poll)
    if options.forbid or options.max_cost is not None:
        given, (problem, options) = problem, _restrict(run, problem, options)
        grounded = grounded if problem is given else None
    if problem.is_temporal:
        from goalward.api.runs.timed import check_temporal, solve_in_time

        check_temporal(options, shows_states=prepare is not None)
        solve_in_time(run, problem, options, on_plan)
    elif prepare or grounded or not is_default(options._replace(diverse=0, max_cost=None)):
        task = grounded() if grounded else run.ground(problem)
        search(run, problem, task, prepare(problem, task, options) if prepare else options, on_plan)
    elif is_default(options):
        solve_by_size(run, problem, options, on_plan)
    else:
        from goalward.api.runs.large_alternatives import solved_without_grounding

        if not solved_without_grounding(run, problem, options):
            search(run, problem, run.task or run.ground(problem), options, on_plan)


def _restrict(run: Run, problem: Problem, options: SearchOptions) -> tuple[Problem, SearchOptions]:
    from goalward.api.runs.restrictions import restricted

    run.restricted = restricted(problem, options, run.budget)
    run.diagnostics += run.restricted.warnings
    if hasattr(options.heuristic, "original"):  # a function expects the user's states
        cast(Any, options.heuristic).original = problem
    return run.restricted.problem, run.restricted.options
