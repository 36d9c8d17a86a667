"""Expressions as functions of a state, in exact arithmetic. Whole numbers stay integers."""

import operator
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from goalward.frontend.model import Arguments, Number, exact
from goalward.validation.formulas import SlotComparison, SlotExpression, SlotOperation, SlotTerm
from goalward.validation.relations import picker

Tables = defaultdict[str, dict[Arguments, Number]]  # values by function; they change in place
Evaluator = Callable[[], Number]
Comparator = Callable[[Number, Number], bool]
UNDEFINED = (KeyError, ZeroDivisionError)  # what an evaluator raises in place of a value


class Slack:
    """How far off <=, = and >= may be, where they read one of these functions."""

    def __init__(self) -> None:
        self.functions: set[str] = set()
        self.amount: Number = 0

    def covers(self, expression: SlotExpression) -> bool:
        if isinstance(expression, SlotOperation):
            return any(map(self.covers, expression.operands))
        return isinstance(expression, SlotTerm) and expression.name in self.functions

    def loosen(self, compare: Comparator) -> Comparator:
        return lambda left, right: (
            compare(left, right) or -self.amount <= left - right <= self.amount
        )


def divide(dividend: Number, divisor: Number) -> Number:
    return exact(Fraction(dividend, divisor))


_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
}
_COMPARISONS: dict[str, Comparator] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


def evaluator(expression: SlotExpression, tables: Tables, objects: list[str]) -> Evaluator:
    """`objects` are the values of the frame's slots."""
    if isinstance(expression, SlotTerm):
        table, pick = tables[expression.name], picker(expression.slots)
        return (lambda: table[pick(objects)]) if expression.slots else lambda: table[()]
    if not isinstance(expression, SlotOperation):
        return lambda: expression
    combine = _OPERATIONS[expression.operator]
    operands = [evaluator(operand, tables, objects) for operand in expression.operands]
    if len(operands) > 2:
        return lambda: reduce(combine, [operand() for operand in operands])
    first, last = operands[0], operands[-1]
    return (lambda: combine(first(), last())) if len(operands) == 2 else lambda: -first()


def comparer(
    comparison: SlotComparison, tables: Tables, objects: list[str], slack: Slack
) -> Callable[[], bool]:
    compare, positive = _COMPARISONS[comparison.operator], comparison.positive
    sides = comparison.left, comparison.right
    left, right = (evaluator(side, tables, objects) for side in sides)
    if slack.functions and "=" in comparison.operator and any(map(slack.covers, sides)):
        compare = slack.loosen(compare)

    def test() -> bool:
        try:
            return compare(left(), right()) == positive
        except UNDEFINED:
            return comparison.or_undefined

    return test
