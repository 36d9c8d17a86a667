"""From a task and options to an outcome."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from goalward.frontend.printing import show_number
from goalward.heuristics.catalogue import make_heuristic
from goalward.plans.plan import Outcome, Plan, outcome_of
from goalward.search.catalogue import ENGINES, EngineParts, make_engine
from goalward.search.engine import UNKNOWN, Counts
from goalward.search.options import SearchOptions
from goalward.simplify.relevance import without_irrelevant
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, TimeLimitError
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.planners.portfolio import Portfolio, Search, Setting
    from goalward.planners.race import Race

BETWEEN_LOOKS = 1_000_000  # the work after which a lower bound is compared with `max_cost`
ALL_TOO_DEAR = "the search ruled out every path that is so cheap"


def find_plan(
    task: Task,
    options: SearchOptions,
    budget: Budget,
    counts: Counts,
    on_plan: Callable[[Plan], None] = lambda plan: None,
) -> Outcome:
    """The budget's limits raise, with `counts` up to date. `on_plan` hears of each plan found.

    With a `max_cost`, a dearer plan counts as none.
    """
    max_cost = options.max_cost
    if max_cost is None:
        return _find(task, options, budget, counts, on_plan)

    def if_cheap_enough(plan: Plan) -> None:
        if plan.cost <= max_cost:
            on_plan(plan)

    outcome = _find(task, options, budget, counts, if_cheap_enough)
    plan = outcome.plan
    if outcome.unsolvable or (plan and plan.cost <= max_cost):
        return outcome
    if plan and plan.optimal:
        return Outcome(None, True, f"the cheapest plan costs {show_number(plan.cost)}")
    if (bound := _lower_bound(task, counts)) > max_cost:
        return Outcome(None, True, f"no plan costs less than {show_number(Fraction(bound))}")
    return Outcome(None)


def _find(
    task: Task,
    options: SearchOptions,
    budget: Budget,
    counts: Counts,
    on_plan: Callable[[Plan], None],
) -> Outcome:
    if not callable(options.heuristic):  # a caller's own may read any fact
        task = without_irrelevant(task, budget)
    transitions = Transitions(task, budget)
    if options.search or options.heuristic:
        return _finish(_named_engine(transitions, counts, options), task, counts, options)
    from goalward.planners.portfolio import Setting

    setting = Setting(transitions, counts, options)
    if not options.optimal:
        return _satisfice(setting, on_plan)
    with _optimal_race(setting) as race:
        return _finish(race, task, counts, options)


def _optimal_race(setting: "Setting") -> "Race":
    if setting.transitions.task.numbers is not None:
        from goalward.planners.numeric_optimal import numeric_race

        return numeric_race(setting)
    from goalward.planners.optimal import OPTIMAL
    from goalward.planners.parallel_race import race_on_cores

    return race_on_cores(OPTIMAL, setting)


def _finish(search: "Search", task: Task, counts: Counts, options: SearchOptions) -> Outcome:
    """Run it to its end, or until it has proved that every plan costs too much."""
    max_cost = options.max_cost
    while max_cost is None or _lower_bound(task, counts) <= max_cost:
        if ending := search.run(0 if max_cost is None else BETWEEN_LOOKS):
            return outcome_of(ending)
    return Outcome(None)


def _lower_bound(task: Task, counts: Counts) -> Fraction | float:
    bound = counts.total().lower_bound
    if bound != UNKNOWN:
        return bound * task.cost_unit
    return -math.inf if _costs_vary(task) else Fraction(0)


def _costs_vary(task: Task) -> bool:
    return task.numbers is not None and task.numbers.has_varying_costs


def _named_engine(transitions: Transitions, counts: Counts, options: SearchOptions) -> "Search":
    search = options.search or ("astar" if options.optimal else "greedy")
    name = options.heuristic or ENGINES[search].default_heuristic
    heuristic = (
        make_heuristic(name, transitions) if isinstance(name, str) else name and name(transitions)
    )
    engine = make_engine(search, EngineParts(transitions, heuristic, counts, options))
    engine.observer = options.observer
    return engine


def default_portfolio(task: Task) -> "Portfolio":
    if task.numbers is not None:
        from goalward.planners.numeric import NUMERIC

        return NUMERIC
    from goalward.planners.satisficing import DEFAULT

    return DEFAULT


def _satisfice(setting: "Setting", on_plan: Callable[[Plan], None]) -> Outcome:
    """A first plan, made better: briefly by default, or for as long as allowed."""
    from goalward.planners.parallel_race import race_on_cores
    from goalward.planners.polish import polish
    from goalward.plans.incumbent import Incumbent

    budget = setting.transitions.budget
    started = budget.work
    with race_on_cores(default_portfolio(setting.transitions.task), setting) as race:
        ending = race.finish()
    if ending.plan is None:
        return outcome_of(ending)
    transitions = ending.transitions.fork(budget)
    best = Incumbent(transitions, ending.plan, on_plan)
    options = setting.options
    setting = setting._replace(transitions=transitions, best=best)
    if options.anytime:
        best.offer(transitions, best.actions)
    elif "polish" not in options.without:
        with suppress(TimeLimitError, MemoryError):
            polish(setting, budget.work - started)
    is_too_dear = options.max_cost is not None and best.cost > options.max_cost
    if options.anytime or (is_too_dear and not _costs_vary(transitions.task)):
        from goalward.planners.anytime import improve_until_optimal

        return Outcome(improve_until_optimal(setting))
    return Outcome(best.plan())
