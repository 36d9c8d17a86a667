"""Reasonable orders between goals (Koehler and Hoffmann 2000), read off the schemas.

A goal should wait for another if each way to achieve it deletes an atom that each way to the other
needs, or if the way to the other must delete it. All this is worked out once for each predicate,
in terms of its own arguments.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from goalward.lifted.rules import Literal, Rule
from goalward.lifted.task import LiftedTask

# A predicate and its terms. A term is the place of an argument of another atom, or ~n for object n.
Related = tuple[int, tuple[int, ...]]

SWEEPS = 5  # over the predicates. Longer chains of achievers give no orders
# An atom that so many goals both need and use up is a resource, and says nothing about their order.
CROWD = 8


def later_goals(task: LiftedTask, poll: Callable[[], object]) -> list[set[int]]:
    """For each goal, the places of those that should wait for it."""
    deleted = {p: _common(task, p, lambda rule: _atoms(rule.effects, False)) for p in task.fluents}
    needed = _needs(task, {goal.predicate for goal in task.goals}, poll)
    goals = {(g.predicate, tuple(g.terms)): n for n, g in enumerate(task.goals) if g.positive}

    def deleted_for(atom: Related) -> Iterable[Related]:
        return _applied(deleted.get(atom[0]) or (), atom[1])

    later: list[set[int]] = [set() for _ in task.goals]
    deleters: dict[Related, list[int]] = defaultdict(list)
    needers: dict[Related, list[int]] = defaultdict(list)
    for goal, place in goals.items():
        poll()
        for atom in deleted_for(goal):
            deleters[atom].append(place)
        for landmark in _applied(needed[goal[0]] or (), goal[1]):
            needers[landmark].append(place)
            later[place].update(goals[atom] for atom in deleted_for(landmark) if atom in goals)
    for atom, earlier in needers.items():
        if min(len(earlier), len(deleters[atom])) < CROWD:
            for place in earlier:
                later[place].update(deleters[atom])
    return [
        {other for other in others if place not in later[other]}
        for place, others in enumerate(later)
    ]


def _needs(
    task: LiftedTask, predicates: set[int], poll: Callable[[], object]
) -> dict[int, set[Related] | None]:
    """By predicate, its landmarks (Zhu and Givan 2003). None while no way to it is known.

    An atom of a predicate that has some at the start may be near, so only its own achievers count.
    """

    def own(rule: Rule) -> Iterable[Related]:
        return _atoms(rule.conditions, True)

    def through(rule: Rule) -> Iterable[Related] | None:
        atoms = list(own(rule))
        for predicate, terms in own(rule):
            further = below.get(predicate, ())
            if further is None:
                return None
            atoms += _applied(further, terms)
        return atoms

    absent = [p for p in sorted(task.fluents) if not task.predicates[p].initial]
    below: dict[int, set[Related] | None] = {
        p: _common(task, p, own) or set() for p in task.fluents
    }
    below |= dict.fromkeys(absent)
    for predicate in absent * SWEEPS:
        poll()
        below[predicate] = _common(task, predicate, through)
    return {predicate: _common(task, predicate, through) for predicate in predicates}


def _common(
    task: LiftedTask, predicate: int, of_rule: Callable[[Rule], Iterable[Related] | None]
) -> set[Related] | None:
    """The atoms that `of_rule` gives for each of the predicate's achievers that it knows."""
    sets = [
        set(_in_terms_of(effect, atoms))
        for rule, effect in task.achievers(predicate, True)
        if (atoms := of_rule(task.rules[rule])) is not None
    ]
    return set.intersection(*sets) if sets else None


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
