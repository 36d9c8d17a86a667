"""The durations that a search may give an action.

If nothing reads ?duration, the scheduler can choose it between its bounds. Otherwise the search
must, so the action gets one variant for each of a few likely values.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    Comparison,
    Condition,
    DurativeAction,
    Expression,
    FunctionTerm,
    Operation,
    Update,
)
from goalward.frontend.walking import compared_terms, comparisons, function_terms
from goalward.temporal.compiling.rewriting import (
    all_of,
    condition_with_terms,
    renaming,
    setting,
    with_terms,
)
from goalward.temporal.compiling.symbols import Symbols, end_effects

SHARES = (Fraction(1, 2), Fraction(1, 4))  # of the way from a lower bound to an upper one
MOST_VARIANTS = 8


class Span(NamedTuple):
    """Bounds on a duration, to be read before the action starts."""

    least: tuple[Expression, ...]
    most: tuple[Expression, ...]
    condition: Condition  # under which it can be had
    is_read: bool = False  # by a condition or an effect. Both bounds are then one and the same
    rounds_down: bool = (
        False  # an invariant limits a value that it changes, so it must not overshoot
    )


def spans(action: DurativeAction, symbols: Symbols, thorough: bool) -> list[Span]:
    late = [bound for bound in action.end.duration if not symbols.is_static(bound.right)]
    early = [*action.start.duration, *(b for b in action.end.duration if b not in late)]
    least = tuple(bound.right for bound in early if bound.operator != "<=")
    most = tuple(bound.right for bound in early if bound.operator != ">=")
    if not late and not _reads_duration(action):
        pairs = [(low, high) for low, high in product((0, *least), most) if low is not high]
        defined = [(low, low) for low in least if not most]
        return [Span(least, most, all_of(*(_at_most(*pair, action) for pair in pairs + defined)))]
    if fixed := [bound.right for bound in early if bound.operator == "="]:
        values = fixed[:1]
    else:
        values = [*most, *least, *(bound.right for bound in late), *_needed(action, symbols), 1]
        if thorough:
            values += _between(least[0] if least else 0, most[0]) if most else []
    invariants = (each.invariant for each in symbols.problem.domain.durative_actions)
    changed = {
        u.target.name for e in (*action.start.effects, *end_effects(action)) for u in e.updates
    }
    is_limited = bool(changed & symbols.read_by(*invariants))
    variants = []
    for value in [v for i, v in enumerate(values) if v not in values[:i]][:MOST_VARIANTS]:
        bounds = [b for b in early if b.right is not value]
        condition = condition_with_terms(all_of(*bounds), setting(DURATION, value))
        takes_time = Comparison(">=" if fixed else ">", value, 0, action.position)
        variants.append(Span((value,), (value,), all_of(takes_time, condition), True, is_limited))
    return variants


def _at_most(low: Expression, high: Expression, action: DurativeAction) -> Condition:
    if isinstance(low, int | Fraction) and isinstance(high, int | Fraction) and low <= high:
        return all_of()
    return Comparison("<=", low, high, action.position)


def _reads_duration(action: DurativeAction) -> bool:
    effects = (*action.start.effects, *end_effects(action))
    condition = all_of(
        *(action.start.condition, action.invariant, action.end.condition),
        *(part for spanning in action.spanning for part in spanning[:2]),
        *(effect.condition for effect in effects),
    )
    amounts = [update.amount for effect in effects for update in effect.updates]
    return any(t.name == DURATION for t in (*compared_terms(condition), *function_terms(*amounts)))


def _between(low: Expression, high: Expression) -> list[Expression]:
    width = Operation("-", (high, low))
    return [Operation("+", (low, Operation("*", (share, width)))) for share in SHARES]


def _needed(action: DurativeAction, symbols: Symbols) -> Iterator[Expression]:
    """Those that just meet a condition of the action, or bring a value just to some threshold."""
    own = all_of(action.start.condition, action.invariant, action.end.condition)
    for comparison in comparisons(own):
        gap = Operation("-", (comparison.left, comparison.right))
        if _depends_on_duration(gap) and _is_bound_by(gap, action):
            yield _root(gap)
    for effect in (*action.start.effects, *action.end.effects):
        for update in effect.updates if not effect.parameters else ():
            if _depends_on_duration(update.amount):
                for threshold in _thresholds(update.target, symbols):
                    yield _root(Operation("-", (_outcome(update), threshold)))


def _depends_on_duration(expression: Expression) -> bool:
    return any(term.name == DURATION for term in function_terms(expression))


def _is_bound_by(expression: Expression, action: DurativeAction) -> bool:
    known = {parameter.name for parameter in action.parameters}
    return all(a in known or a[0] != "?" for t in function_terms(expression) for a in t.args)


def _outcome(update: Update) -> Expression:
    if update.kind not in ADDITIVE:
        return update.amount
    return Operation("+" if update.kind == "increase" else "-", (update.target, update.amount))


def _root(gap: Expression) -> Expression:
    """The duration at which the gap is 0, if it is linear. Any other is a harmless guess."""
    at_zero, at_one = (with_terms(gap, setting(DURATION, duration)) for duration in (0, 1))
    return Operation("/", (at_zero, Operation("-", (at_zero, at_one))))


def _thresholds(target: FunctionTerm, symbols: Symbols) -> Iterator[Expression]:
    """What the target's function is compared with anywhere, in the target's own variables."""
    for comparison in comparisons(all_of(*symbols.conditions)):
        sides = comparison.left, comparison.right
        for side, other in (sides, sides[::-1]):
            if isinstance(side, FunctionTerm) and side.name == target.name:
                names = dict(zip(side.args, target.args, strict=True))
                args = [arg for term in function_terms(other) for arg in term.args]
                if all(a in names or a[0] != "?" for a in args) and not _depends_on_duration(other):
                    yield with_terms(other, renaming(names))
