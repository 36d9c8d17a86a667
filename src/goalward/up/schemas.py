"""Actions with only the parameters that PDDL has: one copy for each value of the others."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from unified_planning.exceptions import UPTypeError
from unified_planning.model import DurativeAction, Effect

from goalward.up.support import refusal

MOST_COPIES = 100_000  # of one action, so that a wide range gets a message and not a long wait


class Snap(NamedTuple):
    """An instant action, or the start or the end of a durative one."""

    conditions: list[Any]
    effects: list[Any]


class Schema(NamedTuple):
    action: Any
    values: dict[Any, int]  # of its integer and Boolean parameters
    cost: Any  # None unless the metric is action costs
    start: Snap
    end: Snap | None = None  # this and the rest are for a durative action
    invariants: Sequence[Any] = ()
    duration: Sequence[Any] = ()  # its lower and its upper bound

    @property
    def parameters(self) -> list[Any]:
        return [each for each in self.action.parameters if each not in self.values]


def values_of(type: Any) -> Sequence[int]:
    """Of the Boolean type, or a bounded integer type."""
    return (False, True) if type.is_bool_type() else range(type.lower_bound, type.upper_bound + 1)


def size_of(type: Any) -> int:
    """How many values it has, which may be more than `len` can say."""
    return 2 if type.is_bool_type() else max(type.upper_bound - type.lower_bound + 1, 0)


def schemas(action: Any, cost: Any, tick: Callable[[], None]) -> Iterator[Schema]:
    ranges = {p: values_of(p.type) for p in action.parameters if not p.type.is_user_type()}
    whole = _schema(action, cost)
    if not ranges:
        yield whole
        return
    if math.prod(size_of(parameter.type) for parameter in ranges) > MOST_COPIES:
        raise refusal(
            f"the integer and Boolean parameters of action '{action.name}' "
            f"have more combinations than the limit of {MOST_COPIES:,}"
        )
    for combination in product(*ranges.values()):
        tick()
        values = dict(zip(ranges, combination, strict=True))
        try:
            if schema := _copy(whole, values):
                yield schema
        except (UPTypeError, ZeroDivisionError) as error:
            given = ", ".join(f"{parameter.name} = {value}" for parameter, value in values.items())
            raise refusal(f"action '{action.name}' is ill-formed for {given}: {error}") from None


def effects_of(action: Any) -> list[Any]:
    if isinstance(action, DurativeAction):
        return [effect for effects in action.effects.values() for effect in effects]
    return list(action.effects)


def _schema(action: Any, cost: Any) -> Schema:
    if not isinstance(action, DurativeAction):
        return Schema(action, {}, cost, Snap(action.preconditions, action.effects))
    start, end, invariants = Snap([], []), Snap([], []), []
    for interval, conditions in action.conditions.items():
        first, last = (_is_start(action, each) for each in (interval.lower, interval.upper))
        if first == last:
            (start if first else end).conditions.extend(conditions)
            continue
        if last:
            raise refusal(
                f"action '{action.name}' has a condition in the empty interval {interval}"
            )
        # An invariant also holds just before the end, where the library reads the end's conditions.
        invariants += conditions
        if not interval.is_left_open():
            start.conditions.extend(conditions)
    for timing, effects in action.effects.items():
        (start if _is_start(action, timing) else end).effects.extend(effects)
    duration = action.duration.lower, action.duration.upper
    return Schema(action, {}, cost, start, end, invariants, duration)


def _is_start(action: Any, timing: Any) -> bool:
    if timing.is_global():
        raise refusal(f"action '{action.name}' refers to the start or the end of the whole plan")
    return bool(timing.is_from_start())


def _copy(schema: Schema, values: dict[Any, int]) -> Schema | None:
    """None if a condition rules the values out, as `i < 9` may do before `at(i + 1)`."""
    snaps = [schema.start, schema.end] if schema.end else [schema.start]
    for condition in chain(*(snap.conditions for snap in snaps), schema.invariants):
        if _is_false(condition.substitute(values)):
            return None

    def copies(nodes: Sequence[Any]) -> list[Any]:
        return [node.substitute(values) for node in nodes]

    start, *end = (Snap(copies(s.conditions), _copied_effects(s.effects, values)) for s in snaps)
    return schema._replace(
        values=values,
        cost=schema.cost and schema.cost.substitute(values),
        start=start,
        end=end[0] if end else None,
        invariants=copies(schema.invariants),
        duration=copies(schema.duration),
    )


def _copied_effects(effects: list[Any], values: dict[Any, int]) -> list[Any]:
    copies = []
    for each in effects:
        if not _is_false(condition := each.condition.substitute(values)):
            target, value = each.fluent.substitute(values), each.value.substitute(values)
            copies.append(Effect(target, value, condition, each.kind, each.forall))
    return copies


def _is_false(condition: Any) -> bool:
    """Only conditions without fluents are tried: simplifying could hide a missing value."""
    has_fluents = condition.environment.free_vars_extractor.get(condition)
    return not has_fluents and condition.simplify().is_false()
