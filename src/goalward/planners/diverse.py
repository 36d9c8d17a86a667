"""--diverse: plans that share few steps, quickly.

After the first plan, the default planner runs again and again with a toll on each step that the
earlier plans have used. If that stops giving new plans, cheap variations make up the number.
"""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from goalward.planners.portfolio import Setting
from goalward.planners.solver import find_plan
from goalward.planners.steering import TYPICAL, Steering, add_effort
from goalward.plans.plan import Outcome, Plan
from goalward.plans.ranking import Ranking, how_many_exist, how_many_found, multiset_of
from goalward.search.engine import DEAD_END, Counts
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, WorkLimitError
from goalward.task.costs import ALL_TOGETHER
from goalward.task.names import Call
from goalward.task.task import Task

# The constants were found by trial on competition tasks.
TOLL = 3 * TYPICAL  # on a step that all plans use: a detour of three steps is worth its avoidance
SWING = 3  # the toll is multiplied by this after a repeated plan, and divided after a failure
MOST_TRIES = 5  # for one plan
LEAST_PATIENCE = 300_000_000  # in work, for one try
PATIENCE = 5  # besides that, in multiples of the first plan's work
NEIGHBOURHOOD = 10_000_000  # the graph around the first plan
FILLING = 500_000_000  # for each of the two searches for the cheapest plans


class Diversifier:
    """Collects plans with different multisets of steps."""

    def __init__(self, options: SearchOptions, on_plan: Callable[[Plan], None]) -> None:
        self.options, self._on_plan = options, on_plan
        self._multisets: set[tuple[Call, ...]] = set()
        self._uses: Counter[int] = Counter()  # by label: the plans that have it
        self._rng = random.Random(options.seed)
        self._toll: float = TOLL

    def __len__(self) -> int:
        return len(self._multisets)

    @property
    def is_full(self) -> bool:
        return len(self) >= self.options.diverse

    def take(self, plan: Plan) -> bool:
        """False if it is not new, or not wanted."""
        multiset = multiset_of(plan)
        if self.is_full or multiset in self._multisets:
            return False
        self._multisets.add(multiset)
        self._uses.update(dict.fromkeys(plan.labels, 1))
        self._on_plan(plan)
        return True

    def steer(self, steering: Steering, first: Plan, work: int) -> None:
        """Take plans for as long as tolls give new ones."""
        max_cost, mild = self.options.max_cost, steering.mild_costs(first)
        is_tight, tries = self.options.optimal, 0
        while not self.is_full and tries < MOST_TRIES:
            tries += 1
            costs, options = self._tight(steering) if is_tight else self._loose(steering, mild)
            plan = None
            with suppress(WorkLimitError):
                plan = steering.plan(costs, options, work)
            if plan is None or (max_cost is not None and plan.cost > max_cost):
                is_tight |= plan is not None and tries > 1
                self._toll /= SWING
            elif self.take(plan):
                self._toll, tries = min(self._toll, TOLL), 0
            else:
                self._toll *= SWING

    def _tolls(self, steering: Steering) -> dict[int, int]:
        """By action. They are blurred, so that another try need not end as the last one did."""
        each_use, random = self._toll / len(self), self._rng.random
        tolls: dict[int, int] = {}
        for label, uses in self._uses.items():
            toll = int(each_use * uses * (0.5 + random()) + random())
            tolls |= dict.fromkeys(steering.copies[label], toll)
        return tolls

    def _loose(self, steering: Steering, mild: list[int]) -> tuple[list[int], SearchOptions]:
        costs = list(mild)
        for action, toll in self._tolls(steering).items():
            costs[action] += toll
        return costs, SearchOptions(seed=self.options.seed)

    def _tight(self, steering: Steering) -> tuple[list[int], SearchOptions]:
        """The tolls only break ties between the true costs, so the search can keep to a bound."""
        assert self.options.max_cost is not None
        task, tolls = steering.task, self._tolls(steering)
        room = ALL_TOGETHER // (1 + sum(task.cost))
        unit = max(min(1 + sum(tolls.values()), room), 1)
        costs = [cost * unit for cost in task.cost]
        for action, toll in tolls.items():
            costs[action] += min(toll, unit - 1)
        bound = Fraction((self.options.max_cost // task.cost_unit + 1) * unit - 1)
        return costs, self.options._replace(diverse=0, max_cost=bound)


def diverse_plans(
    task: Task,
    options: SearchOptions,
    budget: Budget,
    counts: Counts,
    on_plan: Callable[[Plan], None],
) -> Outcome:
    """`on_plan` hears of each. The outcome has the first. With `optimal`, all cost the same."""
    started = budget.work
    outcome = find_plan(task, options._replace(diverse=0), budget, counts.branch())
    if (first := outcome.plan) is None:
        return outcome
    patience = LEAST_PATIENCE + PATIENCE * (budget.work - started)
    plans = Diversifier(
        options._replace(max_cost=first.cost) if options.optimal else options, on_plan
    )
    plans.take(first)
    steering = Steering(task, budget, counts.branch())
    plans.steer(steering, first, patience)
    is_complete = not plans.is_full and _fill(plans, first, steering, budget)
    if plans.is_full:
        return outcome
    if is_complete:
        kind = "cheapest plan" if options.optimal else "plan"
        return Outcome(first, remark=how_many_exist(len(plans), kind))
    return Outcome(first, remark=how_many_found(len(plans)))


def _fill(plans: Diversifier, first: Plan, steering: Steering, budget: Budget) -> bool:
    """With the cheapest plans near the first, and then of all. True if no more can exist."""
    from goalward.heuristics.simple import Blind
    from goalward.planners.top import TopPlanner, TopSearch

    def new_search() -> tuple[Setting, Ranking]:
        transitions = Transitions(steering.task, budget.branch(FILLING))
        ranking = Ranking(plans.options.diverse, plans.options.max_cost, plans.take)
        return Setting(transitions, own.branch(), plans.options), ranking

    own = Counts()  # as its bounds do not hold
    try:
        with suppress(WorkLimitError):
            setting, ranking = new_search()
            nearby = TopSearch(Blind(setting.transitions), setting, ranking)
            nearby.graph.surround(steering.actions_of(first), NEIGHBOURHOOD)
            nearby.list_plans(DEAD_END)
        with suppress(WorkLimitError):
            if not plans.is_full:
                setting, ranking = new_search()
                TopPlanner(ranking).finish(setting)
                return ranking.is_proved
        return False
    finally:
        add_effort(steering.counts, own)
