"""Conditions with objects in place of some of their variables."""

from collections.abc import Mapping

from goalward.frontend.model import (
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    Expression,
    FunctionTerm,
    Not,
    Operation,
    Or,
)


def substituted(condition: Condition, binding: Mapping[str, str]) -> Condition:
    if isinstance(condition, Atom):
        return Atom(condition.predicate, _terms(condition.args, binding), condition.position)
    if isinstance(condition, Comparison):
        left, right = (_expression(side, binding) for side in (condition.left, condition.right))
        return Comparison(condition.operator, left, right, condition.position)
    if isinstance(condition, Not):
        return Not(substituted(condition.part, binding))
    if isinstance(condition, And | Or):
        return type(condition)(tuple(substituted(part, binding) for part in condition.parts))
    shadowing = {parameter.name: parameter.name for parameter in condition.parameters}
    part = substituted(condition.part, {**binding, **shadowing})
    return type(condition)(condition.parameters, part)


def _expression(expression: Expression, binding: Mapping[str, str]) -> Expression:
    if isinstance(expression, FunctionTerm):
        return FunctionTerm(expression.name, _terms(expression.args, binding), expression.position)
    if isinstance(expression, Operation):
        operands = tuple(_expression(operand, binding) for operand in expression.operands)
        return Operation(expression.operator, operands)
    return expression


def _terms(terms: Arguments, binding: Mapping[str, str]) -> Arguments:
    return tuple(binding.get(term, term) for term in terms)
