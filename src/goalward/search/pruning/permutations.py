"""Permutations of facts or actions, each as those that it moves."""

from typing import NamedTuple

from goalward.support.budget import Budget

Permutation = dict[int, int]

SMALL_GROUP = 24  # all orders of four objects. Each member is tried on every generated state
MOST_CONJUGATES = 256  # each is tried on every expanded state
WORK_PER_MOVE = 150


class Symmetry(NamedTuple):
    facts: Permutation
    actions: Permutation


def product(first: Permutation, second: Permutation) -> Permutation:
    """The first, and then the second."""
    images = second | {old: second.get(new, new) for old, new in first.items()}
    return {old: new for old, new in images.items() if old != new}


def conjugate(permutation: Permutation, by: Permutation) -> Permutation:
    """It does to the images under `by` what the permutation does to their originals."""
    return {by.get(old, old): by.get(new, new) for old, new in permutation.items()}


def with_conjugates(generators: list[Symmetry], budget: Budget, work: int) -> list[Symmetry]:
    """From the swaps of neighbours among like objects, this gives the swaps of any two."""
    found = list(generators)
    seen = {frozenset(each.facts.items()) for each in found}
    for known in found:
        budget.poll()
        for generator in generators:
            if len(found) >= MOST_CONJUGATES or work < 0:
                return found
            work -= WORK_PER_MOVE + 10 * len(known.facts)
            if known.facts.keys().isdisjoint(generator.facts):
                continue
            facts = conjugate(known.facts, generator.facts)
            work -= WORK_PER_MOVE * len(facts)
            if (key := frozenset(facts.items())) not in seen:
                seen.add(key)
                work -= WORK_PER_MOVE * len(known.actions)
                found.append(Symmetry(facts, conjugate(known.actions, generator.actions)))
    return found


def small_group(generators: list[Permutation], budget: Budget) -> list[Permutation] | None:
    """All their products but the identity, or None if those are many.

    With the whole group at hand, the descent to a canonical state cannot get stuck.
    """
    group = list(generators)
    for known in group:
        for generator in generators:
            budget.poll()
            if len(group) >= SMALL_GROUP:
                return None
            if (new := product(known, generator)) and new not in group:
                group.append(new)
    return group
