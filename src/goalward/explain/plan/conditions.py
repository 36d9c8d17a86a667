"""Ground conditions, which give the reasons why they hold in the plan's current state."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from goalward.explain.plan.history import START, Bound, Fact, Reason, Spell, Variable, exactly
from goalward.frontend.model import Number
from goalward.validation.arithmetic import UNDEFINED, Evaluator

Reasons = list["Reason | DerivedLiteral"]
Weights = dict[Variable, Number]


class Ground(Protocol):
    def reasons(self) -> Reasons | None:
        """Enough to make it hold, whatever else does. None if it does not hold."""


class Clock:
    """The number of the event that is next."""

    now = 0


class Literal(NamedTuple):
    fact: Fact
    holds: bool

    def reasons(self) -> Reasons | None:
        spell = self.fact.spells[-1]
        return [spell] if spell.holds == self.holds else None


class AllOf(NamedTuple):
    parts: list[Ground]

    def reasons(self) -> Reasons | None:
        found: Reasons = []
        for part in self.parts:
            if (reasons := part.reasons()) is None:
                return None
            found += reasons
        return found


class AnyOf(NamedTuple):
    parts: list[Ground]

    def reasons(self) -> Reasons | None:
        """Those that have held for longest, as they make the event wait for least."""
        choices = [reasons for part in self.parts if (reasons := part.reasons()) is not None]
        return min(choices, key=lambda each: max(map(_since, each), default=START), default=None)


TRUE, FALSE = AllOf([]), AnyOf([])


def junction(parts: Iterable[Ground], needs_all: bool) -> Ground:
    neutral, decisive = (TRUE, FALSE) if needs_all else (FALSE, TRUE)
    kept = []
    for part in parts:
        if part is decisive:
            return decisive
        if part is not neutral:
            kept.append(part)
    if len(kept) < 2:
        return kept[0] if kept else neutral
    return AllOf(kept) if needs_all else AnyOf(kept)


def _since(reason: "Reason | DerivedLiteral") -> float:
    if isinstance(reason, Spell):
        return reason.maker
    if isinstance(reason, Bound):
        return max(max(variable.writers[-1:], default=START) for variable, _ in reason.terms)
    return float("inf")  # not known yet, and it stands for many


class Quantity(NamedTuple):
    """A ground expression."""

    evaluate: Evaluator
    weights: Weights  # of all the variables in it
    is_linear: bool  # or else the weights mean nothing

    def exactly(self, is_needed: bool = True) -> list[Reason]:
        is_needed |= not self.is_linear  # as another value might divide by zero
        return [reason for variable in self.weights for reason in exactly(variable, is_needed)]

    def defined(self) -> list[Reason]:
        """The reasons why its variables have values."""
        return [spell for variable in self.weights for spell in variable.first_assignment()]

    def at_least(self, way: int, slack: Number, is_strict: bool = False) -> list[Reason]:
        """The reasons why `way` times it is lower by no more than `slack`."""
        if not self.is_linear:
            return self.exactly()
        reasons = self.defined()
        terms = tuple([(each, way * weight) for each, weight in self.weights.items() if weight])
        return [*reasons, Bound(terms, slack, is_strict)] if terms else reasons


class Test(NamedTuple):
    """A comparison, as the difference of its sides."""

    holds: Callable[[], bool]
    difference: Quantity
    operator: str  # what the difference must be to 0; "/=" for the negation of "="

    def reasons(self) -> Reasons | None:
        if not self.holds():
            return None
        difference, operator = self.difference, self.operator
        try:
            value = difference.evaluate()
        except UNDEFINED:  # which is why a derived fact is false
            return [*difference.exactly()]
        if operator == "=":
            return [*difference.at_least(1, 0), *difference.at_least(-1, 0)]
        way = 1 if ">" in operator or (operator == "/=" and value > 0) else -1
        is_strict = operator not in ("<=", ">=")
        return [*difference.at_least(way, max(way * value, 0), is_strict)]


class Derived:
    """A derived atom. `rules` grounds the condition that it is true, or that it is not."""

    def __init__(self, stratum: int, rules: Callable[[bool], Ground], clock: Clock) -> None:
        self.stratum, self._rules, self._clock = stratum, rules, clock
        self._settled_at = START
        self._proof: Reasons | None = None

    @cached_property
    def _when_true(self) -> Ground:
        return self._rules(True)

    @cached_property
    def _when_false(self) -> Ground:
        return self._rules(False)

    @cached_property
    def _peers(self) -> list["Derived"]:
        """The atoms of its own stratum from which it may follow."""
        return [atom for atom in _derived_in(self._when_true) if atom.stratum == self.stratum]

    def holds(self) -> bool:
        if self._settled_at != self._clock.now:
            self._settle()
        return self._proof is not None

    def because(self) -> Reasons:
        """A proof never runs in a circle. The reasons for being false may: nothing founds them."""
        reasons = self._proof if self.holds() else self._when_false.reasons()
        assert reasons is not None
        return reasons

    def _settle(self) -> None:
        """Find the least fixpoint of this atom and of all the peers that it rests on."""
        now = self._settled_at = self._clock.now
        pending = [self]
        users = defaultdict(list)
        for atom in pending:
            atom._proof = None
            for peer in atom._peers:
                users[peer].append(atom)
                if peer._settled_at != now:
                    peer._settled_at = now
                    pending.append(peer)
        while pending:
            atom = pending.pop()
            if atom._proof is None:
                atom._proof = atom._when_true.reasons()
                pending += users[atom] if atom._proof is not None else ()


class DerivedLiteral(NamedTuple):
    atom: Derived
    holds: bool

    def reasons(self) -> Reasons | None:
        return [self] if self.atom.holds() == self.holds else None


def _derived_in(condition: Ground) -> Iterator[Derived]:
    if isinstance(condition, DerivedLiteral):
        yield condition.atom
    elif isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            yield from _derived_in(part)


def basic(reasons: Reasons) -> list[Reason]:
    """With each derived literal replaced by the facts and values behind it."""
    found, seen = [], set()
    for reason in reasons:  # which grows
        if not isinstance(reason, DerivedLiteral):
            found.append(reason)
        elif reason.atom not in seen:
            seen.add(reason.atom)
            reasons += reason.atom.because()
    return found
