"""Numbers that actions only borrow from, such as free crews, or only use up, such as a budget.

Ordering all their users would let only one run at a time. The scheduler shares out the first kind.
The second lasts in any order if it does in one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    Comparison,
    Condition,
    DurativeAction,
    Expression,
    Operation,
    Update,
)
from goalward.frontend.printing import show_expression
from goalward.frontend.walking import function_terms
from goalward.temporal.compiling.rewriting import all_of, conjuncts, is_plain
from goalward.temporal.compiling.symbols import Symbols


class Loan(NamedTuple):
    """An action's start changes a value, and its end changes it back."""

    update: Update  # of the start
    before: list[Comparison]  # what the action asks of the value at its start
    during: list[Comparison]  # and while it runs


def loans_of(action: DurativeAction, symbols: Symbols) -> list[Loan]:
    starts, ends = (
        [update for effect in effects if is_plain(effect) for update in effect.updates]
        for effects in (action.start.effects, action.end.effects)
    )
    loans = [
        Loan(
            update,
            *(_limits_on(update, c, symbols) for c in (action.start.condition, action.invariant)),
        )
        for update in starts
        if _is_fixed(update, symbols) and any(_undoes(end, update) for end in ends)
    ]
    return [loan for loan in loans if loan.before or loan.during]


def pools(symbols: Symbols) -> set[str]:
    """Both kinds. Their users' limits are all that reads them, but for the goal."""
    actions = symbols.problem.domain.durative_actions
    loans = [loan for action in actions for loan in loans_of(action, symbols)]
    expenses = [expense for action in actions for expense in _expenses_of(action, symbols)]
    return _served_by(loans, 2, symbols) | _served_by(expenses, 1, symbols)


def _served_by(uses: list[Loan], n_updates_each: int, symbols: Symbols) -> set[str]:
    """The functions that have only these uses, all of which go the same way."""
    limits = {id(limit) for use in uses for limit in (*use.before, *use.during)}
    updates = [update for effect in symbols.effects for update in effect.updates]
    conditions = [each for each in symbols.conditions if each is not symbols.problem.goal]
    read = symbols.read_by(*(p for p in conjuncts(all_of(*conditions)) if id(p) not in limits))
    read.update(term.name for term in function_terms(*(update.amount for update in updates)))
    names = set()
    for name in {use.update.target.name for use in uses} - read:
        kinds = [use.update.kind for use in uses if use.update.target.name == name]
        n_updates = sum(update.target.name == name for update in updates)
        if len(set(kinds)) == 1 and n_updates == n_updates_each * len(kinds):
            names.add(name)
    return names


def _expenses_of(action: DurativeAction, symbols: Symbols) -> Iterator[Loan]:
    """Updates that are never undone, and for which the action first asks just what they take."""
    for effect in filter(is_plain, (*action.start.effects, *action.end.effects)):
        for update in effect.updates:
            limits = _limits_on(update, action.start.condition, symbols)
            if (
                _is_fixed(update, symbols)
                and limits
                and all(_is_just(limit, update) for limit in limits)
            ):
                yield Loan(update, limits, [])


def _is_just(limit: Comparison, update: Update) -> bool:
    """As (>= money price) is for paying the price, or (< count most) for an increase by 1."""
    low, high = (limit.left, limit.right) if limit.operator[0] == "<" else (limit.right, limit.left)
    is_strict = len(limit.operator) == 1
    if update.kind == "decrease" and _is_same(high, update.target):
        return (low, update.amount) == (0, 1) if is_strict else _is_same(low, update.amount)
    if update.kind == "increase" and is_strict:
        return _is_same(low, update.target) and update.amount == 1
    return update.kind == "increase" and _is_same(low, Operation("+", update[1:3]))


def _is_fixed(update: Update, symbols: Symbols) -> bool:
    reads_duration = any(term.name == DURATION for term in function_terms(update.amount))
    return symbols.is_static(update.amount) and not reads_duration


def _undoes(later: Update, earlier: Update) -> bool:
    is_opposite = {later.kind, earlier.kind} == set(ADDITIVE)
    return is_opposite and all(
        _is_same(*pair) for pair in zip(later[1:3], earlier[1:3], strict=True)
    )


def _is_same(expression: Expression, other: Expression) -> bool:
    return show_expression(expression, {}) == show_expression(other, {})


def _limits_on(update: Update, condition: Condition, symbols: Symbols) -> list[Comparison]:
    """The inequalities in which the update's target is all that changes."""
    limits = []
    for part in conjuncts(condition):
        if isinstance(part, Comparison) and part.operator != "=":
            terms = function_terms(part.left, part.right)
            changing = [t for t in terms if t.name in symbols.changing or t.name == DURATION]
            if len(changing) == 1 and _is_same(changing[0], update.target):
                limits.append(part)
    return limits
