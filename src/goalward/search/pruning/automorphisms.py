"""Finds generators of a task's symmetries, by individualisation and refinement on counted work.

Facts are individualised one by one until each is alone in its cell. Then, from the last back to
the first, each is tried against the others of its cell. Only the vertices on which the two
partitions differ are looked at, so a generator costs about as much as it moves (Darga, Sakallah
and Markov 2008). Some symmetries may be missed, but each that is found has been checked.
"""

import cython
from cython.cimports.goalward.search.pruning.colour_refinement import Partition
from cython.cimports.goalward.search.pruning.symmetries import (
    Symmetries,
    SymmetryGenerators,
    TwinActions,
)
from cython.cimports.goalward.search.pruning.task_graph import TaskGraph
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, row_at
from cython.cimports.goalward.support.native import bit, i32, i32p, i64, u8p

from goalward.search.pruning.permutations import Symmetry, small_group, with_conjugates
from goalward.task.features import Features

SUPPORTS = Features.CLASSICAL  # what TaskGraph shows
WORK = 100_000_000  # about 0.15 s, which is lost if the task has no symmetries
WORK_PER_MENTION = 200  # about what the graph and its first refinement take
CONJUGATING_WORK = 20_000_000
MOST_GENERATORS = 120  # each is tried on every generated state
STAYS = cython.declare(i32, -1)


@cython.final
@cython.cclass
class Orbits:
    """The vertices that the generators so far can map to each other, as a union-find forest."""

    pool: Pool
    parent: i32p  # -1 for a root
    size: i32p  # by root

    def __init__(self, n_vertices: i32) -> None:
        self.pool = Pool()
        self.parent, self.size = self.pool.ints(n_vertices, -1), self.pool.ints(n_vertices, 1)

    @cython.cfunc
    @cython.exceptval(check=False)
    def root(self, vertex: i32) -> i32:
        while self.parent[vertex] >= 0:
            vertex = self.parent[vertex]
        return vertex

    @cython.cfunc
    @cython.exceptval(check=False)
    def unite(self, vertex: i32, other: i32) -> cython.void:
        larger, smaller = self.root(vertex), self.root(other)
        if self.size[larger] < self.size[smaller]:
            larger, smaller = smaller, larger
        if larger != smaller:
            self.parent[smaller] = larger
            self.size[larger] += self.size[smaller]


@cython.final
@cython.cclass
class Matcher:
    """Grows two partitions in step. A vertex of `source` maps to its cell's vertex in `target`."""

    graph: TaskGraph
    budget: Budget
    stop: i64
    source: Partition
    target: Partition
    pool: Pool
    suspects: Ints  # vertices that have changed cell in either partition, perhaps more than once
    moved: Ints  # the vertices that have an image
    image: i32p  # by vertex, or STAYS
    edges_to: u8p  # by vertex: a bit for each label of an edge from the vertex at hand

    def __init__(self, source: Partition, stop: i64) -> None:
        self.graph, self.budget, self.stop = source.graph, source.budget, stop
        self.source, self.target = source, Partition(source.graph, source.budget)
        self.pool = Pool()
        self.suspects, self.moved = Ints(), Ints()
        self.image = self.pool.ints(self.graph.size, STAYS)
        self.edges_to = self.pool.flags(self.graph.size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def undo(self, trail_size: i64) -> cython.void:
        self.source.undo(trail_size)
        self.target.undo(trail_size)

    @cython.cfunc
    def automorphism(self, vertex: i32, other: i32) -> dict[int, int]:
        """One that maps the vertex to the other, as the vertices that it moves; empty if none."""
        before = self.source.trail.size
        self.suspects.clear()
        found = {}
        if self.pair(vertex, other) and self.settle_differences() and self.is_automorphism():
            found = {moved: self.image[moved] for moved in self.moved.data[: self.moved.size]}
        while self.moved.size:
            self.image[self.moved.pop()] = STAYS
        self.undo(before)
        return found

    @cython.cfunc
    def pair(self, vertex: i32, other: i32) -> cython.bint:
        """Individualise one in each partition. False, and undone, if they then split unalike."""
        source, target = self.source, self.target
        before = source.trail.size
        is_alike = source.individualise(vertex) == target.individualise(other)
        if not is_alike or source.trail.size != target.trail.size:
            self.undo(before)
            return False
        for cell in source.trail.data[before : source.trail.size]:
            self.suspects.push_all(source.members(cell))
            self.suspects.push_all(row_at(target.vertices + cell, source.length[cell]))
        return True

    @cython.cfunc
    def settle_differences(self) -> cython.bint:
        """Pair vertices until each that is in different cells is alone in both."""
        source, target = self.source, self.target
        done: i64 = 0
        while done < self.suspects.size:
            vertex = self.suspects.data[done]
            self.budget.spend(5)
            if source.cell_of[vertex] == target.cell_of[vertex] or source.is_alone(vertex):
                done += 1
            elif self.budget.work > self.stop or not self.find_partner(vertex):
                return False
        return True

    @cython.cfunc
    def find_partner(self, vertex: i32) -> cython.bint:
        """Pair the vertex with one of its cell in `target`.

        What moves least is tried first: a swap, or else a vertex with the same neighbours. Other
        choices would drag unrelated objects along. A choice that fits is never taken back.
        """
        source, target = self.source, self.target
        cell = source.cell_of[vertex]
        if target.is_alone(vertex):
            preimage = source.vertices[target.cell_of[vertex]]
            if target.cell_of[preimage] == cell and self.pair(vertex, preimage):
                return True
        likest = self.likest(vertex, cell)
        if likest != STAYS and self.pair(vertex, likest):
            return True
        for other in sorted_members(target, cell):
            if self.budget.work > self.stop:
                break
            if source.cell_of[cython.cast(i32, other)] != cell and self.pair(vertex, other):
                return True
        return False

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def likest(self, vertex: i32, cell: i32) -> i32:
        """The free vertex of the cell in `target` that shares most neighbours with it, or STAYS."""
        own, candidates = self.graph.neighbours.of(vertex), self.target.members(cell)
        for end in own.data[: own.size]:
            self.edges_to[end] = True
        best: i32 = STAYS
        most: i64 = 0
        for other in candidates.data[: candidates.size]:
            if self.source.cell_of[other] != cell:
                theirs = self.graph.neighbours.of(other)
                shared: i64 = 0
                for end in theirs.data[: theirs.size]:
                    shared += self.edges_to[end]
                if shared > most:
                    best, most = other, shared
        for end in own.data[: own.size]:
            self.edges_to[end] = 0
        self.budget.spend(candidates.size * (2 + own.size))
        return best

    @cython.cfunc
    def is_automorphism(self) -> cython.bint:
        """Fill `moved` and `image`, and check the edges. Colours are kept: each place has one."""
        source, target, image = self.source, self.target, self.image
        for vertex in self.suspects.data[: self.suspects.size]:
            if source.cell_of[vertex] != target.cell_of[vertex] and image[vertex] == STAYS:
                image[vertex] = target.vertices[source.place[vertex]]
                self.moved.push(vertex)
        for vertex in self.moved.data[: self.moved.size]:
            if image[image[vertex]] == STAYS or not self.keeps_edges(vertex):
                return False
        return True

    @cython.cfunc
    def keeps_edges(self, vertex: i32) -> cython.bint:
        """Whether each edge of the vertex maps to an edge of its image, with the same label."""
        graph, image = self.graph, self.image
        neighbours, labels = graph.neighbours.of(vertex), graph.labels_of(vertex)
        allowed, allowed_labels = graph.neighbours.of(image[vertex]), graph.labels_of(image[vertex])
        self.budget.spend(10 + 6 * allowed.size)
        for edge in range(allowed.size):
            self.edges_to[allowed.data[edge]] |= bit(allowed_labels[edge])
        kept: cython.bint = True
        for edge in range(neighbours.size):
            end = neighbours.data[edge]
            if not self.edges_to[end if image[end] == STAYS else image[end]] & bit(labels[edge]):
                kept = False
        for end in allowed.data[: allowed.size]:
            self.edges_to[end] = 0
        return kept


@cython.cfunc
def sorted_members(partition: Partition, cell: i32) -> Ints:
    vertices: Ints = Ints()
    vertices.push_all(partition.members(cell))
    vertices.sort_unique()
    partition.budget.spend(20 * vertices.size)
    return vertices


def generators(graph: TaskGraph, n_facts: i32, budget: Budget, stop: i64) -> list[Symmetry]:
    """Those that move some of the first `n_facts` vertices.

    Trying the lowest numbers first gives swaps of neighbours, by which a state can be sorted.
    """
    source: Partition = Partition(graph, budget)
    if all(source.is_alone(fact) for fact in range(n_facts)):
        return []
    matcher: Matcher = Matcher(source, stop)
    path = []
    # A fact in a small cell tends to be about one object, so its generators swap just two.
    for _, fact in sorted([(source.length[source.cell_of[f]], f) for f in range(n_facts)]):
        if not source.is_alone(fact) and budget.work < stop:
            path.append((fact, source.trail.size))
            source.individualise(fact)
            matcher.target.individualise(fact)

    orbits: Orbits = Orbits(n_facts)
    found: list[Symmetry] = []
    for fact, trail_size in reversed(path):
        matcher.undo(trail_size)
        failed = set()
        for other in sorted_members(source, source.cell_of[fact]):
            if budget.work > stop or len(found) == MOST_GENERATORS:
                return found
            if orbits.size[orbits.root(fact)] == source.length[source.cell_of[fact]]:
                break
            if orbits.root(other) == orbits.root(fact) or orbits.root(other) in failed:
                continue
            if moves := matcher.automorphism(fact, other):
                facts = {old: new for old, new in moves.items() if old < n_facts}
                action_at = graph.action_at
                actions = {
                    action_at[old]: action_at[moves[old]] for old in moves if old in action_at
                }
                found.append(Symmetry(facts, actions))
                for old, new in facts.items():
                    orbits.unite(old, new)
            else:
                failed.add(orbits.root(other))
    return found


def _generators_of(transitions: Transitions) -> tuple[SymmetryGenerators, TwinActions] | None:
    task, layout, budget = transitions.task, transitions.layout, transitions.budget
    if task.features not in SUPPORTS or WORK_PER_MENTION * task.size > WORK:
        return None
    stop = budget.work + WORK
    found = generators(TaskGraph(task, layout.variables, budget), task.n_basic, budget, stop)
    if not found:
        return None
    permutations = [symmetry.facts for symmetry in found]
    return (
        SymmetryGenerators(small_group(permutations, budget) or permutations, layout, budget),
        TwinActions(with_conjugates(found, budget, CONJUGATING_WORK), layout, budget),
    )


def find_symmetries(transitions: Transitions) -> Symmetries | None:
    """Symmetries that keep the goal, though not the initial state. None if none was found.

    All forks of the transitions share the generators.
    """
    shared = transitions.shared(_generators_of)
    return None if shared is None else Symmetries(*shared, transitions)
