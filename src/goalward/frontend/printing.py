"""Parts of the model as PDDL text, for messages."""

from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, Context
from typing import assert_never

from goalward.frontend.limits import MAX_DIGITS
from goalward.frontend.model import (
    DURATION,
    ROOT_TYPE,
    And,
    Atom,
    Comparison,
    Condition,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Number,
    Operation,
    Or,
    Parameter,
    Update,
)

ROUNDED_DIGITS = 17  # as many as a reader of floating-point numbers can use


def show_call(name: str, args: Iterable[str]) -> str:
    return f"({' '.join((name, *args))})"


def show_number(number: Number) -> str:
    """As a decimal: exactly if it has one, and otherwise rounded, as a third must be."""
    numerator, denominator = number.as_integer_ratio()
    is_decimal = pow(10, 3 * MAX_DIGITS, denominator) == 0
    digits = 3 * MAX_DIGITS if is_decimal else ROUNDED_DIGITS
    return f"{Context(prec=digits, Emax=MAX_EMAX).divide(numerator, denominator):f}"


def show_value(value: Number | float) -> str:
    """The only float is the infinite value of a dead end."""
    return "inf" if isinstance(value, float) else show_number(value)


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """As in "a, b and c". There is at least one word."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\n" else " " if char.isspace() else "\ufffd"
        for char in text
    )


def show_condition(condition: Condition, binding: Mapping[str, str]) -> str:
    """The condition, with the values of `binding` in place of its free variables."""
    if isinstance(condition, Atom):
        return show_call(condition.predicate, (binding.get(term, term) for term in condition.args))
    if isinstance(condition, Comparison):
        sides = (show_expression(side, binding) for side in (condition.left, condition.right))
        return show_call(condition.operator, sides)
    if isinstance(condition, Not):
        return f"(not {show_condition(condition.part, binding)})"
    if isinstance(condition, And | Or):
        parts = [show_condition(part, binding) for part in condition.parts]
        return show_call("and" if isinstance(condition, And) else "or", parts)
    if isinstance(condition, Exists | Forall):
        inner = {**binding, **{name: name for name, _ in condition.parameters}}
        variables = " ".join(map(_show_parameter, condition.parameters))
        keyword = "exists" if isinstance(condition, Exists) else "forall"
        return f"({keyword} ({variables}) {show_condition(condition.part, inner)})"
    assert_never(condition)


def show_expression(expression: Expression, binding: Mapping[str, str]) -> str:
    if isinstance(expression, FunctionTerm):
        if expression.name == DURATION:
            return DURATION
        args = (binding.get(term, term) for term in expression.args)
        return show_call(expression.name.lower(), args)
    if isinstance(expression, Operation):
        operands = (show_expression(operand, binding) for operand in expression.operands)
        return show_call(expression.operator, operands)
    return show_number(expression)


def show_update(update: Update, binding: Mapping[str, str]) -> str:
    parts = (show_expression(part, binding) for part in (update.target, update.amount))
    return show_call(update.kind, parts)


def _show_parameter(parameter: Parameter) -> str:
    name, types = parameter
    if types == (ROOT_TYPE,):
        return name
    return f"{name} - {types[0] if len(types) == 1 else show_call('either', types)}"
