"""Holds a heuristic against h*, in every reachable state and along every arc."""

from itertools import islice
from typing import Any, NamedTuple

from goalward.explain.census import Census
from goalward.explain.wording import atoms_of, in_units
from goalward.frontend.model import Number
from goalward.search.engine import DEAD_END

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


def audit(heuristic: Any, name: str, most_states: int) -> Audit | None:
    """None if more states than that are reachable."""
    task, budget = heuristic.transitions.task, heuristic.transitions.budget
    census = Census(heuristic.transitions, most_states, heuristic)
    census.order_by_name()
    census.run()
    if not census.exhaustive:
        return None
    estimates = census.estimates()
    h, h_star = list(estimates), list(census.distances())
    pairs = list(zip(h, h_star, strict=True))
    too_high = [node for node, (estimate, truth) in enumerate(pairs) if estimate > truth]
    ratios = [low / high for low, high in pairs if 0 < high < DEAD_END and low < DEAD_END]
    budget.poll()

    def state(node: int) -> tuple[str, ...]:
        return atoms_of(task, census.space.facts(node))

    steep = census.steep_arcs(estimates)
    inconsistent = [
        InconsistentArc(
            state(source),
            task.action_name(action),
            state(target),
            *(in_units(task, value) for value in (h[source], task.cost[action], h[target])),
        )
        for source, action, target in islice(steep, MOST_LISTED)
    ]
    return Audit(
        heuristic=name,
        states=len(h),
        arcs=census.counts.generated,
        admissible=not too_high,
        consistent=not inconsistent,
        overestimate_count=len(too_high),
        overestimates=[
            Overestimate(state(node), in_units(task, h[node]), in_units(task, h_star[node]))
            for node in too_high[:MOST_LISTED]
        ],
        inconsistent_arc_count=len(inconsistent) + sum(1 for _ in steep),
        inconsistent_arcs=inconsistent,
        initial_h=in_units(task, h[0]),
        initial_h_star=in_units(task, h_star[0]),
        exact_states=sum(estimate == truth != DEAD_END for estimate, truth in pairs),
        mean_ratio=round(sum(ratios) / len(ratios), 4) if ratios else None,
        dead_ends=h_star.count(DEAD_END),
        dead_ends_recognised=pairs.count((DEAD_END, DEAD_END)),
    )
