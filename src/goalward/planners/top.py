"""--top: the cheapest plans that differ in more than their order, and visit no state twice.

Searches with different heuristics take turns, and all give their plans to one ranking. None may use
what keeps only one optimum: relevance, dominance, stubborn sets or symmetries.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

from goalward.heuristics.catalogue import make_heuristic
from goalward.planners.portfolio import Member, On, Portfolio, Reports, Search, Setting
from goalward.planners.race import Race
from goalward.planners.solver import ALL_TOO_DEAR, find_plan
from goalward.plans.plan import Outcome, Plan
from goalward.plans.ranking import Ranking, how_many_exist
from goalward.search.engine import DEAD_END, Counts, Ending
from goalward.search.options import SearchOptions
from goalward.search.top.graph import ExploredGraph
from goalward.search.top.multisets import Listed, Multisets
from goalward.search.top.routes import Routes
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.task.costs import ALL_TOGETHER, DEAREST
from goalward.task.features import Preserves
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
FIRST_TURN = 5_000_000  # about 7 ms
PRUNING = 100_000_000
LEAST_GROWTH = 100_000  # of a graph between two listings, in work
GROWTH = 1 / 8  # and as a part of all its work so far
PAUSE = 3  # a listing starts afresh, so the next waits for this many times its work
AHEAD, BEHIND = 1, 1 / 8  # shares, by who has explored up to the highest bound


class TopSearch:
    """Grows a graph, and now and then lists the plans that it is known to hold all of."""

    def __init__(self, heuristic: Any, setting: Setting, ranking: Ranking) -> None:
        self._transitions, self._ranking = setting.transitions, ranking
        self._budget = setting.transitions.budget
        self.graph = ExploredGraph(heuristic, setting.counts)
        self.space, self.reconsider = self.graph.space, self.graph.reconsider
        self._listed = Listed(self._budget)
        self._unit = self.graph.letters.unit
        max_cost = setting.options.max_cost
        self._ceiling = DEAD_END if max_cost is None else min(max_cost // self._unit, DEAD_END)
        self._name = cache(self._transitions.task.action)
        self._started = self._next_listing = self._budget.work

    @property
    def is_sound(self) -> bool:
        """Whether it has missed no plan."""
        return bool(self.graph.optimal and self._transitions.is_exact)

    def run(self, work: int) -> Ending | None:
        """It ends when the ranking is full, or there are no more plans."""
        budget = self._budget
        stop = budget.work + work if work else math.inf
        while budget.work < stop:
            growth = LEAST_GROWTH + GROWTH * (budget.work - self._started)
            has_ended = self.graph.run(int(min(growth, stop - budget.work))) is not None
            has_ended |= self.graph.bound > self._ceiling
            if self.graph.goals and (has_ended or budget.work >= self._next_listing):
                before = budget.work
                self.list_plans(self.graph.bound)
                self._next_listing = budget.work + PAUSE * (budget.work - before)
            if has_ended:
                self._ranking.release(math.inf, self.is_sound)
            if has_ended or self._ranking.is_full:
                return Ending(self._transitions, exhaustive=True)
        return None

    def list_plans(self, bound: int) -> None:
        """Give the ranking those of the graph that cost no more than this."""
        bound = min(bound, self._ceiling)
        multisets = Multisets(Routes(self.graph, bound), self._listed)
        while not self._ranking.is_full and (actions := multisets.next_plan()) is not None:
            if (cost := self._transitions.cost_of(actions)) is not None:
                self._ranking.offer(self._plan(actions, cost))
            self._ranking.release(multisets.cost * self._unit, self.is_sound)
        self._ranking.release(bound * self._unit, self.is_sound)

    def _plan(self, actions: list[int], cost: Fraction) -> Plan:
        labels = map(self._transitions.task.action_label.__getitem__, actions)
        return Plan(tuple(map(self._name, actions)), tuple(labels), cost, optimal=False)


class TopPlanner:
    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._searches: dict[str, TopSearch] = {}  # by member

    def finish(self, setting: Setting, heuristic: Any = None) -> None:
        """With a heuristic's name or maker, that is the only search."""
        own = setting._replace(counts=setting.counts.branch())
        if heuristic is not None:
            self._search("named", heuristic, own).run(0)
        elif not self._search("blind", "blind", own).run(FIRST_TURN):
            self._searches.clear()
            members = (
                Member("patterns", self._growing_patterns, On.GIVEN, self._by_bound),
                Member(
                    "lmcut",
                    partial(self._search, "lmcut", "lmcut"),
                    On.GIVEN,
                    self._by_bound,
                    start=3,
                ),
            )
            Race(Portfolio(members, turn), _pruned(setting)).finish()

    def _search(self, name: str, heuristic: Any, setting: Setting) -> TopSearch:
        if isinstance(heuristic, str):
            heuristic = make_heuristic(heuristic, setting.transitions)
        elif callable(heuristic):
            heuristic = heuristic(setting.transitions)
        search = self._searches[name] = TopSearch(heuristic, setting, self._ranking)
        return search

    def _growing_patterns(self, setting: Setting) -> Search:
        from goalward.planners.table_search import GrowingTables

        return GrowingTables(setting, lambda own, made: self._search("patterns", made, own))

    def _by_bound(self, reports: Reports, name: str) -> float:
        bounds = {each: search.graph.bound for each, search in self._searches.items()}
        return BEHIND if name in bounds and bounds[name] < max(bounds.values()) else AHEAD


def turn(task: Task, round: int) -> int:
    return FIRST_TURN << round


def _pruned(setting: Setting) -> Setting:
    """By the means that keep all plans, and all differences between states."""
    given, budget = setting.transitions.task, setting.transitions.budget
    if given.numbers is None:
        task, mutexes = _without_dead_actions(given, budget)
    else:
        task, mutexes = _with_least_costs(given, budget), None
    transitions = setting.transitions if task is given else Transitions(task, budget)
    return setting._replace(transitions=transitions, mutexes=mutexes)


def _without_dead_actions(task: Task, budget: Budget) -> tuple[Task, Any]:
    from goalward.simplify.h2 import find_mutexes, without_dead_actions
    from goalward.simplify.reachability import without_unreachable

    stop = budget.work + PRUNING
    while budget.work + task.size * task.n_basic // 64 < stop:  # with less, h² proves nothing
        mutexes = find_mutexes(task, budget, stop - budget.work)
        if (smaller := without_dead_actions(task, budget, mutexes)) is task:
            return task, mutexes
        task = without_unreachable(smaller, budget)
    return task, None


def _with_least_costs(task: Task, budget: Budget) -> Task:
    from goalward.simplify.bounded import with_least_costs
    from goalward.task.cost_bounds import lowering_action

    priced = with_least_costs(task, budget)
    return priced if priced is task or lowering_action(priced, budget) is None else task


def _rounded_to_suit_its_plans(task: Task, budget: Budget, counts: Counts) -> Task:
    """Plans that rounding makes equal must all be listed, so keep the digits that count."""
    best = find_plan(task, SearchOptions(optimal=True), budget, counts).plan
    if best is None:
        return task
    unit = task.scale.exact_unit
    parts = max(best.cost // unit // DEAREST, 1)
    cap = ALL_TOGETHER // task.n_actions
    costs = [min(task.exact_cost(action) // parts, cap) for action in range(task.n_actions)]
    return task.with_costs(costs, task.scale._replace(unit=unit * parts, parts=parts))


def cheapest_plans(
    task: Task,
    options: SearchOptions,
    budget: Budget,
    counts: Counts,
    on_plan: Callable[[Plan], None],
) -> Outcome:
    """`on_plan` hears of each, cheapest first. The outcome has the first."""
    assert task.preserves >= Preserves.ALL_PLANS
    if task.is_rounded and not callable(options.heuristic):
        task = _rounded_to_suit_its_plans(task, budget, counts)
        counts = Counts()  # nobody may read a bound in the new unit as one in the old
    heuristic = options.heuristic or {"astar": "lmcut", "ucs": "blind"}.get(options.search or "")
    ranking = Ranking(options.top, options.max_cost, on_plan)
    TopPlanner(ranking).finish(Setting(Transitions(task, budget), counts, options), heuristic)
    if ranking.first is None:
        remark = None if options.max_cost is None else ALL_TOO_DEAR
        return Outcome(None, True, remark) if ranking.is_proved else Outcome(None)
    remark = None
    if not ranking.is_proved:
        remark = "values were rounded or states cut off, so a cheaper plan may have been missed"
    elif not ranking.is_full:
        remark = how_many_exist(len(ranking))
    return Outcome(ranking.first, remark=remark)
