"""What must hold before an action's start, for a condition to hold after it (Waldinger 1977)."""

from collections.abc import Iterable
from functools import reduce

from goalward.frontend.model import (
    ADDITIVE,
    Arguments,
    Atom,
    Comparison,
    Condition,
    DurativeAction,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Operation,
    Update,
)
from goalward.temporal.rewriting import (
    FALSE,
    TRUE,
    Leaf,
    condition_with_terms,
    differ,
    is_plain,
    with_leaves,
)
from goalward.temporal.symbols import Symbols, written_by

OPERATORS = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


class NoRegression(Exception):
    """The start changes the condition through a quantifier, a conditional effect or a rule."""


def updated(value: Expression, update: Update) -> Expression:
    if update.kind == "assign":
        return update.amount
    return Operation(OPERATORS[update.kind], (value, update.amount))


class Regression:
    """Terms that are written differently are taken to differ. `assumptions` lists where."""

    def __init__(self, action: DurativeAction, symbols: Symbols) -> None:
        plain = [effect for effect in action.start.effects if is_plain(effect)]
        self.adds = [atom for effect in plain for atom in effect.adds]
        self.deletes = [atom for effect in plain for atom in effect.deletes]
        self.updates = [update for effect in plain for update in effect.updates]
        self.uncertain = written_by(e for e in action.start.effects if not is_plain(e))
        self.assumptions: list[Condition] = []
        self._changed = written_by(action.start.effects)
        self._action, self._symbols = action, symbols
        self._types = dict(action.parameters)

    def condition(self, condition: Condition) -> Condition:
        self._check(condition)
        return with_leaves(condition, self._leaf)

    def term(self, term: FunctionTerm) -> Expression:
        if term.name in self.uncertain:
            raise NoRegression
        updates = [update for update in self.updates if update.target.name == term.name]
        self.assume_distinct(term.args, (update.target.args for update in updates))
        own = [update for update in updates if update.target.args == term.args]
        if len(own) > 1 and any(update.kind not in ADDITIVE for update in own):
            raise NoRegression
        before: Expression = term
        return reduce(updated, own, before)

    def assume_distinct(self, args: Arguments, others: Iterable[Arguments]) -> None:
        for other in others:
            if any(arg[0] == "?" and arg not in self._types for arg in args):
                raise NoRegression
            if other != args and all(map(self._may_be_one, args, other)):
                assumption = differ(args, other, self._action.position)
                if assumption not in self.assumptions:
                    self.assumptions.append(assumption)

    def _may_be_one(self, term: str, other: str) -> bool:
        return term == other or not self._objects(term).isdisjoint(self._objects(other))

    def _objects(self, term: str) -> set[str]:
        members = self._symbols.problem.members
        if term not in self._types:
            return {term}
        return {member for name in self._types[term] for member in members.get(name, ())}

    def _check(self, condition: Condition) -> None:
        if isinstance(condition, Exists | Forall):
            if self._changed & self._symbols.read_by(condition):
                raise NoRegression
        elif not isinstance(condition, Atom | Comparison):
            for part in (condition.part,) if isinstance(condition, Not) else condition.parts:
                self._check(part)

    def _leaf(self, leaf: Leaf, positive: bool) -> Condition:
        if isinstance(leaf, Comparison):
            return condition_with_terms(leaf, self.term)
        is_derived = leaf.predicate in self._symbols.problem.domain.strata
        if (self._changed if is_derived else self.uncertain) & self._symbols.read_by(leaf):
            raise NoRegression
        adds = [atom.args for atom in self.adds if atom.predicate == leaf.predicate]
        deletes = [atom.args for atom in self.deletes if atom.predicate == leaf.predicate]
        if leaf.args in adds:
            return TRUE
        self.assume_distinct(leaf.args, adds + deletes)
        return FALSE if leaf.args in deletes else leaf
