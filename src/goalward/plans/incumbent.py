"""The best plan so far."""

from collections.abc import Callable
from copy import copy

from goalward.plans.plan import Plan, plan_of
from goalward.plans.shortening import without_needless_actions
from goalward.states.successors import Transitions
from goalward.task.features import Preserves

ELIMINATION = 100_000_000  # caps work that grows with the square of a plan's length
WORK_PER_STEP = 100  # of adding up a plan's exact cost


class Incumbent:
    """Its methods work with the caller's Transitions of the same task, and so on that budget."""

    def __init__(
        self, transitions: Transitions, actions: list[int], on_plan: Callable[[Plan], None]
    ) -> None:
        self.task = transitions.task
        self._on_plan: Callable[[Plan], None] | None = on_plan
        self._plan = plan_of(transitions, actions, False)
        self.actions, self.cost = actions, self._plan.cost
        on_plan(self._plan)

    def copy(self) -> "Incumbent":
        """One that goes its own way. It tells nobody, and has only `actions` and `cost`."""
        twin = copy(self)
        twin._on_plan = None
        return twin

    def plan(self, is_cheapest: bool = False) -> Plan:
        assert self._on_plan
        return self._plan._replace(
            optimal=is_cheapest and self.task.preserves >= Preserves.A_CHEAPEST_PLAN
        )

    def offer(self, transitions: Transitions, actions: list[int]) -> None:
        """Drop the plan's needless actions, and keep it if it is better."""
        self.take(transitions, without_needless_actions(transitions, actions, ELIMINATION))

    def take(self, transitions: Transitions, actions: list[int], or_equal: bool = False) -> None:
        """Keep the plan as it is, if it is better. A search may also want one that is as good."""
        assert transitions.task is self.task
        if actions == self.actions:
            return
        cost = transitions.cost_of(actions)
        transitions.budget.charge(WORK_PER_STEP * len(actions))
        if cost is None or (cost, len(actions)) >= (self.cost, len(self.actions) + or_equal):
            return
        if self._on_plan:
            self._plan = plan_of(transitions, actions, False)
        self.actions, self.cost = actions, cost
        if self._on_plan:
            self._on_plan(self._plan)
