"""The atoms and values that an event uses, and which uses interfere at one instant.

As in PDDL 2.1, a condition uses all that it mentions, even in a branch that does not decide it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from goalward.frontend.model import (
    And,
    Arguments,
    Atom,
    Comparison,
    Condition,
    Effect,
    Expression,
    Not,
    Or,
    Parameter,
)
from goalward.frontend.walking import function_terms
from goalward.validation.formulas import Frame
from goalward.validation.queries import Database
from goalward.validation.relations import picker
from goalward.validation.simulation import GroundAtom

# The first three are done to atoms. A value is "updated" by increase and decrease, else "set".
Verb = Literal["tests", "adds", "deletes", "reads", "updates", "sets"]
Use = tuple[Verb, GroundAtom]

RIVALS: dict[Verb, tuple[Verb, ...]] = {
    "tests": ("adds", "deletes"),
    "adds": ("tests", "deletes"),
    "deletes": ("tests", "adds"),
    "reads": ("updates", "sets"),
    "updates": ("reads", "sets"),
    "sets": ("reads", "updates", "sets"),
}


class Clash(NamedTuple):
    """Two footprints, by their indexes, and what each does to one atom or value."""

    one: int
    other: int
    subject: GroundAtom
    verb: Verb
    other_verb: Verb

    def seen_by_other(self) -> "Clash":
        return Clash(self.other, self.one, self.subject, self.other_verb, self.verb)


def clashes(footprints: Sequence[Iterable[Use]]) -> list[Clash]:
    """Those of the first footprint that clashes with earlier ones."""
    users: dict[Use, int] = {}
    for index, uses in enumerate(footprints):
        found = [
            Clash(index, users[rival, subject], subject, verb, rival)
            for verb, subject in uses
            for rival in RIVALS[verb]
            if (rival, subject) in users
        ]
        if found:
            return found
        users.update(dict.fromkeys(uses, index))
    return []


class Fluents:
    """What can change in a task. Nothing else is worth listing in a footprint."""

    def __init__(self, database: Database, effects: Iterable[Effect]) -> None:
        self.database = database
        domain = database.problem.domain
        self.derived = domain.strata
        self.names = set(self.derived)
        for effect in effects:
            self.names.update(atom.predicate for atom in (*effect.adds, *effect.deletes))
            self.names.update(update.target.name for update in effect.updates)
        self._rules = defaultdict(list)
        for axiom in domain.axioms:
            members = [database.members(types) for _, types in axiom.parameters]
            body = Reads(self, axiom.parameters, axiom.condition)
            self._rules[axiom.predicate].append((members, body))

    def underlying(self, uses: list[Use]) -> list[Use]:
        """With the derived atoms replaced by all that their rules mention."""
        basic, seen = [], set()
        while uses:
            verb, (name, args) = use = uses.pop()
            if verb != "tests" or name not in self.derived:
                basic.append(use)
            elif use not in seen:
                seen.add(use)
                for members, body in self._rules[name]:
                    if all(map(dict.__contains__, members, args)):
                        uses += body.mentioned(args)
        return basic


class Reads:
    """What a condition and some expressions use, given the values of their parameters."""

    def __init__(
        self,
        fluents: Fluents,
        parameters: Iterable[Parameter],
        condition: Condition,
        expressions: Iterable[Expression] = (),
    ) -> None:
        self._fluents, self._frame = fluents, Frame()
        scope = self._frame.declare(parameters)
        members, types = fluents.database.members, self._frame.types
        self._patterns = []
        for verb, name, slots in (*self._walk(condition, scope), *self._terms(expressions, scope)):
            if name in fluents.names:
                quantified = [slot for slot in set(slots) if slot >= len(scope) and slot in types]
                ranges = [members(types[slot]) for slot in quantified]
                self._patterns.append((verb, name, picker(slots), quantified, ranges))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def __call__(self, args: Arguments) -> list[Use]:
        uses = self.mentioned(args)
        return self._fluents.underlying(uses) if self._fluents.derived else uses

    def mentioned(self, args: Arguments) -> list[Use]:
        values = self._frame.values
        values[: len(args)] = args
        uses: list[Use] = []
        for verb, name, pick, quantified, ranges in self._patterns:
            if not quantified:
                uses.append((verb, (name, pick(values))))
                continue
            for objects in product(*ranges):
                for slot, value in zip(quantified, objects, strict=True):
                    values[slot] = value
                uses.append((verb, (name, pick(values))))
        return uses

    def _walk(
        self, condition: Condition, scope: Mapping[str, int]
    ) -> Iterator[tuple[Verb, str, tuple[int, ...]]]:
        if isinstance(condition, Atom):
            yield "tests", condition.predicate, self._frame.slots(condition, scope)
        elif isinstance(condition, Comparison):
            yield from self._terms((condition.left, condition.right), scope)
        elif isinstance(condition, Not):
            yield from self._walk(condition.part, scope)
        elif isinstance(condition, And | Or):
            for part in condition.parts:
                yield from self._walk(part, scope)
        elif all(self._fluents.database.members(types) for _, types in condition.parameters):
            own = self._frame.declare(condition.parameters)
            yield from self._walk(condition.part, {**scope, **own})

    def _terms(
        self, expressions: Iterable[Expression], scope: Mapping[str, int]
    ) -> Iterator[tuple[Verb, str, tuple[int, ...]]]:
        for term in function_terms(*expressions):
            yield "reads", term.name, self._frame.slots(term, scope)
