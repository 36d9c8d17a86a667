"""What conditions and effects read and write, in terms of an action's parameters."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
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
    Or,
    Parameter,
)
from goalward.frontend.walking import function_terms
from goalward.temporal.compiling.compilation import Compilation
from goalward.temporal.compiling.rewriting import conjuncts
from goalward.temporal.compiling.symbols import written_by

Term = int | str | None  # a parameter's place, an object, or None for any object
Scope = Mapping[str, Term]


class Mode(IntEnum):
    """Two accesses commute if they have the same mode, unless that is EXCLUSIVE."""

    READ = 0
    ADD = 1
    DELETE = 2
    CHANGE = 3  # an increase or a decrease, or any write to one of the atoms of a pattern
    EXCLUSIVE = 4
    # These need no order. PDDL only forbids one to name at an instant what another changes then.
    NAMES = 5
    CHANGES = 6
    NAMES_AND_CHANGES = 7


class Guard(NamedTuple):
    """A static literal."""

    name: str
    terms: tuple[Term, ...]
    truth: bool


class Access(NamedTuple):
    name: str
    terms: tuple[Term, ...]
    mode: Mode
    guards: tuple[Guard, ...] = ()  # it happens only where all of these hold


class Accesses:
    """Finds them for the parts of one problem. What never changes is left out."""

    def __init__(self, compilation: Compilation) -> None:
        self._symbols, self._problem = compilation.symbols, compilation.temporal
        self._pools = compilation.pools
        self._timed = written_by(timed.effect for timed in self._problem.timed)

    def of_event(
        self, condition: Condition, effects: Iterable[Effect], scope: Scope
    ) -> list[Access]:
        """A conditional effect is taken to fire, unless static facts say that it cannot."""
        accesses = [a for part in conjuncts(condition) for a in self._tests(part, scope)]
        for effect in effects:
            inner = hiding(scope, effect.parameters)
            accesses += self.of_condition(effect.condition, inner)
            accesses += self.of_expressions([update.amount for update in effect.updates], inner)
            writes = [(atom.predicate, atom.args, Mode.ADD) for atom in effect.adds]
            writes += [(atom.predicate, atom.args, Mode.DELETE) for atom in effect.deletes]
            for kind, target, _, _ in effect.updates:
                mode = Mode.CHANGE if kind in ADDITIVE else Mode.EXCLUSIVE
                writes.append((target.name, target.args, mode))
            for name, args, mode in writes:
                quantified = [
                    parameter for parameter in effect.parameters if parameter.name in args
                ]
                for each in self._instances(quantified, inner):
                    guards = tuple(self._guards(effect.condition, True, each))
                    accesses.append(Access(name, _terms(args, each), mode, guards))
        return accesses

    def of_invariant(self, condition: Condition, scope: Scope) -> list[Access]:
        """What it depends on, which may be less than all that it names."""
        return [a for a in self._holdings(condition, scope, ()) if a.name not in self._pools]

    def of_condition(self, condition: Condition, scope: Scope) -> list[Access]:
        return list(self._reads(condition, scope, set()))

    def _tests(self, condition: Condition, scope: Scope) -> list[Access]:
        """What static facts or a pool make irrelevant to the condition is only named."""
        named, read = self.of_condition(condition, scope), self.of_invariant(condition, scope)
        is_less = any(access.guards for access in read) or not read
        if not is_less or any(access.name in self._timed for access in named):
            return named
        return read + [access._replace(mode=Mode.NAMES) for access in named]

    def _instances(self, parameters: list[Parameter], scope: Scope) -> Iterator[Scope]:
        members = self._problem.members
        ranges = [[o for name in types for o in members.get(name, ())] for _, types in parameters]
        for objects in product(*ranges):
            yield {**scope, **{p.name: o for p, o in zip(parameters, objects, strict=True)}}

    def _holdings(
        self, condition: Condition, scope: Scope, guards: tuple[Guard, ...]
    ) -> Iterator[Access]:
        if (
            isinstance(condition, Exists | Forall)
            and len(condition.parameters) == 1
            and not _is_quantified(scope)
        ):
            for each in self._instances(list(condition.parameters), scope):
                yield from self._holdings(condition.part, each, guards)
        elif isinstance(condition, And | Or):
            guards += tuple(self._guards(condition, isinstance(condition, And), scope))
            for part in condition.parts:
                yield from self._holdings(part, scope, guards)
        elif isinstance(condition, Not):
            yield from self._holdings(condition.part, scope, guards)
        else:
            yield from (a._replace(guards=guards) for a in self._reads(condition, scope, set()))

    def _guards(self, condition: Condition, truth: bool, scope: Scope) -> Iterator[Guard]:
        """The static literals that must hold for the condition to have this truth value."""
        if isinstance(condition, Atom):
            name, terms = condition.predicate, _terms(condition.args, scope)
            is_static = (
                name not in self._symbols.changing and name not in self._problem.domain.strata
            )
            if is_static and None not in terms:
                yield Guard(name, terms, truth)
        elif isinstance(condition, Not):
            yield from self._guards(condition.part, not truth, scope)
        elif isinstance(condition, And | Or) and isinstance(condition, And) == truth:
            for part in condition.parts:
                yield from self._guards(part, truth, scope)

    def _reads(self, condition: Condition, scope: Scope, seen: set[Access]) -> Iterator[Access]:
        """Also through the rules of derived predicates, each `seen` atom of which is read once."""
        if isinstance(condition, Atom):
            access = Access(condition.predicate, _terms(condition.args, scope), Mode.READ)
            if access.name in self._symbols.changing:
                yield access
            elif access not in seen:
                seen.add(access)
                for rule in self._problem.domain.axioms:
                    if rule.predicate == access.name:
                        head = zip(rule.parameters, access.terms, strict=True)
                        yield from self._reads(rule.condition, {p.name: t for p, t in head}, seen)
        elif isinstance(condition, Comparison):
            yield from self.of_expressions((condition.left, condition.right), scope)
        elif isinstance(condition, Exists | Forall):
            yield from self._reads(condition.part, hiding(scope, condition.parameters), seen)
        else:
            for part in (condition.part,) if isinstance(condition, Not) else condition.parts:
                yield from self._reads(part, scope, seen)

    def of_expressions(self, expressions: Iterable[Expression], scope: Scope) -> Iterator[Access]:
        terms: Iterable[FunctionTerm] = function_terms(*expressions)
        changing = self._symbols.changing
        return (
            Access(t.name, _terms(t.args, scope), Mode.READ) for t in terms if t.name in changing
        )


def scope_of(parameters: tuple[Parameter, ...]) -> Scope:
    return {parameter.name: place for place, parameter in enumerate(parameters)}


def _is_quantified(scope: Scope) -> bool:
    """Only an outermost quantifier is expanded, so a footprint is linear in the objects."""
    return not all(isinstance(term, int) for term in scope.values())


def hiding(scope: Scope, quantified: tuple[Parameter, ...]) -> Scope:
    return {**scope, **{parameter.name: None for parameter in quantified}}


def _terms(args: Arguments, scope: Scope) -> tuple[Term, ...]:
    return tuple(scope.get(arg, arg) for arg in args)
