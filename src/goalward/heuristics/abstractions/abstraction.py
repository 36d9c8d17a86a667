"""An abstraction as an explicit graph, with what a saturated cost partitioning needs of it."""

from typing import Any

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import (
    UNREACHED,
    Hop,
    IncomingArc,
)
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, Records
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    capped_sum,
    i32,
    i32p,
    i64,
    i64p,
)
from cython.cimports.goalward.support.queues import CostQueue

FARTHEST = cython.declare(i64, 2**31 - 2)  # distances are capped, to be stored in 32 bits


class Abstraction:
    """Maps states to abstract states, numbered from 0, so that each plan maps to an abstract one.

    A subclass defines the mapping, and its maker fills the graph.
    """

    def __init__(self, budget: Budget, queue: CostQueue, least_saturated: i64) -> None:
        self.budget, self.queue, self.least_saturated = budget, queue, least_saturated
        self.pool, self.goals, self.by_label = Pool(), Ints(), Longs()

    def abstract_state(self, values: i32p) -> i32:
        """That of the state whose variables have these values; negative if it is in no plan."""
        return UNREACHED

    def write(self, tables: Any, row_of: Ints) -> cython.int:
        """Add the mapping to the Tables, with each abstract state replaced by its row."""
        raise NotImplementedError

    def size(self) -> i64:
        """The memory that it takes, in words."""
        return self.n_arcs + self.actions.size + 2 * self.n_states

    def store_arcs(self, arcs: Records, targets: Ints) -> cython.int:
        """These IncomingArcs, in any order. The states and labels must have been counted."""
        by_target = targets.grouped(self.n_states)
        self.n_arcs, self.first_arc = arcs.size, by_target.starts
        self.arcs = cython.cast(
            cython.pointer[IncomingArc], self.pool.records(arcs.size, cython.sizeof(IncomingArc))
        )
        found = cython.cast(cython.pointer[IncomingArc], arcs.memory)
        for place in range(arcs.size):
            self.arcs[place] = found[by_target.items.data[place]]
        return self.by_label.resize(self.n_labels + 1, 0)

    def label_costs(self, costs: i64p) -> i64p:
        """A label costs as much as its cheapest action. The array is scratch space."""
        cheapest, label_of, actions = self.by_label.data, self.label_of.data, self.actions.data
        for label in range(self.n_labels):
            cheapest[label] = LARGEST
        for index in range(self.actions.size):
            cheapest[label_of[index]] = min(cheapest[label_of[index]], costs[actions[index]])
        return cheapest

    def goal_distances(
        self, costs: i64p, distances: Longs, next_hop: cython.pointer[Hop] = cython.NULL
    ) -> cython.int:
        """Dijkstra's algorithm from the goals, under these costs of the task's actions.

        A distance is INFINITE, or fits in 32 bits. `next_hop` gets the paths.
        """
        cost = self.label_costs(costs)
        distances.clear()
        distances.resize(self.n_states, INFINITE)
        distance, first_arc, queue = distances.data, self.first_arc.data, self.queue
        queue.clear()
        for goal in self.goals.data[: self.goals.size]:
            distance[goal] = 0
            queue.push(0, goal)
        while (target := queue.pop()) >= 0:
            settled = queue.key
            if settled > distance[target]:
                continue
            for arc in self.arcs[first_arc[target] : first_arc[target + 1]]:
                offer = min(settled + cost[arc.label], FARTHEST)
                if offer < distance[arc.source]:
                    distance[arc.source] = offer
                    queue.push(offer, arc.source)
                    if next_hop:
                        next_hop[arc.source] = Hop(arc.label, target)
        return self.budget.spend(100 + 2 * self.actions.size + 20 * self.n_states + 2 * self.n_arcs)

    def saturated_costs(self, distances: Longs) -> i64p:
        """By label, the least that keeps these distances. The array is scratch space."""
        h, needed, first_arc = distances.data, self.by_label.data, self.first_arc.data
        for label in range(self.n_labels):
            needed[label] = self.least_saturated
        for target in range(self.n_states):
            if h[target] != INFINITE:
                for arc in self.arcs[first_arc[target] : first_arc[target + 1]]:
                    needed[arc.label] = max(needed[arc.label], h[arc.source] - h[target])
        self.budget.spend(50 + 2 * self.actions.size + 5 * self.n_states + 2 * self.n_arcs)
        return needed

    def subtract_saturated_costs(self, distances: Longs, remaining: i64p) -> cython.int:
        """Take from each of the task's actions just the cost that these distances need."""
        needed = self.saturated_costs(distances)
        for index in range(self.actions.size):
            action = self.actions.data[index]
            remaining[action] = capped_sum(remaining[action], -needed[self.label_of.data[index]])
            assert remaining[action] >= 0
        return 0
