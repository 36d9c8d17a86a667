"""What a search found, in terms that outlast any simplification of the task."""

from fractions import Fraction
from typing import NamedTuple

from goalward.search.engine import Ending
from goalward.states.successors import Transitions
from goalward.task.features import Preserves
from goalward.task.names import Call


class Plan(NamedTuple):
    steps: tuple[Call, ...]
    labels: tuple[int, ...]  # by step: its ground action, as a name may stand for several
    cost: Fraction
    optimal: bool

    @property
    def lines(self) -> list[str]:
        return [str(step) for step in self.steps]


class Outcome(NamedTuple):
    plan: Plan | None
    unsolvable: bool = False  # proved; with no plan and no proof, the search gave up
    remark: str | None = None  # why no plan is cheap enough, or why there are not more plans


def plan_of(transitions: Transitions, actions: list[int], is_cheapest: bool) -> Plan:
    """A cheapest plan of this task is optimal only if the task has preserved one."""
    task, cost = transitions.task, transitions.cost_of(actions)
    assert cost is not None
    return Plan(
        tuple(map(task.action, actions)),
        tuple(task.action_label[action] for action in actions),
        cost,
        is_cheapest and task.preserves >= Preserves.A_CHEAPEST_PLAN,
    )


def outcome_of(ending: Ending) -> Outcome:
    task = ending.transitions.task
    if ending.plan is None:
        return Outcome(None, ending.exhaustive and task.preserves >= Preserves.A_PLAN)
    return Outcome(plan_of(ending.transitions, ending.plan, ending.optimal))
