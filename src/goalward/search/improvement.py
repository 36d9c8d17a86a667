"""Makes a first plan better: briefly by default, and for as long as allowed with --anytime."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain, repeat

from goalward.core.budget import TimeLimitError
from goalward.core.transitions import Transitions
from goalward.heuristics.additive import AdditiveHeuristic
from goalward.heuristics.landmark_count import LandmarkCount
from goalward.search.engine import Counts
from goalward.search.lazy import LazySearch
from goalward.search.outcome import Plan, named_plan, outcome_of
from goalward.search.shortening import best_nearby, without_needless_actions

ELIMINATION = 100_000_000
LEAST_POLISH = 5_000_000
WEIGHTS = (0, 5, 3, 2)  # 0 is greedy; after these, 1 for ever
TURN = 20_000_000
LARGEST_NEIGHBOURHOOD = 1_500_000_000


class Incumbent:
    """The best plan so far."""

    def __init__(
        self, transitions: Transitions, actions: list[int], on_plan: Callable[[Plan], None]
    ) -> None:
        self.transitions = transitions
        self.on_plan = on_plan
        self.actions = actions
        self.cost = self.cost_of(actions)
        on_plan(self.plan())

    def cost_of(self, actions: list[int]) -> int:
        return sum(self.transitions.task.cost[action] for action in actions)

    def plan(self, optimal: bool = False) -> Plan:
        return named_plan(self.transitions.task, self.actions, optimal)

    def offer(self, actions: list[int]) -> bool:
        """Drop the plan's needless actions, and keep it if it is better."""
        actions = without_needless_actions(self.transitions, actions, ELIMINATION)
        cost = self.cost_of(actions)
        better = (cost, len(actions)) < (self.cost, len(self.actions))
        if better:
            self.actions, self.cost = actions, cost
            self.on_plan(self.plan())
        return better

    def look_nearby(self, work: int) -> bool:
        return self.offer(best_nearby(self.transitions, self.actions, work))


def polished(transitions: Transitions, actions: list[int], work_so_far: int) -> Plan:
    """Takes a small share of the work. A limit that falls now does not lose the plan."""
    best = Incumbent(transitions, actions, lambda plan: None)
    with suppress(TimeLimitError, MemoryError):
        best.offer(actions)
        best.look_nearby(LEAST_POLISH + work_so_far // 20)
    return best.plan()


def improve_until_optimal(best: Incumbent, counts: Counts, seed: int) -> Plan:
    """Three methods take turns: restarting weighted A* (Richter, Thayer and Ruml 2010), search
    near the plan, and the optimal search, whose bound can prove the plan optimal."""
    from goalward.search.optimal import optimal_turns

    transitions = best.transitions
    budget = transitions.budget
    best.offer(best.actions)
    additive = AdditiveHeuristic(transitions)
    landmarks = LandmarkCount(additive)
    weights = chain(WEIGHTS, repeat(1))
    proof = optimal_turns(transitions.task, budget, counts, seed)
    restart = None
    radius = TURN // 4
    spent = {"nearby": 0, "restart": 0, "proof": 0}
    shares = {"nearby": 2, "restart": 4, "proof": 1}
    while counts.lower_bound < best.cost > 0:
        method = min(spent, key=lambda name: spent[name] / shares[name])
        before = budget.work
        if method == "nearby":
            if not best.look_nearby(radius):
                radius *= 2
            if radius > LARGEST_NEIGHBOURHOOD:
                del spent[method]
                continue
        elif method == "restart":
            if restart is None:
                restart = LazySearch(additive, landmarks, counts, weight=next(weights))
            restart.bound = best.cost
            if restart.run(TURN):
                if restart.plan is not None and best.offer(restart.plan):
                    radius = TURN // 4
                restart = None
        elif (engine := next(proof)) is not None:
            if (plan := outcome_of(engine).plan) is None:  # its costs overflowed
                return best.plan()
            return plan
        spent[method] += budget.work - before + TURN // 100
    return best.plan(optimal=True)
