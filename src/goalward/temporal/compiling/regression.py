"""What must hold before an action's start, for a condition to hold after it (Waldinger 1977)."""

from collections.abc import Iterable
from functools import reduce

from goalward.frontend.model import (
    ADDITIVE,
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    DurativeAction,
    Effect,
    Exists,
    Expression,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Update,
)
from goalward.temporal.compiling.rewriting import (
    FALSE,
    TRUE,
    Leaf,
    all_of,
    condition_with_terms,
    equal,
    is_plain,
    renamed,
    with_leaves,
)
from goalward.temporal.compiling.symbols import Symbols, written_by

OPERATORS = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


class NoRegression(Exception):
    """The start changes a derived fact that is needed, or a value in a way that is not plain."""


def updated(value: Expression, update: Update) -> Expression:
    if update.kind == "assign":
        return update.amount
    return Operation(OPERATORS[update.kind], (value, update.amount))


def makes(atom: Atom, truth: bool, effects: Iterable[Effect]) -> Or:
    """The condition under which one of the effects adds the atom or, if not `truth`, deletes it."""
    ways: list[Condition] = []
    for effect in effects:
        names = {name: f"{name} of an effect" for name, _ in effect.parameters}
        parameters = tuple(each._replace(name=names[each.name]) for each in effect.parameters)
        for other in effect.adds if truth else effect.deletes:
            if other.predicate == atom.predicate:
                args = tuple(names.get(arg, arg) for arg in other.args)
                way = all_of(
                    equal(atom.args, args, atom.position), renamed(effect.condition, names)
                )
                ways.append(Exists(parameters, way) if parameters else way)
    return Or(tuple(ways))


class Regression:
    """Where it keeps a condition a conjunction, two parameters are assumed to differ."""

    def __init__(self, action: DurativeAction, symbols: Symbols) -> None:
        self.effects = action.start.effects
        self.updates = [u for effect in self.effects if is_plain(effect) for u in effect.updates]
        self.uncertain = written_by(effect for effect in self.effects if not is_plain(effect))
        self.assumptions: list[Condition] = []
        self._action, self._symbols = action, symbols
        self._types = dict(action.parameters)

    def condition(self, condition: Condition) -> Condition:
        if self._hides_a_parameter(condition):
            raise NoRegression
        return with_leaves(condition, self._leaf)

    def term(self, term: FunctionTerm) -> Expression:
        updates = [update for update in self.updates if update.target.name == term.name]
        own = [update for update in updates if update.target.args == term.args]
        if term.name in self.uncertain or (updates and not self._is_bound(term.args)):
            raise NoRegression
        if len(own) > 1 and any(update.kind not in ADDITIVE for update in own):
            raise NoRegression
        self.assume_distinct(term.args, (update.target.args for update in updates))
        before: Expression = term
        return reduce(updated, own, before)

    def assume_distinct(self, args: Arguments, others: Iterable[Arguments]) -> None:
        for other in others:
            if other != args and all(map(self._may_be_one, args, other)):
                assumption = Not(equal(args, other, self._action.position))
                if assumption not in self.assumptions:
                    self.assumptions.append(assumption)

    def _leaf(self, leaf: Leaf, positive: bool) -> Condition:
        if isinstance(leaf, Comparison):
            return condition_with_terms(leaf, self.term)
        if not written_by(self.effects) & self._symbols.read_by(leaf):
            return leaf
        if leaf.predicate in self._symbols.problem.domain.strata:
            raise NoRegression
        if leaf.predicate in self.uncertain or not self._is_bound(leaf.args):
            stays = And((leaf, Not(makes(leaf, False, self.effects))))
            return Or((*makes(leaf, True, self.effects).parts, stays))
        adds = [a.args for e in self.effects for a in e.adds if a.predicate == leaf.predicate]
        deletes = [a.args for e in self.effects for a in e.deletes if a.predicate == leaf.predicate]
        if leaf.args in adds:
            return TRUE
        self.assume_distinct(leaf.args, adds + deletes)
        return FALSE if leaf.args in deletes else leaf

    def _is_bound(self, args: Arguments) -> bool:
        return all(arg[0] != "?" or arg in self._types for arg in args)

    def _may_be_one(self, term: str, other: str) -> bool:
        return term == other or not self._objects(term).isdisjoint(self._objects(other))

    def _objects(self, term: str) -> set[str]:
        members = self._symbols.problem.members
        if term not in self._types:
            return {term}
        return {member for name in self._types[term] for member in members.get(name, ())}

    def _hides_a_parameter(self, condition: Condition) -> bool:
        if isinstance(condition, Atom | Comparison):
            return False
        if isinstance(condition, And | Or):
            return any(map(self._hides_a_parameter, condition.parts))
        names = [] if isinstance(condition, Not) else [name for name, _ in condition.parameters]
        return any(name in self._types for name in names) or self._hides_a_parameter(condition.part)
