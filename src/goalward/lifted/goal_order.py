"""Reasonable orders between goals (Koehler and Hoffmann 2000), read off the schemas.

A goal should wait for another if each way to achieve it deletes an atom that each way to the other
needs. Both are worked out once for each predicate, in terms of its own arguments.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from goalward.lifted.rules import Literal, Rule
from goalward.lifted.task import LiftedTask

# A predicate and its terms. A term is the place of an argument of another atom, or ~n for object n.
Related = tuple[int, tuple[int, ...]]

DEPTH = 2  # of the achievers' achievers whose needs count
# An atom that so many goals both need and use up is a resource, and says nothing about their order.
CROWD = 8
CANDIDATES = 32  # goals among which the nearest is looked for; found by trial


def later_goals(task: LiftedTask, poll: Callable[[], object]) -> list[set[int]]:
    """For each goal, the places of those that should wait for it."""

    def common(predicate: int, of_rule: Callable[[Rule], Iterable[Related]]) -> set[Related]:
        sets = [
            set(_in_terms_of(effect, of_rule(task.rules[rule])))
            for rule, effect in task.achievers(predicate, True)
        ]
        return set.intersection(*sets) if sets else set()

    @cache
    def deleted(predicate: int) -> set[Related]:
        return common(predicate, lambda rule: _atoms(rule.effects, positive=False))

    @cache
    def needed(predicate: int, depth: int = DEPTH) -> set[Related]:
        def needs(rule: Rule) -> Iterable[Related]:
            for name, terms in _atoms(rule.conditions, positive=True):
                yield name, terms
                if depth > 1:
                    yield from _applied(needed(name, depth - 1), terms)

        return common(predicate, needs)

    deleters: dict[Related, list[int]] = defaultdict(list)
    needers: dict[Related, list[int]] = defaultdict(list)
    for place, goal in enumerate(task.goals):
        poll()
        if goal.positive:
            terms = tuple(goal.terms)
            for atom in _applied(deleted(goal.predicate), terms):
                deleters[atom].append(place)
            for atom in _applied(needed(goal.predicate), terms):
                needers[atom].append(place)
    later: list[set[int]] = [set() for _ in task.goals]
    for atom, earlier in needers.items():
        if min(len(earlier), len(deleters[atom])) < CROWD:
            for place in earlier:
                later[place].update(deleters[atom])
    return [
        {other for other in others if place not in later[other]}
        for place, others in enumerate(later)
    ]


def _atoms(literals: Iterable[Literal], positive: bool) -> Iterable[Related]:
    for literal in literals:
        if literal.positive == positive and not literal.is_fixed:
            yield literal.predicate, tuple(literal.terms)


def _in_terms_of(effect: Literal, atoms: Iterable[Related]) -> Iterable[Related]:
    """Those of a rule's atoms that have no variables but the effect's."""
    places = {term: place for place, term in enumerate(effect.terms)}
    for predicate, terms in atoms:
        if all(term < 0 or term in places for term in terms):
            yield predicate, tuple(term if term < 0 else places[term] for term in terms)


def _applied(atoms: Iterable[Related], arguments: Sequence[int]) -> Iterable[Related]:
    for predicate, terms in atoms:
        yield predicate, tuple([term if term < 0 else arguments[term] for term in terms])


class Order:
    """Hands out each goal after those that it waits for. In a cycle, `fallback` decides."""

    def __init__(self, later: list[set[int]], fallback: Iterable[int], urgent: list[int]) -> None:
        self._later = [sorted(others) for others in later]
        self._waits_for = [0] * len(later)
        for others in later:
            for other in others:
                self._waits_for[other] += 1
        self._ready = deque(goal for goal, n in enumerate(self._waits_for) if not n)
        self._left = set(range(len(later)))
        self._fallback = iter(fallback)
        self._urgent = urgent
        self._window: list[int] = []

    def candidates(self) -> list[int]:
        """The goals that may come next. There are none at the end."""
        for goal in self._urgent:
            if goal in self._left and not self._waits_for[goal]:
                return [goal]
        self._window = [goal for goal in self._window if goal in self._left]
        while self._ready and len(self._window) < CANDIDATES:
            if (goal := self._ready.popleft()) in self._left:
                self._window.append(goal)
        if self._left and not self._window:
            self._window.append(next(goal for goal in self._fallback if goal in self._left))
        return self._window

    def tick_off(self, goals: list[int]) -> None:
        for goal in goals:
            self._left.remove(goal)
            for other in self._later[goal]:
                self._waits_for[other] -= 1
                if not self._waits_for[other]:
                    self._ready.append(other)

    def sequence(self) -> list[int]:
        goals: list[int] = []
        while candidates := self.candidates():
            goals += candidates
            self.tick_off(candidates)
        return goals

    def is_done(self, goal: int) -> bool:
        return goal not in self._left
