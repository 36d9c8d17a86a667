"""What every state on a plan's path satisfies, as sets of states."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from goalward.symbolic.bdd.diagrams import Diagram
from goalward.symbolic.bits import as_bits, members
from goalward.symbolic.encoding import Encoding
from goalward.symbolic.merging import merged

ANY = -1  # all facts, as bits
MOST_NODES = 10_000  # in one constraint


class Invariants:
    """A set of facts is the bits of an int."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._rivals = encoding.model.rivals()

    def rivals_of(self, facts: Iterable[int]) -> int:
        """The facts that cannot hold beside all of these basic ones."""
        return reduce(or_, map(self._rivals.__getitem__, facts), 0)

    async def constraints(self, about: int = ANY) -> list[Diagram]:
        """Sets whose intersection obeys each invariant that mentions one of these facts."""
        encoding, model = self._encoding, self._encoding.model
        full_groups: dict[int, list[int]] = {}  # by the first of their variables
        place = {variable: place for place, variable in enumerate(encoding.order)}
        for group in model.full_groups():
            variables = [model.variable_of[fact] for fact in group]
            if about & (facts := as_bits(group)):
                full_groups.setdefault(min(variables, key=place.__getitem__), []).append(facts)
        constraints, below = [], 0
        for variable in reversed(encoding.order):
            below |= encoding.facts_of[variable]
            constraints.append(await self._mutexes(variable, below, about))
            for facts in full_groups.get(variable, ()):
                constraints.append(~encoding.all_of(encoding.none_of(facts)))
        binding = [constraint for constraint in constraints if ~constraint]
        return await merged(binding, Diagram.__and__, MOST_NODES)

    async def _mutexes(self, variable: int, others: int, about: int) -> Diagram:
        """The states in which the variable's fact has no rival among the others."""
        encoding = self._encoding
        clashes = encoding.manager.nothing
        for fact in members(encoding.facts_of[variable]):
            rivals = self._rivals[fact] & others & (ANY if about >> fact & 1 else about)
            peace = encoding.all_of(encoding.none_of(rivals))
            clashes = await (clashes | await (encoding.holds(fact).states - peace))
        return ~clashes
