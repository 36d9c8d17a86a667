"""Numbers that actions only borrow from, such as free crews or machines in use.

Ordering all their users would let only one run at a time. The scheduler shares them out instead.
"""

from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    Comparison,
    DurativeAction,
    Expression,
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
    loans = []
    for update in starts:
        if (
            symbols.is_static(update.amount)
            and not _reads_duration(update)
            and any(_undoes(end, update) for end in ends)
        ):
            before, during = (
                [
                    part
                    for part in conjuncts(condition)
                    if isinstance(part, Comparison) and _limits(part, update, symbols)
                ]
                for condition in (action.start.condition, action.invariant)
            )
            loans.append(Loan(update, before, during))
    return [loan for loan in loans if loan.before or loan.during]


def pools(symbols: Symbols) -> set[str]:
    """The functions that loans alone change and, but for the goal, read. All go the same way."""
    loans = [
        loan
        for action in symbols.problem.domain.durative_actions
        for loan in loans_of(action, symbols)
    ]
    limits = {id(limit) for loan in loans for limit in (*loan.before, *loan.during)}
    updates = [update for effect in symbols.effects for update in effect.updates]
    conditions = [each for each in symbols.conditions if each is not symbols.problem.goal]
    read = symbols.read_by(*(p for p in conjuncts(all_of(*conditions)) if id(p) not in limits))
    read.update(term.name for term in function_terms(*(update.amount for update in updates)))
    names = set()
    for name in {loan.update.target.name for loan in loans} - read:
        kinds = [loan.update.kind for loan in loans if loan.update.target.name == name]
        n_updates = sum(update.target.name == name for update in updates)
        if len(set(kinds)) == 1 and n_updates == 2 * len(kinds):
            names.add(name)
    return names


def _reads_duration(update: Update) -> bool:
    return any(term.name == DURATION for term in function_terms(update.amount))


def _undoes(later: Update, earlier: Update) -> bool:
    is_opposite = {later.kind, earlier.kind} == set(ADDITIVE)
    return is_opposite and all(
        _is_same(*pair) for pair in zip(later[1:3], earlier[1:3], strict=True)
    )


def _is_same(expression: Expression, other: Expression) -> bool:
    return show_expression(expression, {}) == show_expression(other, {})


def _limits(condition: Comparison, update: Update, symbols: Symbols) -> bool:
    """Whether it is an inequality in which the update's target is all that changes."""
    if condition.operator == "=":
        return False
    terms = function_terms(condition.left, condition.right)
    changing = [term for term in terms if term.name in symbols.changing or term.name == DURATION]
    return len(changing) == 1 and _is_same(changing[0], update.target)
