"""A task's whole state space as flat arrays, to learn from."""

from array import array
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from goalward.explain.audit.state_graph import Census
from goalward.states.step_costs import StepCosts
from goalward.task.grid import as_double


def state_arrays(census: Census, action_order: Iterable[int]) -> dict[str, "array[Any]"]:
    """Of one that has run to its end with its arcs. Actions are numbered as in `action_order`."""
    costs = StepCosts(census.transitions)
    cost = census.arc_costs(costs, 1)
    sources, actions, targets = (array("i", raw) for raw in census.arcs(action_order))
    return {
        "h_star": _doubles(census.distances(cost), costs.unit),
        "is_goal": array("B", census.goal_flags()),
        "sources": sources,
        "actions": actions,
        "targets": targets,
        "costs": _doubles(cost, costs.unit),
    }


def _doubles(values: list[Any], unit: Fraction) -> "array[float]":
    in_units = {value: as_double(value * unit) for value in set(values)}
    return array("d", map(in_units.__getitem__, values))
