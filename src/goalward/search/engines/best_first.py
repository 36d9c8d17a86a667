"""The one best-first loop: uniform-cost, greedy, A* and weighted A* differ only in their weights.

It tests for the goal on removal. Ties go to the least h, then to the oldest node.

No path's cost is ever cut off. Where it might outgrow a word, or depends on the states, an
ExactFrontier keeps it. Only a weighted h can saturate, which leaves a key too low and so spoils no
proof.

A heuristic with a `batch_size`, such as a neural network, needs more states at once than one
expansion yields. The search then expands the best nodes until a batch is full, and holds back the
arcs to the new ones meanwhile (K-best-first search, Felner et al. 2003).
"""

from typing import Any

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import NO_H, Counts
from cython.cimports.goalward.search.observed import ObservedEngine
from cython.cimports.goalward.search.open_lists.exact_frontier import ExactFrontier
from cython.cimports.goalward.search.open_lists.frontier import NO_ITEM, Frontier
from cython.cimports.goalward.search.pruning.poorer_states import PoorerStates
from cython.cimports.goalward.search.pruning.stubborn_sets import StubbornSets
from cython.cimports.goalward.search.pruning.symmetries import Symmetries
from cython.cimports.goalward.search.state_space import NO_NODE, Link, StateSpace
from cython.cimports.goalward.states.step_costs import StepCosts
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.native import (
    INFINITE,
    LANES,
    LARGEST,
    copy_words,
    i32,
    i64,
    prefetch,
    u8,
    u64p,
)
from cython.cimports.goalward.support.queues import Heap

from goalward.search.weights import A_STAR, UNIFORM_COST, Weights

# `is_settled` is false while h is only a lower bound on a deferred heuristic's value.
SearchNode = cython.struct(g=i64, h=i64, status=u8, is_settled=cython.char, is_counted=cython.char)
Arc = cython.struct(parent_g=i64, parent=i32, action=i32, child=i32)

NEW = cython.declare(u8, 0)
VALUED = cython.declare(u8, 1)  # h is known or on its way, but no path has been offered
OPEN = cython.declare(u8, 2)
CLOSED = cython.declare(u8, 3)
DEAD = cython.declare(u8, 4)

LONGEST_PATH = 2**31  # in steps, as there are no more nodes
MOST_FORESEEN = cython.declare(i64, 4 * LANES)  # nodes looked at to fill one batch


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def weighted(value: i64, weight: i64) -> i64:
    return value * weight if weight <= 1 or value <= LARGEST // weight else LARGEST


@cython.final
@cython.cclass
class BestFirst(ObservedEngine):
    frontier: Frontier
    exact: ExactFrontier  # if there is one, it takes the place of `frontier` and of each node's g
    poorer: PoorerStates  # or None
    g_weight: i64
    h_weight: i64
    reopens: cython.bint
    defers: cython.bint  # h is computed only when a node comes first
    has_started: cython.bint

    # If it orders by f = g + h, each rise of the key begins an f-layer.
    orders_by_f: cython.bint
    keys_in_unit = cython.declare(object)  # what one cost unit of g adds to a key
    top_key: i64
    top_exact_key = cython.declare(object)

    # For evaluating in batches.
    pending: Ints
    spare_actions: Ints
    spare_children: Ints
    n_valued: i64
    n_used: i64
    batch_size: i64  # above 1 if a batch is filled by several expansions
    heap: Heap  # then it takes the place of `frontier`, whose buckets pay only if keys repeat
    held: Records  # of Arc: those to the nodes of that batch

    def __init__(
        self,
        transitions: Transitions,
        heuristic: Heuristic | None,
        counts: Counts,
        weights: Weights = A_STAR,
        reopen: bool = True,
        tree: bool = False,
        stubborn: StubbornSets | None = None,
        symmetries: Symmetries | None = None,
        poorer: Any = None,
    ) -> None:
        space = StateSpace(transitions, cython.sizeof(SearchNode), tree, stubborn, symmetries)
        ObservedEngine.__init__(self, space, heuristic, counts)
        if heuristic is None:
            weights = UNIFORM_COST
        self.optimal = weights.flaw(heuristic, reopen or tree) is None and self.costs_are_safe()
        self.orders_by_f = heuristic is None or weights == A_STAR
        self.reopens = reopen and weights.g > 0
        self.defers = weights.g > 0 and weights.h > 0 and self.heuristic.deferred
        self._choose_frontier(weights, heuristic and heuristic.unit)
        self.poorer = poorer if self.exact is None else None  # it needs each g in a word
        self.top_key = self.top_exact_key = -1
        self.pending, self.spare_actions, self.spare_children = Ints(), Ints(), Ints()
        self.batch_size = getattr(heuristic, "batch_size", 1)
        self.held = Records(cython.sizeof(Arc))

    def _choose_frontier(self, weights: Weights, h_unit: Any) -> None:
        """A greedy search whose heuristic counts steps has no use for costs that vary."""
        task = self.task
        costs: Any = None
        if self.costs_vary() and (weights.g or h_unit):
            costs = StepCosts(self.transitions)
        g_unit = task.scale.exact_unit if costs is None else costs.unit
        weights = weights.in_one_unit(g_unit, h_unit or task.cost_unit)
        self.frontier = Frontier(self.budget)
        self.keys_in_unit = weights.g * (task.cost_unit // g_unit)
        dearest_path = LONGEST_PATH * max(max(task.cost, default=1), 1)
        is_wide = task.is_rounded or max(max(weights.g, 1) * dearest_path, weights.h) > LARGEST
        if costs is not None or is_wide:
            self.exact = ExactFrontier(costs or StepCosts(self.transitions), weights, self.space)
            weights = Weights(min(weights.g, 1), min(weights.h, 1))
        self.g_weight, self.h_weight = weights

    def waiting(self) -> list[int]:
        if self.exact is not None:
            return self.exact.in_order()
        return [number for key, number in self.frontier.in_order() if self.is_current(number, key)]

    def reconsider(self) -> None:
        """The heuristic has improved: ask it again about each open node, when that comes up."""
        self.budget.spend(3 * self.space.size())
        for number in range(self.space.size()):
            self.node(number).is_settled = False

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i32) -> cython.pointer[SearchNode]:
        return cython.cast(cython.pointer[SearchNode], self.space.payload(number))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        if not self.has_started:
            self.start()
        number = self.pop()
        if self.held.size and self.must_wait(number):
            self.release()
            return False
        if number == NO_ITEM:
            return True
        node = self.node(number)
        if not node.is_settled and not self.settle(number):
            return False
        node.status = CLOSED
        g = node.g
        if not self.enter(number, self.h_of(number)):
            return True
        if self.poorer is not None and self.poorer.prunes(self.space.state(number), g):
            return False
        if self.heap is not None:
            return self.expand_for_batch(number, g)
        if not self.defers:
            self.space.upcoming = self.frontier.first()
        self.expand(number)
        if self.heuristic is not None and not self.defers:
            self.value_children()
        actions, children = self.space.actions, self.space.children
        for index in range(children.size):
            if self.observer is None:
                self.offer(number, g, actions.data[index], children.data[index])
            else:
                self.offer_aloud(number, g, actions.data[index], children.data[index])
        return False

    @cython.cfunc
    def start(self) -> cython.int:
        self.has_started = True
        if self.batch_size > 1 and self.observer is None:  # a trace shows the textbook's order
            self.heap, self.rank = Heap(), None
        node = self.node(0)
        node.is_settled = node.is_counted = True
        if self.heuristic is not None:
            node.h = self.heuristic.refine(self.space.state(0), 0, NO_NODE, -1, INFINITE).value
            self.counts.evaluated += 1
            self.note_h(0, node.h)
            if node.h == INFINITE:
                node.status = DEAD
                return self.enter(0, node.h)
        node.status = OPEN
        return self.push(0)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def offer(self, parent: i32, parent_g: i64, action: i32, child: i32) -> cython.int:
        """Open the child by this edge, if that is the first way there or a cheaper one."""
        node = self.node(child)
        g = parent_g + self.task.cost.data[action]
        if node.status >= OPEN and not self.shortens(parent, action, child, g):
            return 0
        if node.status == CLOSED:
            if not self.reopens:
                return 0
            self.counts.reopened += 1
        if self.defers and not node.is_settled:
            node.h = max(node.h, self.inherited_h(parent, action, child))
        elif node.status < OPEN and not self.accept_value(child):
            return 0
        if self.exact is None:
            assert g <= LARGEST
            node.g = g
        else:
            self.exact.adopt(parent, action, child)
        self.space.link(child)[0] = Link(parent, action)
        keeps_its_key = node.status == OPEN and not self.g_weight
        node.status = OPEN
        return 0 if keeps_its_key else self.push(child)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def shortens(self, parent: i32, action: i32, child: i32, g: i64) -> cython.bint:
        """Whether this is a cheaper path to a node that was offered one before."""
        node = self.node(child)
        if self.exact is None:
            return g < node.g and node.status != DEAD
        return node.status != DEAD and self.exact.shortens(parent, action, child)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def accept_value(self, number: i32) -> cython.bint:
        """Count the h that a batch has left in a new node. False for a dead end."""
        node = self.node(number)
        node.is_settled = True
        if self.heuristic is None:
            return True
        node.is_counted = True
        self.n_used += 1
        self.counts.evaluated += 1
        self.note_h(number, node.h)
        if node.h == INFINITE:
            node.status = DEAD
        return node.h != INFINITE

    @cython.cfunc
    def offer_aloud(self, parent: i32, parent_g: i64, action: i32, child: i32) -> cython.int:
        """Tell the observer what `offer` does."""
        node = self.node(child)
        status = node.status
        g = parent_g + self.task.cost.data[action]
        is_shorter = status >= OPEN and self.shortens(parent, action, child, g)
        self.offer(parent, parent_g, action, child)
        if node.status == DEAD:
            self.observer.reach(action, child, "dead end", INFINITE)
            return 0
        fate = "discarded"
        if status < OPEN:
            fate = "new"
        elif is_shorter and node.status == OPEN:
            fate = "reopened" if status == CLOSED else "improved"
        is_bound = self.defers and not node.is_settled
        self.observer.reach(action, child, fate, self.h_of(child), is_bound)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def h_of(self, number: i32) -> i64:
        return self.node(number).h if self.heuristic is not None else NO_H

    # The open list. A node whose key changes is pushed again, and its old entry is skipped.

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def key(self, node: cython.pointer[SearchNode]) -> i64:
        return weighted(node.g, self.g_weight) + weighted(node.h, self.h_weight)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_current(self, number: i32, key: i64) -> cython.bint:
        return self.node(number).status == OPEN and self.key(self.node(number)) == key

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def push(self, number: i32) -> cython.int:
        node = self.node(number)
        h = node.h if self.h_weight else 0
        if self.exact is not None:
            return self.exact.push(number, h)
        if self.heap is not None:
            return self.heap.push(self.key(node), h if self.g_weight else number, number)
        return self.frontier.push(self.key(node), h, number)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-2, check=False)
    def pop(self) -> i32:
        """The best open node, or NO_ITEM."""
        if self.exact is not None:
            number = self.exact.pop()
            if (
                number != NO_ITEM
                and self.exact.key(number) > self.top_exact_key
                and not self.held.size
            ):
                self.top_exact_key = self.exact.key(number)
                self.begin_layer(self.top_exact_key)
            return number
        while self.heap.size if self.heap is not None else not self.frontier.is_empty():
            if self.heap is not None:
                key = self.heap.top().key
                number = cython.cast(i32, self.heap.pop())
            else:
                key = self.frontier.least_key()
                number = self.frontier.pop()
            if self.is_current(number, key):
                if key > self.top_key and not self.held.size:
                    self.top_key = key
                    self.begin_layer(key)
                return number
        return NO_ITEM

    @cython.cfunc
    def begin_layer(self, key: object) -> cython.int:
        if self.orders_by_f:
            if self.heap is None:  # otherwise later layers are among those expanded
                self.counts.expanded_below_cost = self.counts.expanded
            self.note_lower_bound(min(key // self.keys_in_unit, LARGEST))
        return 0

    # Deferred heuristics.

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def inherited_h(self, parent: i32, action: i32, child: i32) -> i64:
        if self.space.follows(parent, action, child):
            return self.heuristic.inherit(parent, action)
        # The parent's landmarks are about other facts than those of this twin.
        return max(self.node(parent).h - self.task.cost.data[action], 0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def settle(self, number: i32) -> cython.bint:
        """Compute the node's h. False if it then no longer comes first."""
        node, link = self.node(number), self.space.link(number)
        can_inherit = link.parent != NO_NODE and self.space.follows(
            link.parent, link.action, number
        )
        parent = link.parent if can_inherit else NO_NODE
        h = self.heuristic.refine(self.space.state(number), number, parent, link.action, node.h)
        self.counts.evaluated += not node.is_counted
        node.is_counted, node.is_settled = True, h.is_final
        self.note_h(number, h.value)
        if h.value <= node.h:
            return True
        if h.value == INFINITE:
            node.status = DEAD
            return self.enter(number, h.value)
        node.h = h.value
        self.push(number)
        if self.observer is not None:
            self.observer.take(self, number, "put back", h.value, not h.is_final)
        return False

    # Evaluation in batches.

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def value_children(self) -> cython.int:
        pending = self.pending
        pending.clear()
        self.gather(INFINITE)
        if not pending.size:
            return 0
        if self.heuristic.gains_from_batches() and not self.space.tree:
            self.fill_lanes()
        self.evaluate(pending.all())
        self.n_valued += pending.size
        for index in range(pending.size):
            self.node(pending.data[index]).h = self.values.data[index]
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def gather(self, room: i64) -> cython.int:
        """Add the new children to `pending`, until it has this many."""
        for child in self.space.children.data[: self.space.children.size]:
            if self.node(child).status == NEW and self.pending.size < room:
                self.node(child).status = VALUED
                self.pending.push(child)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def fill_lanes(self) -> cython.int:
        """Give the batch's idle lanes to the children of nodes that will be expanded soon.

        Their values are only remembered, so neither the order of the search nor its counts change.
        """
        n_unused = self.n_valued - self.n_used
        if 2 * n_unused + LANES > self.n_used:
            return 0  # a third of the guesses have been in vain
        room = (self.pending.size + LANES - 1) // LANES * LANES
        self.swap_expansion()
        for _ in range(MOST_FORESEEN):
            number = self.frontier.foresee()
            if number == NO_ITEM:
                break
            if self.node(number).status == OPEN:
                before = self.pending.size
                self.space.expand(number)
                self.gather(room)
                family = self.pending.size - before
                if self.pending.size + family > room or self.pending.size == room:
                    break  # another of this size would not fit
        self.swap_expansion()
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def swap_expansion(self) -> cython.void:
        """Set the space's last expansion aside, or bring it back."""
        space = self.space
        space.actions, self.spare_actions = self.spare_actions, space.actions
        space.children, self.spare_children = self.spare_children, space.children

    # Batches that take several expansions to fill.

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def expand_for_batch(self, parent: i32, g: i64) -> cython.int:
        """Offer the children that have a value already, and add the others to the batch."""
        if self.heap.size:
            self.space.upcoming = self.heap.top().item
            for entry in self.heap.entries[1 : min(self.heap.size, 3)]:  # one comes after that
                prefetch(self.space.state(entry.item))
        self.expand(parent)
        actions, children = self.space.actions, self.space.children
        self.gather(INFINITE)
        for index in range(children.size):
            arc = Arc(g, parent, actions.data[index], children.data[index])
            if self.node(arc.child).status == VALUED:
                cython.cast(cython.pointer[Arc], self.held.claim(1))[0] = arc
            else:
                self.offer(parent, g, arc.action, arc.child)
        another_fits = self.pending.size + children.size <= self.batch_size
        return 0 if another_fits else self.release()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def must_wait(self, number: i32) -> cython.bint:
        """No search ends while arcs are held. A goal goes back, as they may lead to a better."""
        if number == NO_ITEM:
            return True
        if not (self.g_weight and self.transitions.is_goal(self.space.state(number))):
            return False
        self.push(number)
        return True

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def release(self) -> cython.int:
        """Evaluate the batch, and offer its nodes."""
        pending, words = self.pending, self.space.words
        self.batch.clear()
        states = cython.cast(u64p, self.batch.claim(pending.size * words))
        for index in range(pending.size):
            copy_words(states + index * words, self.space.state(pending.data[index]), words)
        self.values.resize(pending.size, 0)
        self.heuristic.evaluate(states, pending.size, self.values.data)
        for index in range(pending.size):
            self.node(pending.data[index]).h = self.values.data[index]
        for arc in cython.cast(cython.pointer[Arc], self.held.memory)[: self.held.size]:
            self.offer(arc.parent, arc.parent_g, arc.action, arc.child)
        pending.clear()
        self.held.clear()
        return 0
