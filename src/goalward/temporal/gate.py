"""Keeps a search to the paths that can be scheduled."""

import cython
from cython.cimports.goalward.search.gate import Gate
from cython.cimports.goalward.search.state_space import NO_NODE, StateSpace
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import INFINITE, i32, i64, words_of
from cython.cimports.goalward.temporal.timeline import Timeline

# The best path to a state so far.
Visit = cython.struct(node=i64, lateness=i64)


@cython.final
@cython.cclass
class Scheduling(Gate):
    """The space must be a tree. After `admits`, the timeline holds the path to that node.

    Two paths to one state can leave different room in time. Unless it `keeps_all`, the gate lets a
    later one pass only if its steps end sooner, and then only if deadlines can make that matter.
    """

    timeline: Timeline
    space: StateSpace
    prefix: list[int]  # the search starts after those of these actions that apply in turn
    invariants: i32  # the fact that says that none is violated, or -1
    keeps_all: cython.bint
    has_deadlines: cython.bint
    latest = cython.declare(i64, visibility="public")  # the makespan that is too long
    visits: KeyTable
    path: Ints  # the nodes on the timeline, from the root's child on
    depth: Ints  # by node, for those that have been on the path
    way: Ints  # scratch space

    def __init__(
        self,
        timeline: Timeline,
        prefix: list[int],
        invariants: int,
        has_deadlines: bool,
        keeps_all: bool,
    ) -> None:
        self.timeline, self.prefix, self.invariants = timeline, prefix, invariants
        self.keeps_all, self.has_deadlines, self.latest = keeps_all, has_deadlines, INFINITE
        self.path, self.depth, self.way = Ints(), Ints([0]), Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace) -> i32:
        assert space.tree
        self.space = space
        self.visits = KeyTable(
            space.key_words, words_of(cython.sizeof(Visit)), space.transitions.budget
        )
        self.timeline.clear()
        node: i32 = 0
        for action in self.prefix:
            if space.transitions.allows(space.state(node), action):
                child = space.child(node, action)
                node = node if child == NO_NODE else child
        return node

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def admits(self, node: i32) -> cython.bint:
        state = self.space.state(node)
        if self.invariants >= 0 and not self.space.transitions.layout.holds(state, self.invariants):
            return False
        if not self.move_to(node) or self.timeline.makespan() >= self.latest:
            return False
        if self.keeps_all:
            return True
        known = self.visits.size
        number = self.visits.insert(state)
        visit = cython.cast(
            cython.pointer[Visit], self.visits.record(number) + self.space.key_words
        )
        lateness = self.lateness() if self.has_deadlines else 0
        if number == known or lateness < visit.lateness:
            visit[0] = Visit(node, lateness)
        return visit.node == node

    def last_path(self) -> list[int]:
        """The actions that lead to the node that it was last asked about, or most of them."""
        return [self.timeline.step(index).action for index in range(self.timeline.size())]

    @cython.cfunc
    def move_to(self, node: i32) -> cython.bint:
        self.depth.resize(self.space.size(), 0)
        self.way.clear()
        while not self.is_on_path(node):
            self.way.push(node)
            node = self.space.link(node).parent
        while self.path.size > self.depth.data[node]:
            self.path.pop()
            self.timeline.pop()
        while self.way.size:
            parent, node = node, self.way.pop()
            if not self.timeline.push(self.space.link(node).action, self.space.state(parent)):
                return False
            self.path.push(node)
            self.depth.data[node] = self.path.size
        return True

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_on_path(self, node: i32) -> cython.bint:
        depth = self.depth.data[node]
        return node == 0 or (0 < depth <= self.path.size and self.path.data[depth - 1] == node)

    @cython.cfunc
    def lateness(self) -> i64:
        total: i64 = 0
        for index in range(self.timeline.size()):
            total += self.timeline.end(index) // 1024
        self.space.transitions.budget.spend(2 * self.timeline.size())
        return total
