"""The planner's own way to any plan: several searches take turns, measured in counted work."""

from typing import Any

from goalward.core.budget import Budget
from goalward.core.task import Task
from goalward.core.transitions import Transitions
from goalward.heuristics.additive import AdditiveHeuristic
from goalward.heuristics.landmark_count import LandmarkCount
from goalward.search.agenda import GoalAgenda, goal_orders
from goalward.search.engine import Counts
from goalward.search.lazy import LazySearch

TURN = 20_000_000


def first_plan(task: Task, budget: Budget, counts: Counts, seed: int) -> Any:
    """The engine that found a plan, or proved that there is none."""
    transitions = Transitions(task, budget)
    orders = goal_orders(transitions)
    if any(orders.values()):
        agenda = GoalAgenda(transitions, orders, counts)
        agenda.run()
        if agenda.plan is not None:
            return agenda
    additive = AdditiveHeuristic(transitions, unit_costs=True)
    engine = LazySearch(additive, LandmarkCount(additive), counts, novelty=True, lookahead=True)
    engine.run()
    return engine
