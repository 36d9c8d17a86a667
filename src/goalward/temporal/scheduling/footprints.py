"""What each event of a step reads and writes. Two events interfere if their footprints clash.

They come from the model as it was written. The ground task has dropped what its search does not
need, such as a lock that an action takes at its start and gives back at its end.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    EQUALS,
    Action,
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
from goalward.temporal.compiling.compilation import Compilation, Origin, Role
from goalward.temporal.compiling.rewriting import all_of, conjuncts
from goalward.temporal.compiling.symbols import end_effects, written_by

Term = int | str | None  # a parameter's place, an object, or None for any object
Scope = Mapping[str, Term]
Resource = tuple[str, tuple[str | None, ...]]  # an atom or a value, or all that fit a pattern
IN_TURN = "the changes under a running invariant"  # a resource that only keeps its users in order
NAMED = "named: "  # begins the resources of the modes that need no order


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


class Footprint(NamedTuple):
    """An instant action has only an end."""

    start: list[Access]
    held: list[Access]  # reads that last from the start to the end
    end: list[Access]


class Footprints:
    def __init__(self, compilation: Compilation) -> None:
        self._symbols, self._problem = compilation.symbols, compilation.temporal
        self._pools = compilation.pools
        self._timed = written_by(timed.effect for timed in self._problem.timed)
        self._static_rows = cache(lambda name: set(compilation.temporal.init.get(name, ())))
        self.numbers: dict[Resource, int] = {}
        self.lifted = {name: self._footprint(o) for name, o in compilation.origins.items()}
        # By name: which arguments are open in what is read as a pattern, or only named.
        self._patterns: defaultdict[str, set[tuple[Mode, tuple[bool, ...]]]] = defaultdict(set)
        for footprint in self.lifted.values():
            for name, terms, mode, _ in (access for event in footprint for access in event):
                if None in terms or mode is Mode.NAMES:
                    self._patterns[name].add((mode, tuple(term is None for term in terms)))
        # An invariant must hold after each change, so changes under it may not be reordered.
        self._uncommuting: set[str] = set()
        self._in_turn: set[str] = set()
        for origin in compilation.origins.values():
            for part in conjuncts(origin.watched):
                reads = set(self._reads(part, _scope_of(origin.source.parameters), set()))
                is_single = len(reads) == 1 and None not in next(iter(reads)).terms
                (self._uncommuting if is_single else self._in_turn).update(r.name for r in reads)

    def ground(self, accesses: Iterable[Access], arguments: Arguments) -> dict[int, Mode]:
        """By the resource's number."""
        modes: dict[int, Mode] = {}
        for resource, mode in self._resources(accesses, arguments):
            number = self.numbers.setdefault(resource, len(self.numbers))
            both = Mode.NAMES_AND_CHANGES if mode > Mode.EXCLUSIVE else Mode.EXCLUSIVE
            modes[number] = mode if modes.get(number, mode) is mode else both
        return modes

    def _resources(
        self, accesses: Iterable[Access], arguments: Arguments
    ) -> Iterator[tuple[Resource, Mode]]:
        for name, terms, mode, guards in accesses:
            if guards and not all(self._holds(guard, arguments) for guard in guards):
                continue
            objects = _objects(terms, arguments)
            if mode in (Mode.READ, Mode.NAMES):
                yield (name if mode is Mode.READ else NAMED + name, objects), mode
                continue
            if name not in self._pools:
                yield (name, objects), Mode.EXCLUSIVE if name in self._uncommuting else mode
            for reading, pattern in sorted(self._patterns.get(name, ())):
                masked = [None if is_any else o for is_any, o in zip(pattern, objects, strict=True)]
                if reading is Mode.READ:
                    yield (name, tuple(masked)), Mode.CHANGE
                else:
                    yield (NAMED + name, tuple(masked)), Mode.CHANGES
            if name in self._in_turn:
                yield (IN_TURN, ()), Mode.EXCLUSIVE

    def _holds(self, guard: Guard, arguments: Arguments) -> bool:
        objects = _objects(guard.terms, arguments)
        if guard.name == EQUALS:
            return (objects[0] == objects[1]) == guard.truth
        return (objects in self._static_rows(guard.name)) == guard.truth

    def _footprint(self, origin: Origin) -> Footprint:
        action = origin.source
        scope = _scope_of(action.parameters)
        if isinstance(action, Action):
            return Footprint([], [], self._event(action.precondition, action.effects, scope))
        start, end = (
            self._event(all_of(snap.condition, origin.watched, *snap.duration), effects, scope)
            for snap, effects in (
                (action.start, action.start.effects),
                (action.end, end_effects(action)),
            )
        )
        held = [a for a in self._holdings(origin.held, scope, ()) if a.name not in self._pools]
        for at_start, over_all, effect in action.spanning:
            inner = _hiding(scope, effect.parameters)
            start += self._reads(at_start, inner, set())
            # Others may change it while a split action runs. The validator sees if that matters.
            (held if origin.role is Role.WHOLE else end).extend(self._reads(over_all, inner, set()))
        start += self._term_reads(origin.span.least, scope)
        return Footprint(*(list(dict.fromkeys(event)) for event in (start, held, end)))

    def _event(self, condition: Condition, effects: Iterable[Effect], scope: Scope) -> list[Access]:
        """A conditional effect is taken to fire, unless static facts say that it cannot."""
        accesses = [a for part in conjuncts(condition) for a in self._tests(part, scope)]
        for effect in effects:
            inner = _hiding(scope, effect.parameters)
            accesses += self._reads(effect.condition, inner, set())
            accesses += self._term_reads([update.amount for update in effect.updates], inner)
            writes = [(atom.predicate, atom.args, Mode.ADD) for atom in effect.adds]
            writes += [(atom.predicate, atom.args, Mode.DELETE) for atom in effect.deletes]
            for kind, target, _, _ in effect.updates:
                mode = Mode.CHANGE if kind in ADDITIVE else Mode.EXCLUSIVE
                writes.append((target.name, target.args, mode))
            for name, args, mode in writes:
                for each in self._instances(
                    [p for p in effect.parameters if p.name in args], inner
                ):
                    guards = tuple(self._guards(effect.condition, True, each))
                    accesses.append(Access(name, _terms(args, each), mode, guards))
        return accesses

    def _tests(self, condition: Condition, scope: Scope) -> list[Access]:
        """What static facts or a pool make irrelevant to the condition is only named."""
        named = list(self._reads(condition, scope, set()))
        read = [a for a in self._holdings(condition, scope, ()) if a.name not in self._pools]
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
        """What an invariant depends on, which may be less than all that it names."""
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
            yield from self._term_reads((condition.left, condition.right), scope)
        elif isinstance(condition, Exists | Forall):
            yield from self._reads(condition.part, _hiding(scope, condition.parameters), seen)
        else:
            for part in (condition.part,) if isinstance(condition, Not) else condition.parts:
                yield from self._reads(part, scope, seen)

    def _term_reads(self, expressions: Iterable[Expression], scope: Scope) -> Iterator[Access]:
        terms: Iterable[FunctionTerm] = function_terms(*expressions)
        changing = self._symbols.changing
        return (
            Access(t.name, _terms(t.args, scope), Mode.READ) for t in terms if t.name in changing
        )


def _scope_of(parameters: tuple[Parameter, ...]) -> Scope:
    return {parameter.name: place for place, parameter in enumerate(parameters)}


def _is_quantified(scope: Scope) -> bool:
    """Only an outermost quantifier is expanded, so a footprint is linear in the objects."""
    return not all(isinstance(term, int) for term in scope.values())


def _hiding(scope: Scope, quantified: tuple[Parameter, ...]) -> Scope:
    return {**scope, **{parameter.name: None for parameter in quantified}}


def _objects(terms: tuple[Term, ...], arguments: Arguments) -> tuple[str | None, ...]:
    return tuple([arguments[term] if isinstance(term, int) else term for term in terms])


def _terms(args: Arguments, scope: Scope) -> tuple[Term, ...]:
    return tuple(scope.get(arg, arg) for arg in args)
