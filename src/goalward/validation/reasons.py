"""In words, why a condition does not hold or an effect cannot be applied, with the values."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from goalward.frontend.model import (
    And,
    Comparison,
    Condition,
    Expression,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Update,
)
from goalward.frontend.printing import (
    series,
    show_condition,
    show_expression,
    show_number,
    show_update,
)
from goalward.frontend.walking import function_terms
from goalward.validation.simulation import Simulation
from goalward.validation.updates import Conflict, UndefinedEffect

MAX_PARTS_NAMED = 5
MAX_VALUES_SHOWN = 10
MAX_PART_LENGTH = 300

Binding = Mapping[str, str]
Bound = tuple[Expression, Binding]


def unmet(
    simulation: Simulation, condition: Condition, binding: Binding
) -> tuple[str, tuple[str, ...]]:
    """A clause such as "(> (fuel) 3) is false, as (fuel) = 2", and all the parts that fail."""
    found = simulation.false_parts(condition, binding)
    parts = {show_condition(part, inner): (part, inner) for part, inner in found}
    sides = [
        side
        for part in islice(parts.values(), MAX_PARTS_NAMED)
        for side in _sides(simulation, *part)
    ]
    is_false = all(simulation.value(*side) is not None for side in sides)
    verb = f"{'is' if len(parts) == 1 else 'are'} {'false' if is_false else 'not true'}"
    values = [*_gaps(simulation, sides), *_values(simulation, sides)]
    return f"{_listed(parts, MAX_PARTS_NAMED)} {verb}{_because(values)}", tuple(parts)


def failed_effect(simulation: Simulation, fault: UndefinedEffect | Conflict) -> str:
    if isinstance(fault, Conflict):
        return f"its effects conflict: {fault}"
    part, binding = fault.part, fault.binding
    if not isinstance(part, Update):
        gaps = _gaps(simulation, _sides(simulation, part, binding))
        shown = _shortened(show_condition(part, binding))
        return f"the condition {shown} of its effect is undefined{_because(gaps)}"
    needed = [part.amount] if part.kind == "assign" else [part.target, part.amount]
    if part.kind == "scale-down":
        needed = [Operation("/", (part.target, part.amount))]
    gaps = _gaps(simulation, [(each, binding) for each in needed])
    return f"its effect {_shortened(show_update(part, binding))} is undefined{_because(gaps)}"


def undefined_metric(simulation: Simulation, metric: Expression) -> str:
    return f"the metric is undefined{_because(_gaps(simulation, [(metric, {})]))}"


def wrong_duration(simulation: Simulation, constraint: Comparison, binding: Binding) -> str:
    """As in "must be at most (fuel), which is 2"."""
    bound, sides = constraint.right, [(constraint.right, binding)]
    shown, value = _shortened(show_expression(bound, binding)), simulation.value(bound, binding)
    limit = {"<=": "at most ", "=": "", ">=": "at least "}[constraint.operator]
    if value is None:
        shown += f", which is undefined{_because(_gaps(simulation, sides))}"
    elif isinstance(bound, FunctionTerm | Operation):
        shown += f", which is {show_number(value)}"
        shown += _because(_values(simulation, sides)) * isinstance(bound, Operation)
    return f"must be {limit}{shown}"


def _sides(simulation: Simulation, condition: Condition, binding: Binding) -> Iterator[Bound]:
    """The sides of the comparisons. Under a quantifier, those of an instance that is undefined."""
    if isinstance(condition, Comparison):
        yield from ((condition.left, binding), (condition.right, binding))
    elif isinstance(condition, Not):
        yield from _sides(simulation, condition.part, binding)
    elif isinstance(condition, And | Or):
        for part in condition.parts:
            yield from _sides(simulation, part, binding)
    elif instance := simulation.undefined_instance(condition, binding):
        yield from _sides(simulation, *instance)


def _gaps(simulation: Simulation, expressions: Iterable[Bound]) -> Iterator[str]:
    """The values that are missing, and the divisors that are zero."""
    for expression, binding in expressions:
        if isinstance(expression, Operation):
            yield from _gaps(simulation, [(each, binding) for each in expression.operands])
            divisor = expression.operands[-1]
            if expression.operator == "/" and simulation.value(divisor, binding) == 0:
                yield f"the divisor {show_expression(divisor, binding)} is 0"
        elif isinstance(expression, FunctionTerm) and simulation.value(expression, binding) is None:
            yield f"{show_expression(expression, binding)} has no value"


def _values(simulation: Simulation, expressions: Iterable[Bound]) -> Iterator[str]:
    for expression, binding in expressions:
        for term in function_terms(expression):
            if (value := simulation.value(term, binding)) is not None:
                yield f"{show_expression(term, binding)} = {show_number(value)}"


def _because(facts: Iterable[str]) -> str:
    distinct = dict.fromkeys(facts)
    return f", as {_listed(distinct, MAX_VALUES_SHOWN)}" if distinct else ""


def _listed(parts: Mapping[str, object], most: int) -> str:
    named = [_shortened(part) for part in islice(parts, most)]
    if len(parts) > len(named):
        named.append(f"{len(parts) - len(named)} more")
    return series(named)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_PART_LENGTH else f"{text[:MAX_PART_LENGTH]} ..."
