"""The parts of a model, one at a time."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from goalward.frontend.model import (
    Action,
    And,
    Atom,
    Comparison,
    Condition,
    Domain,
    DurativeAction,
    Effect,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Problem,
    Update,
)


def leaves(condition: Condition, positive: bool = True) -> Iterator[tuple[Atom | Comparison, bool]]:
    """Each atom and comparison, and whether it is under an even number of negations."""
    if isinstance(condition, Atom | Comparison):
        yield condition, positive
    elif isinstance(condition, And | Or):
        for part in condition.parts:
            yield from leaves(part, positive)
    elif isinstance(condition, Not):
        yield from leaves(condition.part, not positive)
    elif isinstance(condition, Exists | Forall):
        yield from leaves(condition.part, positive)
    else:
        assert_never(condition)


def comparisons(condition: Condition) -> Iterator[Comparison]:
    return (leaf for leaf, _ in leaves(condition) if isinstance(leaf, Comparison))


def function_terms(*expressions: Expression) -> Iterator[FunctionTerm]:
    for expression in expressions:
        if isinstance(expression, FunctionTerm):
            yield expression
        elif isinstance(expression, Operation):
            yield from function_terms(*expression.operands)


def compared_terms(condition: Condition) -> Iterator[FunctionTerm]:
    for comparison in comparisons(condition):
        yield from function_terms(comparison.left, comparison.right)


def merged(action: DurativeAction) -> Action:
    """Its conditions and effects without their times: what it mentions, not what it does."""
    start, end = action.start, action.end
    parts = (*start.duration, start.condition, action.invariant, *end.duration, end.condition)
    spanning = [
        effect._replace(condition=And((at_start, over_all, effect.condition)))
        for at_start, over_all, effect in action.spanning
    ]
    effects = (*start.effects, *end.effects, *spanning)
    return Action(action.name, action.parameters, And(parts), effects, action.position)


def all_actions(domain: Domain) -> tuple[Action, ...]:
    """The instant actions, and then the durative ones, `merged`."""
    return (*domain.actions, *map(merged, domain.durative_actions))


def timed_effects(problem: Problem) -> tuple[Effect, ...]:
    return tuple(timed.effect for timed in problem.timed)


def updates_of(actions: Iterable[Action]) -> list[Update]:
    return [update for action in actions for effect in action.effects for update in effect.updates]


def functions_read(domain: Domain, goal: Condition) -> set[str]:
    """The functions in any condition or duration, or in the amount of any update."""
    actions = all_actions(domain)
    conditions = [goal, *(axiom.condition for axiom in domain.axioms)]
    for action in actions:
        conditions += [action.precondition, *(effect.condition for effect in action.effects)]
    amounts = [update.amount for update in updates_of(actions)]
    terms = [*compared_terms(And(tuple(conditions))), *function_terms(*amounts)]
    return {term.name for term in terms}
