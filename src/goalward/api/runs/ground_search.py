"""A run's search of a ground task, and what it says of the outcome."""

from collections.abc import Callable
from typing import Any

from goalward.api.options import check_against_task, heuristic_of, why_no_proof, why_no_proof_on
from goalward.api.runs.no_plan import explain_exhaustion, rules_out
from goalward.api.runs.run import Run
from goalward.api.runs.vetting import Withheld
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.planners.solver import find_plan
from goalward.plans.plan import Outcome, Plan
from goalward.search.engine import DEAD_END
from goalward.search.options import SearchOptions
from goalward.simplify.reachability import unreachable_goals
from goalward.support.budget import Budget, in_charge
from goalward.task.task import Task


def search(
    run: Run,
    problem: Problem,
    task: Task,
    options: SearchOptions,
    on_plan: Callable[[], None] = lambda: None,
    budget: Budget | None = None,
    to_beat: Plan | None = None,
) -> None:
    """`on_plan` is called whenever an anytime search has improved on the run's best.

    `budget` is a branch of the run's own, for a search that may do only so much work.
    A plan that is no better than `to_beat` is passed over.
    """

    def is_wanted(plan: Plan) -> bool:
        return to_beat is None or plan.optimal or plan.cost < to_beat.cost

    def improve(plan: Plan) -> None:
        if is_wanted(plan):
            run.take(problem, plan)
            if options.anytime:
                on_plan()

    run.problem, run.task = problem, task
    if callable(options.heuristic):
        own: Any = options.heuristic
        own.prepare(problem, task)
    if rules_out(run, problem, task, thoroughly=options.search is None):
        if (heuristic_of(options) or not options.search) and unreachable_goals(task):
            run.counts.initial_h = DEAD_END
        return
    check_against_task(options, task, run.budget)
    run.enter("search")
    try:
        with in_charge(run.budget):
            outcome = _find(run, problem, task, options, budget or run.budget, improve)
        if outcome.plan and is_wanted(outcome.plan) and not run.several:
            run.adopt(problem, outcome.plan)
    except Withheld as withheld:
        run.diagnostics.append(withheld.diagnostic)
        return
    _conclude(run, task, options, outcome)


def _find(
    run: Run,
    problem: Problem,
    task: Task,
    options: SearchOptions,
    budget: Budget,
    on_plan: Callable[[Plan], None],
) -> Outcome:
    if options.top or options.diverse or options.max_cost is not None:
        from goalward.api.runs.alternatives import find_alternatives

        return find_alternatives(
            problem, task, options, budget, run.counts, run.new_counts, on_plan
        )
    if options.anytime and task.numbers is not None and task.numbers.has_varying_costs:
        from goalward.api.runs.tightening import Tightening

        return Tightening(problem, options, budget, run.new_counts, on_plan).run(task)
    return find_plan(task, options, budget, run.counts, on_plan)


def _conclude(run: Run, task: Task, options: SearchOptions, outcome: Outcome) -> None:
    if run.best:
        if outcome.remark:
            run.diagnostics.append(Diagnostic("note", outcome.remark))
        if not run.best.optimal and (options.search in ("astar", "idastar") or options.optimal):
            flaw = why_no_proof(options) or why_no_proof_on(options, task, run.budget)
            flaw = flaw or "the search gives no proof on this task"
            run.diagnostics.append(Diagnostic("warning", f"the plan may not be optimal: {flaw}"))
    elif outcome.unsolvable and outcome.remark:
        run.refute(outcome.remark)
    elif outcome.unsolvable:
        explain_exhaustion(run, task)
    else:
        message = "the search gave up; it cut off states without proof, so a plan may exist"
        run.diagnostics.append(Diagnostic("error", message))
