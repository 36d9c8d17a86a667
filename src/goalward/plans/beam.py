"""Beam search for a plan below a bound. A layer fills the lanes of a bit-parallel heuristic."""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.dice import shuffle
from cython.cimports.goalward.search.engine import Counts, Engine
from cython.cimports.goalward.search.state_space import Link, StateSpace
from cython.cimports.goalward.support.buffers import Ints, Lists, row_at
from cython.cimports.goalward.support.native import (
    INFINITE,
    LANES,
    LARGEST,
    capped_sum,
    i32,
    i64,
    u64,
)
from cython.cimports.goalward.support.queues import Heap

BeamNode = cython.struct(g=i64, h=i64, depth=i32, is_reached=cython.char)

# Sums are of whole numbers, since a compiler may fuse those of floats and so change the order.
FINENESS = cython.declare(i64, 16)  # of ranks, in a unit of cost


@cython.final
@cython.cclass
class BeamSearch(Engine):
    """Nodes are expanded, in order of g + weight * h, until the next layer has `width` nodes.

    If it `is_choosy`, other actions than the preferred get only the room that those leave.
    It gives up after `patience` layers in which h has not fallen, and never proves anything.
    """

    bound: i64
    width: i64
    weight: cython.double
    is_choosy: cython.bint
    patience: i64
    random: u64

    depth: i32
    least_h: i64
    progress_depth: i64  # that of `least_h`
    layer: Ints  # its nodes
    n_evaluated: i64  # of those
    ranking: Heap  # their places in the layer
    preferred: Lists  # by place
    parents: Ints  # the layer before
    expanded: Ints  # of those
    relaxed_plan: Ints

    def __init__(
        self,
        heuristic: Heuristic,
        counts: Counts,
        *,
        bound: int,
        width: int,
        weight: float,
        is_choosy: bool,
        patience: int,
        seed: int,
    ) -> None:
        space = StateSpace(heuristic.transitions, cython.sizeof(BeamNode))
        Engine.__init__(self, space, heuristic, counts)
        self.exhaustive = False
        self.bound, self.width, self.weight, self.is_choosy = bound, width, weight, is_choosy
        self.patience, self.random, self.least_h = patience, seed % 2**64, INFINITE
        self.layer, self.parents, self.expanded = Ints([0]), Ints(), Ints()
        self.preferred, self.ranking, self.relaxed_plan = Lists(), Heap(), Ints()
        self.node(0).is_reached = True

    def progress(self) -> tuple[float, float]:
        """Of the best node expanded last: g in parts of the bound, and h in parts of s0's."""
        if not self.expanded.size:
            return 0, 1
        leader = self.node(self.expanded.data[0])
        bound: cython.double = self.bound
        first_h: cython.double = max(self.node(0).h, 1)
        return leader.g / bound, leader.h / first_h

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i32) -> cython.pointer[BeamNode]:
        return cython.cast(cython.pointer[BeamNode], self.space.payload(number))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        if self.n_evaluated == self.layer.size:
            self.descend()
            return not self.layer.size or self.depth > self.progress_depth + self.patience
        first = self.n_evaluated
        nodes = row_at(self.layer.data + first, min(self.layer.size - first, LANES))
        for number in nodes.data[: nodes.size]:
            g = self.node(number).g
            if g < self.bound and self.transitions.is_goal(self.space.state(number)):
                self.bound = g
                return self.succeed(number)
        self.evaluate(nodes)
        self.counts.evaluated += nodes.size
        self.n_evaluated += nodes.size
        for lane in range(nodes.size):
            self.rank(first + lane, lane)
        return False

    @cython.cfunc
    def rank(self, place: i64, lane: i32) -> cython.int:
        """Ties go to the child of the better parent."""
        number, h = self.layer.data[place], self.values.data[lane]
        g, self.node(number).h = self.node(number).g, h
        if h < self.least_h:
            self.least_h, self.progress_depth = h, self.depth
        # A value in costs is seldom so much too high that three fifths of it would be.
        if h != INFINITE and (self.heuristic.unit is None or g + h - 2 * h // 5 < self.bound):
            weighted: cython.double = FINENESS * self.weight * h
            f = FINENESS * min(g, LARGEST // FINENESS)
            f += cython.cast(i64, weighted) if weighted < LARGEST // 2 else LARGEST // 2
            self.ranking.push(f, place, place)
            if self.is_choosy:
                self.heuristic.preferred_in(lane, self.relaxed_plan)
                for action in self.relaxed_plan.data[: self.relaxed_plan.size]:
                    if self.transitions.allows(self.space.state(number), action):
                        self.preferred.push(action)
                self.budget.spend(10 * self.relaxed_plan.size)
        self.preferred.end_row()
        return self.budget.spend(100)

    @cython.cfunc
    def descend(self) -> cython.int:
        """Make the next layer."""
        space = self.space
        self.parents, self.layer = self.layer, self.parents
        self.layer.clear()
        self.expanded.clear()
        self.n_evaluated = 0
        self.depth += 1
        while self.ranking.size and self.layer.size < self.width:
            place = self.ranking.pop()
            parent = self.parents.data[place]
            self.expanded.push(parent)
            if self.is_choosy:
                space.actions.assign(self.preferred.of(place))
            else:
                space.list_actions(parent, space.actions)
            self.generate(parent)
        self.counts.expanded += self.expanded.size
        for parent in self.expanded.data[: self.expanded.size]:
            if self.is_choosy and self.layer.size < self.width:
                space.list_actions(parent, space.actions)
                self.generate(parent)
        self.layer.truncate(min(self.layer.size, self.width))
        self.ranking.clear()
        self.preferred.clear()
        return 0

    @cython.cfunc
    def generate(self, parent: i32) -> cython.int:
        """Add to the layer the children, by the space's actions, that are new or cheaper."""
        space = self.space
        shuffle(cython.address(self.random), space.actions.all())
        self.budget.spend(50 + 4 * space.actions.size)
        space.actions.truncate(min(space.actions.size, self.width))
        space.generate(parent)
        self.counts.generated += space.children.size
        for index in range(space.children.size):
            child, action = space.children.data[index], space.actions.data[index]
            g = capped_sum(self.node(parent).g, self.task.cost.data[action])
            node = self.node(child)
            if g < self.bound and (not node.is_reached or g < node.g):
                if node.depth != self.depth:
                    self.layer.push(child)
                node.g, node.depth, node.is_reached = g, self.depth, True
                space.link(child)[0] = Link(parent, action)
        return self.budget.spend(20 * space.children.size)
