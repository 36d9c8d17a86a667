"""Breadth-first search. It tests for the goal on generation; a heuristic only cuts dead ends."""

import cython
from cython.cimports.goalward.core.buffers import Ints
from cython.cimports.goalward.core.native import i32
from cython.cimports.goalward.core.space import StateSpace
from cython.cimports.goalward.core.transitions import Transitions
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import Counts, Engine


@cython.final
@cython.cclass
class BreadthFirst(Engine):
    """Nodes are numbered in the order of their generation, so the space is its own queue."""

    next_node: i32
    upcoming: Ints  # the nodes that `values` belongs to

    def __init__(
        self,
        transitions: Transitions,
        heuristic: Heuristic | None,
        counts: Counts,
        tree: bool = False,
    ) -> None:
        Engine.__init__(self, StateSpace(transitions, 0, tree), heuristic, counts)
        self.optimal = self.task.has_equal_costs
        self.upcoming = Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        space = self.space
        node = self.next_node
        if node == space.registry.size:
            return True
        self.next_node += 1
        if self.heuristic is not None and self.is_cut_off(node):
            return False
        if not node and self.transitions.is_goal(space.state(node)):
            return self.succeed(node)
        first_new = space.registry.size
        space.expand(node)
        self.counts.expanded += 1
        self.counts.generated += space.children.size
        for child in range(first_new, space.registry.size):
            if self.transitions.is_goal(space.state(child)):
                return self.succeed(child)
        return False

    @cython.cfunc
    def is_cut_off(self, node: i32) -> cython.bint:
        upcoming = self.upcoming
        if not upcoming.size or node > upcoming.data[upcoming.size - 1]:
            upcoming.size = 0
            for later in range(node, min(node + 64, self.space.registry.size)):
                upcoming.push(later)
            self.evaluate(upcoming)
            self.counts.evaluated += upcoming.size
        h = self.values.data[node - upcoming.data[0]]
        if not node:
            self.counts.initial_h = h
        return self.is_dead_end(h)
