"""Holds a heuristic against h*, in every reachable state and along every arc."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from goalward.explain.audit.state_graph import Census
from goalward.explain.state_text import StateText
from goalward.frontend.model import Number, exact
from goalward.search.engine import DEAD_END
from goalward.states.step_costs import StepCosts
from goalward.task.costs import common_unit

MOST_LISTED = 1000  # of each kind of counterexample


class Overestimate(NamedTuple):
    state: tuple[str, ...]
    h: Number | float
    h_star: Number | float


class InconsistentArc(NamedTuple):
    """h > cost + successor_h."""

    state: tuple[str, ...]
    action: str
    successor: tuple[str, ...]
    h: Number | float
    cost: Number | float
    successor_h: Number | float


class Audit(NamedTuple):
    """Counterexamples come in order of their steps from s0."""

    heuristic: str
    states: int
    arcs: int
    admissible: bool
    consistent: bool
    overestimate_count: int
    overestimates: list[Overestimate]
    inconsistent_arc_count: int
    inconsistent_arcs: list[InconsistentArc]
    initial_h: Number | float
    initial_h_star: Number | float
    exact_states: int  # of those that are no dead ends
    mean_ratio: float | None  # of h to h*, where h* is above 0 and both are finite
    dead_ends: int
    dead_ends_recognised: int


def audit(census: Census, name: str) -> Audit:
    """Of the heuristic of one that has run to its end with its arcs. No cost may be below 0."""
    heuristic = census.heuristic
    task, budget = heuristic.transitions.task, heuristic.transitions.budget
    costs = StepCosts(heuristic.transitions)
    unit, h = _estimates(census, heuristic, costs.unit)
    cost = census.arc_costs(costs, costs.unit // unit)
    h_star = census.distances(cost)
    pairs = list(zip(h, h_star, strict=True))
    too_high = [node for node, (estimate, truth) in enumerate(pairs) if estimate > truth]
    ratios = [float(low / high) for low, high in pairs if 0 < high < math.inf and low < math.inf]
    budget.poll()

    text = StateText(heuristic.transitions)

    def state(node: int) -> tuple[str, ...]:
        return text.of(census.state_of(node))

    def in_units(value: int | float) -> Number | float:
        return value if isinstance(value, float) else exact(value * unit)

    steep = census.steep_arcs(h, cost)
    inconsistent = [
        InconsistentArc(
            state(source),
            task.action_name(action),
            state(target),
            *map(in_units, (h[source], price, h[target])),
        )
        for source, action, target, price in islice(steep, MOST_LISTED)
    ]
    return Audit(
        heuristic=name,
        states=len(h),
        arcs=census.counts.generated,
        admissible=not too_high,
        consistent=not inconsistent,
        overestimate_count=len(too_high),
        overestimates=[
            Overestimate(state(node), in_units(h[node]), in_units(h_star[node]))
            for node in too_high[:MOST_LISTED]
        ],
        inconsistent_arc_count=len(inconsistent) + sum(1 for _ in steep),
        inconsistent_arcs=inconsistent,
        initial_h=in_units(h[0]),
        initial_h_star=in_units(h_star[0]),
        exact_states=sum(estimate == truth != math.inf for estimate, truth in pairs),
        mean_ratio=round(sum(ratios) / len(ratios), 4) if ratios else None,
        dead_ends=h_star.count(math.inf),
        dead_ends_recognised=pairs.count((math.inf, math.inf)),
    )


def _estimates(
    census: Census, heuristic: Any, cost_unit: Fraction
) -> tuple[Fraction, list[int | float]]:
    """A unit that also divides each cost, and h by state. A caller's own values are not rounded."""
    values: Iterable[int | None]
    if hasattr(heuristic, "exact_values"):
        own_unit, values = heuristic.exact_unit, heuristic.exact_values(census.states())
    else:
        own_unit = heuristic.unit
        values = (None if h == DEAD_END else h for h in census.estimates())
    unit = common_unit([own_unit, cost_unit])
    parts = own_unit // unit
    return unit, [math.inf if h is None else parts * h for h in values]
