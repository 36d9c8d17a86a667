"""Reasonable orders between goals (Koehler and Hoffmann 2000), read off the schemas.

A goal should wait for another if each way to achieve it deletes an atom that each way to the other
needs. Both are worked out once for each predicate, in terms of its own arguments.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from goalward.lifted.rules import Literal, Rule
from goalward.lifted.task import LiftedTask

# A predicate and its terms. A term is the place of an argument of another atom, or ~n for object n.
Related = tuple[int, tuple[int, ...]]

DEPTH = 2  # of the achievers' achievers whose needs count
# An atom that so many goals both need and use up is a resource, and says nothing about their order.
CROWD = 8


def later_goals(task: LiftedTask) -> list[set[int]]:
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
