"""Picks the planner for several plans, or for a plan within a cost."""

from collections.abc import Callable

from goalward.frontend.model import Problem
from goalward.planners.solver import ALL_TOO_DEAR, find_plan
from goalward.plans.plan import Outcome, Plan
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget
from goalward.task.task import Task


def find_alternatives(
    problem: Problem,
    task: Task,
    options: SearchOptions,
    budget: Budget,
    counts: Counts,
    new_counts: Callable[[], Counts],
    on_plan: Callable[[Plan], None],
) -> Outcome:
    """With `top` or `diverse`, `on_plan` hears of each of the plans, and of no other.

    The first search has `counts`, and each later one gets its own from `new_counts`.
    """
    costs_vary = task.numbers is not None and task.numbers.has_varying_costs
    if options.max_cost is None or not costs_vary or options.optimal or options.search:
        return _planner_for(options)(task, options, budget, counts, on_plan)
    # No search of the default's counts such costs, so the bound becomes a goal. That is harder.
    if not (options.anytime or options.diverse):
        outcome = find_plan(task, options, budget, counts, on_plan)
        if outcome.plan or outcome.unsolvable:
            return outcome
    outcome = _with_bound_as_goal(problem, task, options, budget, new_counts, on_plan)
    return outcome._replace(remark=ALL_TOO_DEAR) if outcome.unsolvable else outcome


def _planner_for(options: SearchOptions) -> Callable[..., Outcome]:
    if options.top:
        from goalward.planners.top import cheapest_plans

        return cheapest_plans
    if options.diverse:
        from goalward.planners.diverse import diverse_plans

        return diverse_plans
    return find_plan


def _with_bound_as_goal(
    problem: Problem,
    task: Task,
    options: SearchOptions,
    budget: Budget,
    new_counts: Callable[[], Counts],
    on_plan: Callable[[Plan], None],
) -> Outcome:
    from goalward.api.runs.cost_bound import with_cost_at_most
    from goalward.api.runs.tightening import Tightening
    from goalward.grounding.grounder import ground
    from goalward.simplify.reachability import unreachable_goals

    assert options.max_cost is not None
    problem = with_cost_at_most(problem, options.max_cost, budget, task)
    task, options = ground(problem, budget), options._replace(max_cost=None)
    if unreachable_goals(task):
        return Outcome(None, unsolvable=True)
    if options.anytime:
        return Tightening(problem, options, budget, new_counts, on_plan).run(task)
    return _planner_for(options)(task, options, budget, new_counts(), on_plan)
