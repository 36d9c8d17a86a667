"""The open list of a lazy search, whose entries are edges: a node and an action not yet applied."""

import cython
from cython.cimports.goalward.search.open_lists.edge_queue import Edges
from cython.cimports.goalward.search.open_lists.frontier import Frontier
from cython.cimports.goalward.search.state_space import NO_NODE, Link
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.native import i64

MOST_EDGES = cython.declare(i64, 2**31 - 1)


class EdgeQueue:
    """A node's edges are queued as one entry, and come out one by one."""

    def __init__(self, actions: Ints, budget: Budget) -> None:
        self.actions = actions
        self.frontier = Frontier(budget)
        self.runs = Records(cython.sizeof(Edges))

    def push(self, key: i64, tie: i64, edges: Edges) -> cython.int:
        if self.actions.size > MOST_EDGES:
            raise MemoryError
        if edges.first < edges.end:
            self.frontier.push(key, tie, self.runs.size)
            cython.cast(cython.pointer[Edges], self.runs.claim(1))[0] = edges
        return 0

    def pop(self) -> Link:
        """The next edge. Its parent is NO_NODE if there is none."""
        if self.frontier.is_empty():
            return Link(NO_NODE, -1)
        edges = self.run(self.frontier.first())
        edge = Link(edges.parent, self.actions.data[edges.first])
        edges.first += 1
        if edges.first == edges.end:
            self.frontier.pop()
        elif self.ages:
            front = self.frontier.heap.top()
            self.frontier.push(front.key + 1, front.tie, self.frontier.pop())
        return edge

    def clear(self) -> cython.void:
        self.frontier.clear()
        self.runs.clear()

    def parents(self) -> list[int]:
        """The nodes that have edges waiting, next first."""
        return [self.run(number).parent for _, number in self.frontier.in_order()]
