"""Copies of conditions, expressions and effects, with their leaves replaced."""

from collections.abc import Callable, Iterator, Mapping

from goalward.frontend.model import (
    EQUALS,
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    Effect,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Position,
)

TRUE, FALSE = And(()), Or(())

Leaf = Atom | Comparison
Valuation = Callable[[FunctionTerm], Expression]


def all_of(*conditions: Condition) -> And:
    return And(tuple(part for condition in conditions for part in conjuncts(condition)))


def conjuncts(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, And):
        for part in condition.parts:
            yield from conjuncts(part)
    else:
        yield condition


def equal(args: Arguments, others: Arguments, position: Position) -> Condition:
    pairs = zip(args, others, strict=True)
    return And(tuple(Atom(EQUALS, pair, position) for pair in pairs if pair[0] != pair[1]))


def plain_effect(*, adds: tuple[Atom, ...] = (), deletes: tuple[Atom, ...] = ()) -> Effect:
    return Effect((), TRUE, adds, deletes)


def is_plain(effect: Effect) -> bool:
    return not effect.parameters and effect.condition == TRUE


def with_leaves(
    condition: Condition, replace: Callable[[Leaf, bool], Condition], positive: bool = True
) -> Condition:
    """`replace` also hears whether the leaf is under an even number of negations."""
    if isinstance(condition, And | Or):
        return type(condition)(tuple(with_leaves(p, replace, positive) for p in condition.parts))
    if isinstance(condition, Not):
        return Not(with_leaves(condition.part, replace, not positive))
    if isinstance(condition, Exists | Forall):
        return type(condition)(condition.parameters, with_leaves(condition.part, replace, positive))
    return replace(condition, positive)


def with_terms(expression: Expression, value_of: Valuation) -> Expression:
    if isinstance(expression, Operation):
        operands = tuple(with_terms(operand, value_of) for operand in expression.operands)
        return Operation(expression.operator, operands)
    return value_of(expression) if isinstance(expression, FunctionTerm) else expression


def condition_with_terms(condition: Condition, value_of: Valuation) -> Condition:
    def replace(leaf: Leaf, positive: bool) -> Leaf:
        if isinstance(leaf, Atom):
            return leaf
        left, right = with_terms(leaf.left, value_of), with_terms(leaf.right, value_of)
        return Comparison(leaf.operator, left, right, leaf.position)

    return with_leaves(condition, replace)


def effect_with_terms(effect: Effect, value_of: Valuation) -> Effect:
    """The targets of its updates stay."""
    return effect._replace(
        condition=condition_with_terms(effect.condition, value_of),
        updates=tuple(u._replace(amount=with_terms(u.amount, value_of)) for u in effect.updates),
    )


def renamed(condition: Condition, names: Mapping[str, str]) -> Condition:
    """With other names for some of its free variables."""
    if isinstance(condition, Exists | Forall):
        free = {old: new for old, new in names.items() if old not in dict(condition.parameters)}
        return type(condition)(condition.parameters, renamed(condition.part, free))
    if isinstance(condition, And | Or):
        return type(condition)(tuple(renamed(part, names) for part in condition.parts))
    if isinstance(condition, Not):
        return Not(renamed(condition.part, names))
    if isinstance(condition, Comparison):
        return condition_with_terms(condition, renaming(names))
    args = tuple(names.get(arg, arg) for arg in condition.args)
    return Atom(condition.predicate, args, condition.position)


def renaming(names: Mapping[str, str]) -> Valuation:
    return lambda t: FunctionTerm(t.name, tuple(names.get(a, a) for a in t.args), t.position)


def setting(name: str, value: Expression) -> Valuation:
    """Gives one function this value, and leaves the others."""
    return lambda term: value if term.name == name else term
