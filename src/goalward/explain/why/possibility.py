"""What a condition lacks for good, judged one literal at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple, assert_never

from goalward.explain.why.fixed_numbers import FixedNumbers
from goalward.frontend.made_up import MATCHES
from goalward.frontend.model import (
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    Domain,
    Exists,
    Forall,
    Not,
    Or,
    Parameter,
    Problem,
)
from goalward.frontend.printing import show_call, show_condition
from goalward.validation.queries import Database
from goalward.validation.relations import Rows, picker
from goalward.validation.simulation import ground

Binding = Mapping[str, str]
VariableTypes = Mapping[str, tuple[str, ...]]  # by variable


class OpenLiteral(NamedTuple):
    """An argument may still be a variable, if no value of it would do."""

    predicate: str
    args: Arguments
    positive: bool

    @property
    def atom(self) -> str:
        return show_call(self.predicate, self.args)

    def __str__(self) -> str:
        return self.atom if self.positive else f"(not {self.atom})"


# A string is a condition that is false whatever the facts, as (exists ...) over an empty type.
Lack = OpenLiteral | str


def is_forbidding(lack: Lack) -> bool:
    return not isinstance(lack, str) and lack.predicate.startswith(MATCHES)


class Possibility:
    """`spend` is called for each small piece of work, and may raise."""

    def __init__(
        self, problem: Problem, true: Rows, always_true: Rows, spend: Callable[[], None]
    ) -> None:
        self.problem = problem
        self.spend = spend
        database = Database(problem, true)
        self._true, self._of = database.relations, database.members
        self._always = Database(problem, always_true).relations
        self._sorted: dict[tuple[str, Arguments], list[Arguments]] = {}
        self.numbers = FixedNumbers(problem)
        self.reasons: dict[str, str] = {}  # for the lacks that are comparisons
        self._changing = changing_predicates(problem.domain)

    def is_static(self, lack: Lack) -> bool:
        return isinstance(lack, str) or lack.predicate not in self._changing

    def lacks(self, condition: Condition, binding: Binding, positive: bool = True) -> list[Lack]:
        """Empty if the condition may hold. Of alternatives, the one that lacks least speaks."""
        self.spend()
        if isinstance(condition, Atom):
            name, args = condition.predicate, ground(condition, binding)
            may_hold = (
                args in self._true[name].rows if positive else args not in self._always[name].rows
            )
            return [] if may_hold else [OpenLiteral(name, args, positive)]
        if isinstance(condition, Comparison):
            if (reason := self.numbers.why_never(condition, binding, positive)) is None:
                return []
            shown = show_condition(condition if positive else Not(condition), binding)
            self.reasons[shown] = reason
            return [shown]
        if isinstance(condition, Not):
            return self.lacks(condition.part, binding, not positive)
        if isinstance(condition, And | Or):
            parts = (self.lacks(part, binding, positive) for part in condition.parts)
        elif isinstance(condition, Exists | Forall):
            instances = self._instances(condition, binding, positive)
            parts = (self.lacks(condition.part, inner, positive) for inner in instances)
        else:
            assert_never(condition)
        if isinstance(condition, Or | Exists) != positive:
            return list(dict.fromkeys(lack for part in parts for lack in part))
        best: list[Lack] | None = None
        for part in parts:
            if not part:
                return []
            if best is None or self.distance(part) < self.distance(best):
                best = part
        return best or [show_condition(condition if positive else Not(condition), binding)]

    def _instances(
        self, condition: Exists | Forall, binding: Binding, positive: bool
    ) -> Iterator[Binding]:
        """Where all must hold, it skips those whose premise is never true."""
        types, part = dict(condition.parameters), condition.part
        premises = []
        if isinstance(condition, Exists) and not positive:
            premises = required_atoms(part)
        elif isinstance(condition, Forall) and positive and isinstance(part, Or):
            negated = (each.part for each in part.parts if isinstance(each, Not))
            premises = [atom for premise in negated for atom in required_atoms(premise)]
        if not premises:
            yield from self._completions(types, binding)
            return
        outer = {name: value for name, value in binding.items() if name not in types}
        premise = min(premises, key=lambda atom: len(self.rows(atom, outer)))
        for row in self.rows(premise, outer):
            if (inner := self.unify(ground(premise, outer), row, types, outer)) is not None:
                yield from self._completions({v: types[v] for v in types if v not in inner}, inner)

    def distance(self, lacks: list[Lack]) -> tuple[int, bool, int]:
        """Least for the likeliest route. Static facts rule out routes that were never meant.

        A forbidden step may well have been meant.
        """
        n_static = sum(self.is_static(lack) and not is_forbidding(lack) for lack in lacks)
        return n_static, not lacks, len(lacks)

    def unify(
        self, terms: Arguments, row: Arguments, types: VariableTypes, binding: Binding
    ) -> Binding | None:
        self.spend()
        extended = dict(binding)
        for term, value in zip(terms, row, strict=True):
            if term not in types:
                if term != value:
                    return None
            elif extended.setdefault(term, value) != value or value not in self._of(types[term]):
                return None
        return extended

    def unmatched(self, atoms: list[Atom], binding: Binding) -> list[Lack]:
        """The static atoms that are false whatever values their other variables take."""
        open_literals = [
            OpenLiteral(atom.predicate, ground(atom, binding), True)
            for atom in atoms
            if not self.rows(atom, binding)
        ]
        return [literal for literal in dict.fromkeys(open_literals) if self.is_static(literal)]

    def bindings(
        self, atoms: list[Atom], types: VariableTypes, binding: Binding
    ) -> Iterator[Binding]:
        """Values for all the variables; first, those under which many of the atoms may hold."""
        unbound = {name: kinds for name, kinds in types.items() if name not in binding}
        atoms = [atom for atom in atoms if not unbound.keys().isdisjoint(atom.args)]
        atoms.sort(key=lambda a: (a.predicate in self._changing, len(self.rows(a, binding))))
        for place, atom in enumerate(atoms):
            for row in self.rows(atom, binding):
                if (extended := self.unify(atom.args, row, types, binding)) is not None:
                    yield from self.bindings(atoms[place + 1 :], types, extended)
        yield from self._completions(unbound, binding)

    def _completions(self, types: VariableTypes, binding: Binding) -> Iterator[Binding]:
        for values in product(*map(self._of, types.values())):
            yield {**binding, **dict(zip(types, values, strict=True))}

    def rows(self, atom: Atom, binding: Binding) -> list[Arguments]:
        """Those that may be true and agree with the atom's known arguments, in a fixed order."""
        self.spend()
        args = ground(atom, binding)
        if (atom.predicate, args) not in self._sorted:
            known = tuple(place for place, term in enumerate(args) if term[0] != "?")
            index = self._true[atom.predicate].index(known)
            self._sorted[atom.predicate, args] = sorted(index.get(picker(known)(args), ()))
        return self._sorted[atom.predicate, args]


def changing_predicates(domain: Domain) -> set[str]:
    effects = [effect for action in domain.actions for effect in action.effects]
    return {atom.predicate for e in effects for atom in e.adds + e.deletes} | set(domain.strata)


def names_of(parameters: Iterable[Parameter]) -> Arguments:
    return tuple(name for name, _ in parameters)


def conjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, And):
        return [each for part in condition.parts for each in conjuncts(part)]
    return [condition]


def required_atoms(condition: Condition) -> list[Atom]:
    return [part for part in conjuncts(condition) if isinstance(part, Atom)]
