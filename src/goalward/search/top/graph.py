"""A* that goes on past its goals, and keeps every arc that it meets.

It prunes nothing but dead ends. So once the least f in its frontier has risen to some bound, every
plan that costs less than that lies in the graph, whether or not the heuristic is consistent.
"""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import Counts, Engine
from cython.cimports.goalward.search.open_lists.frontier import Frontier
from cython.cimports.goalward.search.state_space import Link, StateSpace
from cython.cimports.goalward.search.top.graph import NO_ARC, Arc, GraphNode
from cython.cimports.goalward.search.top.letters import Letters
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.native import INFINITE, LARGEST, capped_sum, i32, i64

MOST_ARCS = cython.declare(i64, 2**31 - 1)


class ExploredGraph(Engine):
    """Costs are in the unit of its letters. It ends only when it has run out of states."""

    def __init__(self, heuristic: Heuristic, counts: Counts) -> None:
        transitions = heuristic.transitions
        Engine.__init__(self, StateSpace(transitions, cython.sizeof(GraphNode)), heuristic, counts)
        self.optimal = heuristic.admissible and self.costs_are_safe()
        self.letters = Letters(transitions)
        self.goals, self.pending = Ints(), Ints()
        self.arcs = Records(cython.sizeof(Arc))
        self.arcs.claim(NO_ARC + 1)
        self.frontier = Frontier(self.budget)
        self.defers = heuristic.deferred
        self.bound = 0
        self.node(0).is_reached = True
        self.push(0)

    def reconsider(self) -> None:
        """The heuristic has improved: ask it again about each open node, when that comes up."""
        self.budget.spend(3 * self.space.size())
        for number in range(self.space.size()):
            self.node(number).is_settled = False

    def surround(self, actions: list[int], work: i64) -> None:
        """In place of A*: grow breadth first around a plan. That proves no bound."""
        stop = self.budget.work + work
        number: i32 = 0
        for action in actions:
            self.expand(number)
            number = self.space.child(number, action)
        self.expand(number)
        number = 0
        while number < self.space.size() and self.budget.work < stop:
            if self.node(number).is_reached and not self.node(number).has_arcs:
                self.expand(number)
            number += 1

    def key(self, node: cython.pointer[GraphNode]) -> i64:
        parts = self.letters.parts
        return capped_sum(node.g, node.h * parts if node.h <= LARGEST // parts else LARGEST)

    def push(self, number: i32) -> cython.int:
        node = self.node(number)
        node.is_open = node.h != INFINITE
        return self.frontier.push(self.key(node), node.h, number) if node.is_open else 0

    def step(self) -> cython.bint:
        if self.frontier.is_empty():
            self.bound = INFINITE
            return True
        key = self.frontier.least_key()
        number = self.frontier.pop()
        node = self.node(number)
        if not node.is_open or self.key(node) != key:
            return False
        if key > self.bound:
            self.bound = key
            if not self.goals.size:
                self.note_lower_bound(key // self.letters.parts)
        if node.is_settled or self.settle(number):
            node.is_open = False
            self.expand(number)
        return False

    def settle(self, number: i32) -> cython.bint:
        """Compute the node's h. False if it then no longer comes first."""
        node, link = self.node(number), self.space.link(number)
        h = self.heuristic.refine(
            self.space.state(number), number, link.parent, link.action, node.h
        )
        self.counts.evaluated += 1
        self.note_h(number, h.value)
        node.is_settled = h.is_final
        if h.value <= node.h:
            return True
        node.h = h.value
        self.push(number)
        return False

    def expand(self, number: i32) -> cython.int:
        space, letters = self.space, self.letters
        is_first_time = not self.node(number).has_arcs
        self.node(number).has_arcs = True
        if is_first_time and self.transitions.is_goal(space.state(number)):
            self.goals.push(number)
        if not self.defers:
            space.upcoming = self.frontier.first()
        space.expand(number)
        self.counts.expanded += 1
        self.counts.reopened += not is_first_time
        self.counts.generated += space.children.size
        if not self.defers:
            self.value_children()
        if self.arcs.size + space.children.size > MOST_ARCS:
            raise MemoryError
        for index in range(space.children.size):
            action, child = space.actions.data[index], space.children.data[index]
            node = self.node(child)
            if child in (0, number) or node.h == INFINITE:  # no plan without a loop takes this arc
                continue
            letter = letters.of(space.state(number), action)
            if is_first_time:
                arc = cython.cast(cython.pointer[Arc], self.arcs.claim(1))
                arc[0] = Arc(number, letter, node.last_arc)
                node.last_arc = self.arcs.size - 1
            self.offer(number, action, child, letters.cost.data[letter])
        return self.budget.spend(6 * space.children.size)

    def value_children(self) -> cython.int:
        """Those that are new, in one batch."""
        pending = self.pending
        pending.clear()
        for child in self.space.children.data[: self.space.children.size]:
            node = self.node(child)
            if not (node.is_reached or node.is_settled or node.h == INFINITE):
                node.is_settled = True
                pending.push(child)
        self.evaluate(pending.all())
        self.counts.evaluated += pending.size
        for index in range(pending.size):
            self.node(pending.data[index]).h = self.values.data[index]
            self.note_h(pending.data[index], self.values.data[index])
        return 0

    def offer(self, parent: i32, action: i32, child: i32, cost: i64) -> cython.int:
        """Open the child by this arc, if that is the first way there or a cheaper one."""
        node = self.node(child)
        g = capped_sum(self.node(parent).g, cost)
        if node.is_reached and g >= node.g:
            return 0
        if self.defers and not node.is_settled:
            node.h = max(node.h, self.heuristic.inherit(parent, action))
        node.g, node.is_reached = g, True
        self.space.link(child)[0] = Link(parent, action)
        return self.push(child)
