"""Every reachable state, with its true distance to the goal. States are numbered breadth first."""

from collections.abc import Iterator

import cython
from cython.cimports.goalward.core.buffers import Ints, Lists, Longs
from cython.cimports.goalward.core.native import INFINITE, capped_sum, i32, i64
from cython.cimports.goalward.core.queues import Heap
from cython.cimports.goalward.core.space import StateSpace
from cython.cimports.goalward.core.transitions import Transitions
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.search.textbook import Textbook


@cython.final
@cython.cclass
class Census(Textbook):
    """`run` it first. It is `exhaustive` unless it met more than `most_states`."""

    most_states: i64
    keeps_arcs: cython.bint
    next_node: i32
    # By arc.
    sources: Ints
    actions: Ints
    targets: Lists

    def __init__(
        self,
        transitions: Transitions,
        most_states: i64,
        heuristic: Heuristic | None = None,
    ) -> None:
        """Arcs are kept only if there is a heuristic to hold against them."""
        Textbook.__init__(self, StateSpace(transitions, 0), heuristic, Counts())
        self.most_states = most_states
        self.keeps_arcs = heuristic is not None
        self.sources, self.actions, self.targets = Ints(), Ints(), Lists()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        space = self.space
        self.expand(self.next_node)
        for index in range(space.children.size if self.keeps_arcs else 0):
            self.sources.push(self.next_node)
            self.actions.push(space.actions.data[index])
            self.targets.items.push(space.children.data[index])
            self.targets.close()
        self.next_node += 1
        self.exhaustive = space.registry.size <= self.most_states
        return self.next_node == space.registry.size or not self.exhaustive

    def distances(self) -> Longs:
        """h* by state, from Dijkstra's algorithm run backwards from the goal states."""
        size = self.space.registry.size
        arcs_into = self.targets.inverted(size)
        distance: Longs = Longs()
        distance.resize(size, INFINITE)
        heap: Heap = Heap()
        for node in range(size):
            if self.transitions.is_goal(self.space.state(node)):
                distance.data[node] = 0
                heap.push(0, 0, node)
        while heap.size:
            so_far = heap.entries[0].key
            nearest = heap.pop()
            if so_far > distance.data[nearest]:
                continue
            self.budget.spend(20 + 5 * arcs_into.length(nearest))
            for arc in arcs_into.row(nearest)[: arcs_into.length(nearest)]:
                source = self.sources.data[arc]
                offer = capped_sum(so_far, self.task.cost.data[self.actions.data[arc]])
                if offer < distance.data[source]:
                    distance.data[source] = offer
                    heap.push(offer, 0, source)
        return distance

    def estimates(self) -> Longs:
        """h by state."""
        self.evaluate(Ints(range(self.space.registry.size)))
        return self.values

    def steep_arcs(self, h: Longs) -> Iterator[tuple[int, int, int]]:
        """As (state, action, successor), the arcs along which h drops by more than their cost."""
        arc: i64
        for arc in range(self.sources.size):
            source, target = self.sources.data[arc], self.targets.items.data[arc]
            cost = self.task.cost.data[self.actions.data[arc]]
            if h.data[target] != INFINITE and h.data[source] > cost + h.data[target]:
                yield source, self.actions.data[arc], target

    def goal_sets(self) -> set[bytes]:
        """Which goals hold, a byte for each, in each of the states."""
        goal = self.task.goal
        held = bytearray(goal.size)
        found = set()
        for node in range(self.space.registry.size):
            for place in range(goal.size):
                held[place] = self.transitions.layout.holds(
                    self.space.state(node), goal.data[place]
                )
            found.add(bytes(held))
            self.budget.spend(50 + goal.size)
        return found
