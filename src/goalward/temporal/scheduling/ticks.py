"""Times and durations as whole numbers of ticks."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce

from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.model import (
    Arguments,
    Expression,
    FunctionTerm,
    Number,
    Operation,
    Position,
    exact,
)
from goalward.temporal.compiling.compilation import Origin

TICKS = 10**6  # in one unit of time
EPSILON = TICKS // 1000  # between events that interfere. It is also the grid of most durations
LONGEST = 5 * 10**9  # units of time: a Unix time fits, and a double still tells its ticks apart
UNBOUNDED = -1
NOISE = 1e-6  # of a grid step: what floating point may have added to a bound

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

Values = Callable[[str, Arguments], float]  # of a function, on these objects


def in_units(ticks: int) -> Number:
    return exact(Fraction(ticks, TICKS))


def in_ticks(time: Number | float, position: Position, grid: int = 1) -> int:
    if not -LONGEST <= time <= LONGEST:
        message = f"a time or a duration is past the limit of {LONGEST:,}"
        raise UnsupportedError(Diagnostic("error", message, *position))
    return math.ceil(time * (TICKS // grid) - NOISE) * grid


def duration_bounds(origin: Origin, arguments: Arguments, values: Values) -> tuple[int, int]:
    """The least and the most ticks. A validator lets a duration be off by less than EPSILON."""
    span, position = origin.span, origin.source.position
    binding = {
        name: arg for (name, _), arg in zip(origin.source.parameters, arguments, strict=True)
    }
    low = max([evaluate(bound, binding, values) for bound in span.least], default=0)
    high = low
    if span.most != span.least or not span.most:
        high = min([evaluate(bound, binding, values) for bound in span.most], default=math.inf)
    if high == 0:
        return 0, 0
    if span.is_read:  # an effect may multiply it, so it keeps all its digits
        ticks = max(
            -in_ticks(-low, position) if span.rounds_down else in_ticks(low, position), EPSILON
        )
        return ticks, ticks
    least = max(in_ticks(low, position, EPSILON), EPSILON)
    if high > LONGEST:
        return least, UNBOUNDED
    most = -in_ticks(-high, position, EPSILON)
    if most < least:
        least = max(round(low * TICKS / EPSILON) * EPSILON, EPSILON)
    return least, max(least, most)


def evaluate(expression: Expression, binding: Mapping[str, str], values: Values) -> float:
    if isinstance(expression, FunctionTerm):
        return values(expression.name, tuple([binding.get(arg, arg) for arg in expression.args]))
    if not isinstance(expression, Operation):
        return float(expression)
    operands = [evaluate(operand, binding, values) for operand in expression.operands]
    return reduce(OPERATIONS[expression.operator], operands) if len(operands) > 1 else -operands[0]
