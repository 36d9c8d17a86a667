"""Keeps a search to the paths that can be scheduled."""

import cython
from cython.cimports.goalward.search.gate import Gate
from cython.cimports.goalward.search.state_space import NO_NODE, StateSpace
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import INFINITE, i32, i64, u64p, words_of
from cython.cimports.goalward.temporal.scheduling.gate import Strain
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

COARSENING = cython.declare(i64, 1000)  # of ticks, so that their sums cannot overflow


@cython.final
@cython.cclass
class Scheduling(Gate):
    """The space must be a tree. After `admits`, the timeline holds the path to that node.

    Paths to one state can differ in the time that they leave. Where that matters, a later path
    passes if it beats all earlier ones in either kind of Strain. With `keeps_all`, every path
    without a loop passes.
    """

    timeline: Timeline
    space: StateSpace
    prefix: list[int]  # the search starts after those of these actions that apply in turn
    invariants: Ints  # facts that must hold in every state
    keeps_all: cython.bint
    has_deadlines: cython.bint
    latest = cython.declare(i64, visibility="public")  # the makespan that is too long
    visits: KeyTable  # by state: its least Strain
    is_admitted: Ints  # by node
    path: Ints  # the nodes on the timeline, from the root's child on
    depth: Ints  # by node, for those that have been on the path
    way: Ints  # scratch space

    def __init__(
        self,
        timeline: Timeline,
        prefix: list[int],
        invariants: list[int],
        has_deadlines: bool,
        keeps_all: bool,
    ) -> None:
        self.timeline, self.prefix, self.invariants = timeline, prefix, Ints(invariants)
        self.keeps_all, self.has_deadlines, self.latest = keeps_all, has_deadlines, INFINITE
        self.path, self.depth, self.way, self.is_admitted = Ints(), Ints(), Ints(), Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace) -> i32:
        assert space.tree
        self.space, space.keeps_loops = space, not self.keeps_all
        self.visits = KeyTable(
            space.key_words, words_of(cython.sizeof(Strain)), space.transitions.budget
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
        if not all_hold(self.space.transitions.layout, state, self.invariants.all()):
            return False
        if not self.move_to(node) or self.timeline.makespan() >= self.latest:
            return False
        self.is_admitted.resize(self.space.size(), False)
        if not self.is_admitted.data[node]:
            self.is_admitted.data[node] = self.keeps_all or self.is_best_yet(state)
        return self.is_admitted.data[node]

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
    def is_best_yet(self, state: u64p) -> cython.bint:
        strain = self.strain() if self.has_deadlines else Strain(0, 0)
        n_known = self.visits.size
        number = self.visits.insert(state)
        least = cython.cast(
            cython.pointer[Strain], self.visits.record(number) + self.space.key_words
        )
        if number == n_known:
            least[0] = Strain(INFINITE, INFINITE)
        is_best = strain.lateness < least.lateness or strain.staleness < least.staleness
        least[0] = Strain(
            min(least.lateness, strain.lateness), min(least.staleness, strain.staleness)
        )
        return is_best

    @cython.cfunc
    def strain(self) -> Strain:
        timeline, strain = self.timeline, Strain(0, 0)
        for index in range(timeline.size()):
            strain.lateness += timeline.end(index) // COARSENING
            if timeline.is_running(index):
                strain.staleness += timeline.size() - index
        self.space.transitions.budget.spend(4 * timeline.size())
        return strain
