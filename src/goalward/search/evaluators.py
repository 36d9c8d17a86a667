"""The orders in which a lazy search takes its edges. Each evaluator fills queues of its own."""

import cython
from cython.cimports.goalward.heuristics.landmarks.landmark_count import LandmarkCount
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.search.evaluators import Expansion
from cython.cimports.goalward.search.open_lists.alternation import Alternation
from cython.cimports.goalward.search.open_lists.edge_queue import EdgeQueue, Edges
from cython.cimports.goalward.search.open_lists.novelty import Novelty, Rarity
from cython.cimports.goalward.search.state_space import NO_NODE, StateSpace
from cython.cimports.goalward.support.buffers import Longs
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    capped_sum,
    i32,
    i64,
    scramble,
    u64,
    u64p,
)

DEPTH_BITS = cython.declare(i32, 31)  # a node's depth is an i32
MOST_DISTANCE = cython.declare(i64, 2**30)  # so that it fits in a tie, above the depth
RANDOM_TIES = cython.declare(i64, 256)  # more would only make more buckets


class Evaluator:
    def attach(self, space: StateSpace, open_list: Alternation) -> cython.int:
        """Called once, for it to add its queues."""
        self.space = space
        return 0

    def follow(self, parent: i32, action: i32, child: i32) -> cython.int:
        """The search has reached a new node by this edge."""
        return 0

    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        """Queue the node's edges. True if it is the best that this evaluator has seen."""
        raise NotImplementedError


@cython.cclass
class ByHeuristic(Evaluator):
    """By h or, with a weight, by g + weight * h: one queue of all edges, one of the preferred."""

    weight: i64
    best: i64
    every: EdgeQueue
    preferred: EdgeQueue

    def __init__(self, weight: int = 0) -> None:
        self.weight, self.best = weight, INFINITE

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace, open_list: Alternation) -> cython.int:
        self.every, self.preferred = open_list.add_queue(False), open_list.add_queue(True)
        return Evaluator.attach(self, space, open_list)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        h = key = expansion.h
        if self.weight:
            key = capped_sum(expansion.g, self.weight * min(h, LARGEST // self.weight))
        self.every.push(key, 0, expansion.edges)
        self.preferred.push(key, 0, expansion.preferred)
        is_progress = h < self.best
        self.best = min(self.best, h)
        return is_progress


@cython.final
@cython.cclass
class ByLandmarks(ByHeuristic):
    """As ByHeuristic, with the landmark count for h. That depends on the path to a node."""

    landmarks: LandmarkCount
    bitsets: Longs  # by node: the landmarks that its path has accepted

    def __init__(self, landmarks: LandmarkCount, weight: int = 0) -> None:
        ByHeuristic.__init__(self, weight)
        self.landmarks = landmarks
        self.bitsets = Longs([0] * landmarks.words)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def accepted(self, node: i32) -> u64p:
        return cython.cast(u64p, self.bitsets.data) + node * self.landmarks.words

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def follow(self, parent: i32, action: i32, child: i32) -> cython.int:
        self.bitsets.resize(self.space.size() * self.landmarks.words, 0)
        self.landmarks.advance(self.accepted(parent), action, self.accepted(child))
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        node = expansion.node
        expansion.h = self.landmarks.value(self.space.state(node), self.accepted(node))
        return ByHeuristic.enqueue(self, expansion)


@cython.final
@cython.cclass
class ByNovelty(Evaluator):
    """Most novel among the states of equal h first (Corrêa and Seipp 2025); then by h and depth."""

    novelty: Novelty
    queue: EdgeQueue
    partition_of: Longs  # by node; -1 until it is expanded

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace, open_list: Alternation) -> cython.int:
        self.novelty, self.queue = Novelty(space.transitions), open_list.add_queue(False)
        self.partition_of = Longs()
        return Evaluator.attach(self, space, open_list)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        space, node, h = self.space, expansion.node, expansion.h
        self.partition_of.resize(space.size(), -1)
        self.partition_of.data[node] = h
        parent = space.link(node).parent
        is_alike = parent != NO_NODE and self.partition_of.data[parent] == h
        novelty = self.novelty.measure(
            space.state(node), h, space.state(parent) if is_alike else cython.NULL
        )
        tie = min(h, MOST_DISTANCE) << DEPTH_BITS | expansion.depth
        self.queue.push(novelty, tie, expansion.edges)
        return False


@cython.final
@cython.cclass
class ByRarity(Evaluator):
    """Rarest among the states of equal h first, then by h.

    A node counts as less rare with each edge that is taken, so its many edges crowd out no others.
    """

    rarity: Rarity
    queue: EdgeQueue

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace, open_list: Alternation) -> cython.int:
        self.rarity, self.queue = Rarity(space.transitions), open_list.add_queue(False)
        self.queue.ages = True
        return Evaluator.attach(self, space, open_list)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        rarity = self.rarity.measure(self.space.state(expansion.node), expansion.h, cython.NULL)
        self.queue.push(rarity, expansion.h, expansion.edges)
        return False


@cython.final
@cython.cclass
class ByType(Evaluator):
    """One random edge of each node, evenly over the types of (h, depth) (Xie et al. 2014)."""

    queue: EdgeQueue
    visits: dict[int, int]  # by type
    random: u64

    def __init__(self, seed: int) -> None:
        self.visits, self.random = {}, seed

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def attach(self, space: StateSpace, open_list: Alternation) -> cython.int:
        self.queue = open_list.add_queue(False)
        return Evaluator.attach(self, space, open_list)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enqueue(self, expansion: cython.pointer[Expansion]) -> cython.bint:
        edges, random = expansion.edges, cython.address(self.random)
        if edges.first < edges.end:
            # Each type's k-th node waits for round k, so that rare types are tried as often.
            kind: u64 = scramble(expansion.h) + expansion.depth
            visits = self.visits[kind] = self.visits.get(kind, 0) + 1
            place = edges.first + draw(random, edges.end - edges.first)
            self.queue.push(
                visits, draw(random, RANDOM_TIES), Edges(edges.parent, place, place + 1)
            )
        return False
