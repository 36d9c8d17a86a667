"""Turns the labels of ground facts and actions back into PDDL, on demand."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from goalward.frontend.model import Arguments


class Block(NamedTuple):
    """Labels from `first` on stand for `name` applied to each of the rows."""

    first: int
    name: str
    arity: int
    rows: Sequence[Sequence[int]]
    positive: bool = True


class GroundNames:
    def __init__(self, objects: list[str]) -> None:
        self.objects = objects
        self.fact_blocks: list[Block] = []
        self.action_blocks: list[Block] = []
        self.n_atoms = 0  # labels from here on are disjunctions and impossible goals
        self.disjunctions: dict[int, list[tuple[int, ...]]] = {}
        self.impossible_goals: dict[int, tuple[str, Arguments, bool]] = {}

    def _look_up(self, blocks: list[Block], label: int) -> tuple[str, Arguments, bool]:
        block = blocks[bisect_right(blocks, label, key=lambda block: block.first) - 1]
        row = block.rows[label - block.first][: block.arity]
        return block.name, tuple(self.objects[number] for number in row), block.positive

    def literal(self, label: int) -> tuple[str, Arguments, bool] | None:
        """A fact's predicate, arguments and sign; None if it stands for a compound condition."""
        if label in self.impossible_goals:
            return self.impossible_goals[label]
        return self._look_up(self.fact_blocks, label) if label < self.n_atoms else None

    def fact(self, label: int) -> str:
        if literal := self.literal(label):
            predicate, arguments, positive = literal
            atom = _applied(predicate, arguments)
            return atom if positive else f"(not {atom})"
        options = [
            self.fact(facts[0]) if len(facts) == 1 else _applied("and", [*map(self.fact, facts)])
            for facts in self.disjunctions.get(label, ())
        ]
        return _applied("or", options)

    def action(self, label: int) -> str:
        name, arguments, _ = self._look_up(self.action_blocks, label)
        return _applied(name, arguments)


def _applied(name: str, arguments: Sequence[str]) -> str:
    return f"({' '.join((name, *arguments))})"
