"""The one best-first loop: uniform-cost, greedy, A* and weighted A* differ only in their weights.

It tests for the goal on removal. Ties go to the least h, then to the oldest node.
"""

import cython
from cython.cimports.goalward.core.buffers import Ints, Longs
from cython.cimports.goalward.core.native import INFINITE, LANES, LARGEST, i32, i64
from cython.cimports.goalward.core.space import Link, StateSpace
from cython.cimports.goalward.core.stubborn import StubbornSets
from cython.cimports.goalward.core.symmetries import Symmetries
from cython.cimports.goalward.core.transitions import Transitions
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.search.frontier import Frontier
from cython.cimports.goalward.search.textbook import Textbook

# `settled` is false while h is only a lower bound on a deferred heuristic's value.
Node = cython.struct(g=i64, h=i64, status=cython.char, settled=cython.char, counted=cython.char)
NODE_WORDS = 3

NEW = cython.declare(cython.char, 0)
VALUED = cython.declare(cython.char, 1)  # h is known or on its way, but no path has been offered
OPEN = cython.declare(cython.char, 2)
CLOSED = cython.declare(cython.char, 3)
DEAD = cython.declare(cython.char, 4)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def weighted(value: i64, weight: i64) -> i64:
    return value * weight if weight <= 1 or value <= LARGEST // weight else LARGEST


@cython.final
@cython.cclass
class BestFirst(Textbook):
    """Orders nodes by g_weight * g + h_weight * h. Only plans cheaper than `bound` are sought."""

    frontier: Frontier
    g_weight: i64
    h_weight: i64
    reopen: cython.bint
    defers: cython.bint
    bound = cython.declare(i64, visibility="public")
    started: cython.bint
    top_key = cython.declare(i64, visibility="readonly")
    pending: Ints
    spare_actions: Ints
    spare_children: Ints
    n_valued: i64
    n_used: i64

    def __init__(
        self,
        transitions: Transitions,
        heuristic: Heuristic | None,
        counts: Counts,
        g_weight: int = 1,
        h_weight: int = 1,
        reopen: bool = True,
        tree: bool = False,
        stubborn: StubbornSets | None = None,
        symmetries: Symmetries | None = None,
    ) -> None:
        space = StateSpace(transitions, NODE_WORDS, tree, stubborn, symmetries)
        Textbook.__init__(self, space, heuristic, counts)
        self.frontier = Frontier(self.budget)
        self.g_weight = g_weight
        self.h_weight = h_weight if heuristic is not None else 0
        self.reopen = reopen
        self.defers = self.g_weight > 0 and self.h_weight > 0 and self.heuristic.deferred
        self.bound = INFINITE
        self.top_key = -1
        self.pending, self.spare_actions, self.spare_children = Ints(), Ints(), Ints()
        self.optimal = g_weight > 0 and (
            not self.h_weight
            or (
                h_weight <= g_weight
                and self.heuristic.admissible
                and (reopen or tree or self.heuristic.consistent)
            )
        )

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i32) -> cython.pointer[Node]:
        return cython.cast(cython.pointer[Node], self.space.payload(number))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def key(self, node: cython.pointer[Node]) -> i64:
        return weighted(node.g, self.g_weight) + weighted(node.h, self.h_weight)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def h_of(self, node: cython.pointer[Node]) -> i64:
        return node.h if self.heuristic is not None else -1

    @cython.cfunc
    @cython.inline
    def push(self, number: i32) -> cython.int:
        node = self.node(number)
        return self.frontier.push(self.key(node), node.h if self.h_weight else 0, number)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        if not self.started:
            self.start()
        space = self.space
        number = self.frontier.pop()
        if number < 0:
            return True
        node = self.node(number)
        key = self.frontier.key
        if node.status != OPEN or self.key(node) != key:
            return False  # an entry that a better one has replaced
        if key > self.top_key and self.g_weight == self.h_weight + (self.heuristic is None):
            self.top_key = key
            self.counts.expanded_below_cost = self.counts.expanded
            if self.optimal:
                self.counts.lower_bound = max(self.counts.lower_bound, key // self.g_weight)
        if not node.settled and not self.settle(number):
            return False
        node.status = CLOSED
        g = node.g
        if not self.enter(number, self.h_of(node), False):
            if self.g_weight > 1 and key >= LARGEST:
                self.optimal = False  # keys this large are no longer told apart
            return True
        if not self.defers:
            space.upcoming = self.frontier.first()
        self.expand(number)
        if self.heuristic is not None and not self.defers:
            self.value_children()
        for index in range(space.children.size):
            if self.observer is None:
                self.offer(number, g, space.actions.data[index], space.children.data[index])
            else:
                self.offer_aloud(number, g, space.actions.data[index], space.children.data[index])
        return False

    def waiting(self) -> list[int]:
        return [
            number
            for key, _, number in self.frontier.in_order()
            if self.node(number).status == OPEN and self.key(self.node(number)) == key
        ]

    def reconsider(self) -> None:
        """The heuristic has improved: ask it again about each open node, when that comes up."""
        self.budget.spend(3 * self.space.registry.size)
        for number in range(self.space.registry.size):
            self.node(number).settled = False

    def sample(self, count: int) -> Longs:
        """The initial state, and states spread over those generated most recently."""
        size = self.space.registry.size
        nodes = range(size - 1, size // 2, -max(1, size // (2 * count)))
        return self.space.copy_of([0, *sorted(nodes, key=lambda node: node * 40503 % 65536)])

    @cython.cfunc
    def start(self) -> cython.int:
        self.started = True
        node = self.node(0)
        node.settled = node.counted = True
        if self.heuristic is not None:
            state = self.space.state(0)
            node.h = self.heuristic.refine(state, 0, -1, -1, INFINITE)
            self.counts.evaluated += 1
            self.counts.initial_h = node.h
            if self.is_dead_end(node.h):
                node.status = DEAD
                return self.enter(0, node.h, True)
        node.status = OPEN
        return self.push(0)

    @cython.cfunc
    def offer(self, parent: i32, parent_g: i64, action: i32, child: i32) -> cython.int:
        node = self.node(child)
        g = parent_g + self.task.cost.data[action]
        if node.status >= OPEN and (g >= node.g or node.status == DEAD):
            return 0
        if g > LARGEST:
            self.exhaustive = False
            return 0
        if g >= self.bound:
            return 0
        if node.status == CLOSED:
            if not self.reopen:
                return 0
            self.counts.reopened += 1
        is_queued = node.status == OPEN
        if self.defers and not node.settled:
            if self.space.follows(parent, action, child):
                node.h = max(node.h, self.heuristic.inherit(parent, action))
            else:
                node.h = max(node.h, self.node(parent).h - self.task.cost.data[action])
        elif node.status < OPEN:
            node.settled = True
            if self.heuristic is not None:
                node.counted = True
                self.n_used += 1
                self.counts.evaluated += 1
                if self.is_dead_end(node.h):
                    node.status = DEAD
                    return 0
        node.g = g
        node.status = OPEN
        self.space.link(child)[0] = Link(parent, action)
        return 0 if is_queued and not self.g_weight else self.push(child)

    @cython.cfunc
    def offer_aloud(self, parent: i32, parent_g: i64, action: i32, child: i32) -> cython.int:
        """Tell the observer what `offer` does."""
        node = self.node(child)
        status, g = node.status, node.g
        self.offer(parent, parent_g, action, child)
        if node.status == DEAD:
            self.observer.reach(action, child, "dead end", INFINITE)
            return 0
        fate = "discarded"
        if status < OPEN <= node.status:
            fate = "new"
        elif node.g < g:
            fate = "reopened" if status == CLOSED else "improved"
        self.observer.reach(action, child, fate, self.h_of(node), self.defers and not node.settled)
        return 0

    @cython.cfunc
    def settle(self, number: i32) -> cython.bint:
        """Compute a deferred heuristic. False if the node no longer comes first."""
        node = self.node(number)
        link = self.space.link(number)
        state = self.space.state(number)
        parent = (
            link.parent if number and self.space.follows(link.parent, link.action, number) else -1
        )
        h = self.heuristic.refine(state, number, parent, link.action, node.h)
        self.counts.evaluated += not node.counted
        node.counted = True
        node.settled = self.heuristic.settled
        if self.is_dead_end(h):
            node.status = DEAD
            self.enter(number, h, True)
        elif h <= node.h:
            return True
        else:
            node.h = h
            self.push(number)
            if self.observer is not None:
                self.observer.take(self, number, "put back", h, not node.settled)
        return False

    @cython.cfunc
    def value_children(self) -> cython.int:
        pending = self.pending
        pending.size = 0
        self.gather(INFINITE)
        if not pending.size:
            return 0
        if self.heuristic.uses_lanes and not self.space.tree:
            self.fill_lanes()
        self.evaluate(pending)
        self.n_valued += pending.size
        for index in range(pending.size):
            self.node(pending.data[index]).h = self.values.data[index]
        return 0

    @cython.cfunc
    def gather(self, room: i64) -> cython.int:
        for child in self.space.children.data[: self.space.children.size]:
            if self.node(child).status == NEW and self.pending.size < room:
                self.node(child).status = VALUED
                self.pending.push(child)
        return 0

    @cython.cfunc
    def fill_lanes(self) -> cython.int:
        """Give idle lanes to the children of nodes that will be expanded soon.

        Their values are only remembered, so neither the order of the search nor its counts change.
        """
        space = self.space
        room = (self.pending.size + LANES - 1) // LANES * LANES
        if 2 * (self.n_valued - self.n_used) + LANES > self.n_used:
            return 0  # too many guesses have gone unused so far
        space.actions, self.spare_actions = self.spare_actions, space.actions
        space.children, self.spare_children = self.spare_children, space.children
        for _ in range(4 * LANES):
            number = self.frontier.foresee()
            if number < 0:
                break
            if self.node(number).status == OPEN:
                before = self.pending.size
                space.expand(number)
                self.gather(room)
                if 2 * self.pending.size - before > room or self.pending.size == room:
                    break  # another family of this size would not fit
        space.actions, self.spare_actions = self.spare_actions, space.actions
        space.children, self.spare_children = self.spare_children, space.children
        return 0
