"""The best plan so far."""

from collections.abc import Callable
from copy import copy

from goalward.plans.plan import Plan, plan_of
from goalward.plans.shortening import best_nearby, without_needless_actions
from goalward.states.successors import Transitions
from goalward.task.features import Preserves

ELIMINATION = 100_000_000  # caps work that grows with the square of a plan's length


class Incumbent:
    """Its methods work with the caller's Transitions of the same task, and so on that budget."""

    def __init__(
        self, transitions: Transitions, actions: list[int], on_plan: Callable[[Plan], None]
    ) -> None:
        self.task, self.on_plan = transitions.task, on_plan
        self._adopt(transitions, actions)

    def _adopt(self, transitions: Transitions, actions: list[int]) -> None:
        self._plan = plan_of(transitions, actions, False)
        self.actions, self.cost = actions, self._plan.cost
        self.on_plan(self._plan)

    def copy(self) -> "Incumbent":
        """One that goes its own way, and tells nobody."""
        twin = copy(self)
        twin.on_plan = lambda plan: None
        return twin

    def plan(self, is_cheapest: bool = False) -> Plan:
        return self._plan._replace(
            optimal=is_cheapest and self.task.preserves >= Preserves.A_CHEAPEST_PLAN
        )

    def offer(self, transitions: Transitions, actions: list[int]) -> None:
        """Drop the plan's needless actions, and keep it if it is better."""
        self.take(transitions, without_needless_actions(transitions, actions, ELIMINATION))

    def take(self, transitions: Transitions, actions: list[int]) -> None:
        """Keep the plan as it is, if it is better."""
        assert transitions.task is self.task
        if actions == self.actions:
            return
        cost = transitions.cost_of(actions)
        if cost is not None and (cost, len(actions)) < (self.cost, len(self.actions)):
            self._adopt(transitions, actions)

    def look_nearby(self, transitions: Transitions, work: int) -> None:
        self.offer(transitions, best_nearby(transitions, self.actions, work))
