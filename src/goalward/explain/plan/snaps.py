"""A durative action as instant ones: its start, its end, and a check of its invariant."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goalward.frontend.model import (
    Action,
    And,
    Atom,
    Comparison,
    DurativeAction,
    Effect,
    Not,
    Operation,
    Parameter,
    Snap,
)
from goalward.frontend.walking import function_terms
from goalward.validation.timeline import TOLERANCE

# A spanning effect is armed at the start, disarmed when its `over all` part fails, and fires at
# the end if it is still armed. The capitals keep these names apart from the user's.
ARMED = "ARMED"
STEP = Parameter("?STEP", ())  # the last parameter of each snap, as a step may overlap its twin


class Snaps(NamedTuple):
    start: Action
    check: Action | None  # None if nothing is to hold over all
    end: Action


def snaps_of(action: DurativeAction, changing: set[str]) -> Snaps:
    """Only a bound on the duration that reads a `changing` function can order steps."""
    name, parameters, start, invariant, end, position, spanning = action
    arm, disarm, fire = [], [], []
    for index, (at_start, over_all, effect) in enumerate(spanning):
        own = effect.parameters
        armed = Atom(f"{ARMED}{index}", tuple(each.name for each in (STEP, *own)), position)
        arm.append(Effect(own, at_start, (armed,), ()))
        disarm.append(Effect(own, And((armed, Not(over_all))), (), (armed,)))
        fire.append(effect._replace(condition=And((armed, effect.condition))))

    def instant(snap: Snap, more: list[Effect]) -> Action:
        bounds = [
            bound
            for bound in snap.duration
            if any(term.name in changing for term in function_terms(bound.right))
        ]
        condition = And((*_within_tolerance(bounds), snap.condition))
        return Action(name, (*parameters, STEP), condition, (*snap.effects, *more), position)

    return Snaps(
        instant(start, arm),
        instant(Snap((), invariant, ()), disarm) if disarm or invariant != And(()) else None,
        instant(end, fire),
    )


def _within_tolerance(bounds: Iterable[Comparison]) -> Iterator[Comparison]:
    """A plan's durations are rounded."""
    for bound in bounds:
        for operator, sign in (("<=", "+"), (">=", "-")):
            if bound.operator in operator:
                limit = Operation(sign, (bound.right, TOLERANCE))
                yield Comparison(operator, bound.left, limit, bound.position)


def is_private(fact: str) -> bool:
    return ARMED in fact
