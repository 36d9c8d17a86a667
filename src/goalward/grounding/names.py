"""Turns the labels of ground facts and actions back into PDDL, on demand."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from goalward.task.names import Call, GroundLiteral


class Rows(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, row: int, /) -> Sequence[int]: ...


class Block(NamedTuple):
    """Labels from `first` on stand for `name` applied to each of the rows."""

    first: int
    name: str
    arity: int
    rows: Rows
    positive: bool = True


class GroundNames:
    """The Names of a ground task. Instantiation fills it."""

    def __init__(self, objects: list[str]) -> None:
        self.objects = objects
        self.fact_blocks: list[Block] = []
        self.action_blocks: list[Block] = []
        self.n_atoms = 0  # labels from here on are disjunctions, comparisons and impossible goals
        self.disjunctions: dict[int, tuple[tuple[int, ...], ...]] = {}  # the options of each
        self.comparisons: dict[int, object] = {}  # `str` gives their text
        self.impossible_goals: dict[int, GroundLiteral] = {}

    def _look_up(self, blocks: list[Block], label: int) -> GroundLiteral:
        block = blocks[bisect_right(blocks, label, key=lambda block: block.first) - 1]
        row = block.rows[label - block.first][: block.arity]
        return GroundLiteral(Call(block.name, tuple(self.objects[n] for n in row)), block.positive)

    def action(self, label: int) -> Call:
        return self._look_up(self.action_blocks, label).atom

    def literal(self, label: int) -> GroundLiteral | None:
        if label in self.impossible_goals:
            return self.impossible_goals[label]
        return self._look_up(self.fact_blocks, label) if label < self.n_atoms else None

    def fact(self, label: int) -> str:
        if literal := self.literal(label):
            return str(literal)
        if label in self.comparisons:
            return str(self.comparisons[label])
        options = (tuple(map(self.fact, facts)) for facts in self.disjunctions.get(label, ()))
        texts = (facts[0] if len(facts) == 1 else str(Call("and", facts)) for facts in options)
        return str(Call("or", tuple(texts)))
