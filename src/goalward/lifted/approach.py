"""Reaches one goal by a greedy search along relaxed plans, and stays there."""

import math
from collections.abc import Generator
from enum import IntEnum
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

import cython
from cython.cimports.goalward.support.budget import Budget

from goalward.lifted.matcher import Matcher
from goalward.lifted.regression import Regression
from goalward.lifted.relaxed_plan import RelaxedPlan
from goalward.lifted.rules import Literal
from goalward.lifted.tree import Tree
from goalward.search.engine import Counts

STEPS_PER_SCHEMA = 50  # that are tried where the relaxed plan's own lead nowhere
PYTHON_WORK = 1000  # what one entry of a Python container costs, roughly

T = TypeVar("T")
Pausing = Generator[None, None, T]  # it yields when its turn is over


class Entry(IntEnum):
    """What the queue holds a node for. Preferred ones go before all others."""

    PREFERRED = 0
    OTHER = 1
    ITS_OTHER_CHILDREN = 2


@cython.cfunc
def spend(budget: Budget, entries: int) -> cython.int:
    return budget.spend(PYTHON_WORK * entries)


class Approach:
    def __init__(self, matcher: Matcher, counts: Counts) -> None:
        self.matcher, self.budget, self.counts = matcher, matcher.state.budget, counts
        self.tree = Tree(matcher)
        self.regression = Regression(matcher)
        self.relaxed_plan = RelaxedPlan(self.regression, self.tree)
        self.turn = 0  # the work after which it yields
        self.keeps_turn = False  # each goal that it reaches starts a new turn
        self.patience = 0  # how many states in a row may be no nearer to a goal
        self._turn_started = self.budget.work
        self._queue: list[tuple[bool, int, int, int, Entry]] = []
        self._visited: set[int] = set()
        self._arrivals = count()

    def nearest(self, goals: list[Literal]) -> Pausing[int | None]:
        """The place of the goal with the cheapest relaxed plan, if any has one."""
        self.counts.evaluated += 1
        spend(self.budget, 10 + len(goals))
        self.regression.start(goals)
        while not self.regression.run(self._turn_started + self.turn):
            yield
            self._turn_started = self.budget.work
        return self.regression.reached if self.regression.reached >= 0 else None

    def reach(self, goal: Literal) -> Pausing[None]:
        """Go to the goal that `nearest` has just chosen. If that fails, the state is as it was."""
        self._queue.clear()
        self._visited = {self.tree.here}
        best, spare, is_alive = math.inf, self.patience, True
        while spare:
            spare -= 1
            if is_alive:
                h = self.relaxed_plan.extract()
                if h < best:
                    best, spare = h, self.patience
                if self._expand(h):  # progress, even if the goal needs more of the same
                    best = math.inf
            if not self._visit_next():
                break
            if self.matcher.has_goal(goal):
                self.tree.commit()
                if self.keeps_turn:
                    self._turn_started = self.budget.work
                return
            is_alive = (yield from self.nearest([goal])) is not None
        self.tree.move_to(0)
        self.tree.commit()

    def _expand(self, h: int) -> bool:
        """Queue the end of the relaxed plan first. True if all of that plan could be followed."""
        node, preferred = self.tree.here, self.relaxed_plan.preferred()
        self.counts.expanded += 1
        has_worked = self.relaxed_plan.follow() and self.tree.here not in self._visited
        if has_worked:
            self._queue.clear()
        self._push([self.tree.here, *preferred], h, Entry.PREFERRED)
        self._push([node], h, Entry.ITS_OTHER_CHILDREN)
        return has_worked

    def _push(self, nodes: list[int], h: int, entry: Entry) -> None:
        for node in nodes:
            heappush(self._queue, (entry != Entry.PREFERRED, h, next(self._arrivals), node, entry))
        self.counts.generated += len(nodes) * (entry != Entry.ITS_OTHER_CHILDREN)
        spend(self.budget, len(nodes))

    def _visit_next(self) -> bool:
        while self._queue:
            _, h, _, node, entry = heappop(self._queue)
            if entry == Entry.ITS_OTHER_CHILDREN:
                self.tree.move_to(node)
                self._push(self.tree.children(STEPS_PER_SCHEMA), h, Entry.OTHER)
            elif node not in self._visited:
                self._visited.add(node)
                self.tree.move_to(node)
                return True
        return False
