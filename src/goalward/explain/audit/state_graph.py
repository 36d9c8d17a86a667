"""Every reachable state, with its true distance to the goal. States are numbered breadth first."""

import math
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import Any

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.search.observed import ObservedEngine
from cython.cimports.goalward.search.state_space import StateSpace
from cython.cimports.goalward.states.step_costs import StepCosts
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs
from cython.cimports.goalward.support.native import i32, i64


@cython.cfunc
def bytes_of(numbers: Ints) -> bytes:
    return cython.cast(cython.p_char, numbers.data)[: numbers.size * cython.sizeof(i32)]


@cython.final
@cython.cclass
class Census(ObservedEngine):
    """`run` it first. It is `exhaustive` unless it met more than `most_states`."""

    most_states: i64
    keeps_arcs: cython.bint
    next_node: i32
    # By arc.
    sources: Ints
    actions: Ints
    targets: Ints

    def __init__(
        self,
        transitions: Transitions,
        most_states: i64,
        heuristic: Heuristic | None = None,
        keeps_arcs: bool = False,
    ) -> None:
        ObservedEngine.__init__(self, StateSpace(transitions, 0), heuristic, Counts())
        self.most_states = most_states
        self.keeps_arcs = keeps_arcs
        self.sources, self.actions, self.targets = Ints(), Ints(), Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        space = self.space
        self.expand(self.next_node)
        if self.keeps_arcs:
            self.sources.resize(self.sources.size + space.children.size, self.next_node)
            self.actions.push_all(space.actions.all())
            self.targets.push_all(space.children.all())
        self.next_node += 1
        self.exhaustive = space.size() <= self.most_states
        return self.next_node == space.size() or not self.exhaustive

    def arc_costs(self, costs: StepCosts, parts: int) -> list[Any]:
        """By arc, with each unit of the costs cut into so many parts."""
        found = []
        for arc in range(self.sources.size):
            self.budget.spend(10)
            cost = costs.exactly(self.space.state(self.sources.data[arc]), self.actions.data[arc])
            found.append(cost if parts == 1 else parts * cost)
        return found

    def distances(self, cost: list[Any]) -> list[Any]:
        """h* by state, from Dijkstra's algorithm run backwards from the goal states.

        The sums are Python's, since they must be exact however wide the costs are.
        """
        size = self.space.size()
        arcs_into = self.targets.grouped(size)
        distance: list[int | float] = [math.inf] * size
        buckets: dict[Any, list[int]] = {0: []}  # by distance, since few of those differ
        for node in range(size):
            if self.transitions.is_goal(self.space.state(node)):
                distance[node] = 0
                buckets[0].append(node)
        heap = [0]
        nearest: i32
        while heap:
            so_far = heappop(heap)
            for nearest in buckets.pop(so_far):
                if so_far > distance[nearest]:
                    continue
                arcs = arcs_into.of(nearest)
                self.budget.spend(20 + 5 * arcs.size)
                for arc in arcs.data[: arcs.size]:
                    source = self.sources.data[arc]
                    offer = so_far + cost[arc]
                    if offer < distance[source]:
                        distance[source] = offer
                        if offer not in buckets:
                            heappush(heap, offer)
                        buckets.setdefault(offer, []).append(source)
        return distance

    def estimates(self) -> Longs:
        """h by state."""
        nodes: Ints = Ints(range(self.space.size()))
        self.evaluate(nodes.all())
        return self.values

    def states(self) -> bytes:
        """As a Stepper has them, end to end."""
        states: Longs = self.space.copy_of(list(range(self.space.size())))
        return cython.cast(cython.p_char, states.data)[: states.size * cython.sizeof(i64)]

    def goal_flags(self) -> list[bool]:
        flags = []
        for node in range(self.space.size()):
            flags.append(self.transitions.is_goal(self.space.state(node)))
        return flags

    def arcs(self, action_order: Iterable[int]) -> tuple[bytes, bytes, bytes]:
        """Their sources, actions and targets. An action is its place in `action_order`."""
        places: Lists = Ints(action_order).grouped(self.task.n_actions)
        actions: Ints = Ints()
        for action in self.actions.data[: self.actions.size]:
            actions.push(places.of(action).data[0])
        return bytes_of(self.sources), bytes_of(actions), bytes_of(self.targets)

    def steep_arcs(
        self, h: list[int | float], cost: list[Any]
    ) -> Iterator[tuple[int, int, int, Any]]:
        """Those along which h drops by more than they cost, as (state, action, successor, cost)."""
        arc: i64
        for arc in range(self.sources.size):
            source, target = self.sources.data[arc], self.targets.data[arc]
            self.budget.spend(10)
            if h[source] > cost[arc] + h[target]:
                yield source, self.actions.data[arc], target, cost[arc]

    def goal_sets(self) -> set[bytes]:
        """Which goals hold, a byte for each, in each of the states."""
        goal = self.task.goal
        held = bytearray(goal.size)
        found = set()
        for node in range(self.space.size()):
            for place in range(goal.size):
                held[place] = self.transitions.layout.holds(
                    self.space.state(node), goal.data[place]
                )
            found.add(bytes(held))
            self.budget.spend(50 + goal.size)
        return found
