"""A heuristic given as a table: the largest value among the rows that a state matches, or 0."""

from collections import Counter
from typing import NamedTuple

import cython
from cython.cimports.goalward.core.buffers import Lists, Longs
from cython.cimports.goalward.core.native import INFINITE, i32, i64, u64p
from cython.cimports.goalward.core.task import Task
from cython.cimports.goalward.core.transitions import Transitions
from cython.cimports.goalward.heuristics.base import Heuristic


class Row(NamedTuple):
    true: list[int]
    false: list[int]
    value: int | None  # in the task's integer units; None for a dead end


@cython.final
@cython.cclass
class LookupHeuristic(Heuristic):
    """Each row watches its least mentioned fact, so a state looks at few rows."""

    conditions: Lists  # by row: facts that must hold, and as ~fact those that must not
    values: Longs
    watching: Lists  # by fact; after the last, the rows that need none

    def __init__(self, transitions: Transitions, rows: list[Row]) -> None:
        Heuristic.__init__(self, transitions)
        self.safe = False
        self.conditions = Lists([[*row.true, *[~fact for fact in row.false]] for row in rows])
        self.values = Longs([INFINITE if row.value is None else row.value for row in rows])
        mentions = Counter([fact for row in rows for fact in row.true])
        n_facts = self.task.n_facts
        watched = [[min(row.true, key=mentions.__getitem__, default=n_facts)] for row in rows]
        self.watching = Lists(watched).inverted(n_facts + 1)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def value(self, state: u64p) -> i64:
        count = self.layout.unpack(state, self.facts)
        self.facts[count] = self.task.n_facts
        best: i64 = 0
        for fact in self.facts[: count + 1]:
            self.budget.spend(1 + self.watching.length(fact))
            for row in self.watching.row(fact)[: self.watching.length(fact)]:
                if self.values.data[row] > best and self.matches(state, row):
                    best = self.values.data[row]
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def matches(self, state: u64p, row: i32) -> cython.bint:
        for fact in self.conditions.row(row)[: self.conditions.length(row)]:
            if self.layout.holds(state, fact if fact >= 0 else ~fact) != (fact >= 0):
                return False
        return True


def divide_cost_unit(task: Task, parts: i64) -> None:
    """In place. No cost changes in the user's units."""
    for action in range(task.n_actions):
        task.cost.data[action] *= parts
    task.cost_unit /= parts
