"""The numbers that users see: places in the alphabet, whatever order the grounder works in."""

from bisect import bisect_right
from operator import attrgetter
from typing import Any, NamedTuple

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.task import Task

from goalward.explain.wording import atom_of

WORK_OF_A_NAME = cython.declare(i32, 400)


class Numbering(NamedTuple):
    """Both lists are by the user's number."""

    names: tuple[str, ...]
    originals: Any  # Ints: the task's own numbers


@cython.final
@cython.cclass
class ActionNames:
    """Several times as quick as `Task.action_name`, if the actions come in the task's order."""

    task: Task
    objects: list[str]
    block: object  # of the last label
    first: i32
    end: i32

    def __init__(self, task: Task) -> None:
        self.task, self.objects = task, task.names.objects
        self.first = self.end = 0

    def bare(self, action: i32) -> str:
        """Without the parentheses."""
        label = self.task.action_label.data[action]
        if not self.first <= label < self.end:
            self.turn_to(label)
        block: Any = self.block
        words = [block.name]
        for number in block.rows[label - self.first][: block.arity]:
            words.append(self.objects[number])
        return " ".join(words)

    def turn_to(self, label: int) -> None:
        blocks = self.task.names.action_blocks
        self.block = block = blocks[bisect_right(blocks, label, key=attrgetter("first")) - 1]
        self.first, self.end = block.first, block.first + len(block.rows)


def numbered_actions(task: Task, budget: Budget) -> Numbering:
    """Those that share a name adjoin."""
    names: ActionNames = ActionNames(task)
    texts = {}
    for action in range(task.n_actions):
        budget.spend(WORK_OF_A_NAME)
        texts[action] = f"({names.bare(action)})"
    return _alphabetical(texts)


def numbered_atoms(task: Task, budget: Budget) -> Numbering:
    """Those that actions change: not the negations, nor what is derived."""
    texts = {}
    for fact in range(task.n_basic):
        budget.spend(10 * WORK_OF_A_NAME)
        if atom := atom_of(task, fact):
            texts[fact] = str(atom)
    return _alphabetical(texts)


def numbered_variables(task: Task) -> Numbering:
    return _alphabetical(dict(enumerate(map(str, task.numbers.names if task.numbers else ()))))


def _alphabetical(texts: dict[int, str]) -> Numbering:
    order = sorted(texts, key=texts.__getitem__)
    return Numbering(tuple(map(texts.__getitem__, order)), Ints(order))
