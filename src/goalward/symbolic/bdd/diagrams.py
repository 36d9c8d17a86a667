"""Diagrams as Python values.

An operation is awaited, as in `await (states & goal)`. It suspends the coroutine that waits for it
whenever the work has reached the manager's `stop`, so a search is paused wherever it is.
"""

from collections.abc import Generator, Iterable
from typing import Any

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.native import INFINITE, i32, i64
from cython.cimports.goalward.symbolic.bdd.nodes import FALSE, TRUE, Nodes
from cython.cimports.goalward.symbolic.bdd.operations import (
    AND,
    IMAGE,
    PREIMAGE,
    RELATION,
    UNION,
    Call,
    Operations,
)

from goalward.symbolic.bdd.operations import PauseError

CALL_WORK = cython.declare(i64, 700)  # what the interpreter does around one operation
SHORTEST_STRETCH = cython.declare(i64, 500_000)  # between pauses: far more than resuming takes
LONGEST_STRETCH = cython.declare(i64, 30_000_000)  # before the tables are looked after
FEWEST_COLLECTED = cython.declare(i64, 1 << 19)  # nodes. Collecting also empties the cache
GROWTH = cython.declare(i64, 3)  # of the nodes, from one collection to the next
MOST_SPARED = cython.declare(i64, 1 << 23)  # nodes, for the sake of an operation under way
MOST_NODES = cython.declare(i64, 1 << 29)  # an edge must fit an i32
FEWEST_CACHE_BITS = cython.declare(i32, 10)
MOST_CACHE_BITS = cython.declare(i32, 24)


@cython.final
@cython.cclass
class Manager:
    """The owner of some diagrams. Only diagrams of one manager can be combined."""

    nodes = cython.declare(Nodes, visibility="readonly")
    operations: Operations
    budget: Budget
    stop = cython.declare(i64, visibility="public")  # in work
    crowded: i64  # this many nodes call for a collection

    def __init__(self, budget: Budget) -> None:
        self.budget, self.stop = budget, INFINITE
        self.nodes = Nodes(budget)
        self.operations = Operations(self.nodes, budget)
        self.operations.clear_cache(FEWEST_CACHE_BITS)
        self.crowded = FEWEST_COLLECTED

    @property
    def nothing(self) -> "Diagram":
        """The empty set, and the empty relation."""
        return self.hold(FALSE)

    @property
    def everything(self) -> "Diagram":
        return self.hold(TRUE)

    @property
    def n_nodes(self) -> int:
        """Those that wait to be collected count too."""
        return self.nodes.table.size

    def branch(self, level: i32, low: "Diagram", high: "Diagram") -> "Diagram":
        """The set that tests this level, which lies above all that the other two test."""
        assert level < min(self.nodes.level(low.edge()), self.nodes.level(high.edge()))
        self.budget.spend(CALL_WORK)
        return self.hold(self.nodes.make(level, low.edge(), high.edge()))

    def stack(self, sets: Iterable["Diagram"]) -> "Diagram":
        """The intersection of small sets, each above the one before. It is never paused."""
        part: Diagram
        result: Diagram = self.hold(TRUE)
        for part in sets:
            self.operations.stop = INFINITE
            result = self.hold(self.operations.apply(Call(AND, part.edge(), result.edge(), 0)))
        return result

    def collect(self) -> None:
        self.nodes.collect()
        self.operations.clear_cache(self.operations.cache_bits)
        self.crowded = max(GROWTH * self.nodes.table.size, FEWEST_COLLECTED)

    @cython.cfunc
    def hold(self, edge: i32) -> "Diagram":
        diagram: Diagram = Diagram.__new__(Diagram)
        diagram.root = self.nodes.hold(edge)
        diagram.manager = self
        return diagram

    @cython.cfunc
    def tidy(self, n_steps: i64) -> cython.int:
        """Make room for an operation that has taken this many steps so far."""
        # What an operation under way has made is mostly unused, but still of use to its cache.
        if self.nodes.table.size > max(self.crowded, min(2 * n_steps, MOST_SPARED)):
            self.collect()
        if self.nodes.table.size > MOST_NODES:
            raise MemoryError
        wanted: i64 = max(self.nodes.table.size, n_steps) // 2
        bits = self.operations.cache_bits
        while 1 << bits < wanted and bits < MOST_CACHE_BITS:
            bits += 1
        if bits > self.operations.cache_bits:
            self.operations.clear_cache(bits)
        return 0


@cython.final
@cython.no_gc
@cython.cclass
class Diagram:
    """A set or a relation, which is false if it is empty. Its nodes last as long as it does."""

    manager = cython.declare(Manager, visibility="readonly")
    root = cython.declare(i32, visibility="readonly")  # its place in the nodes' `roots`

    def __dealloc__(self) -> None:
        if self.manager is not None and self.manager.nodes is not None:
            self.manager.nodes.release(self.root)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def edge(self) -> i32:
        return self.manager.nodes.roots.data[self.root]

    def __bool__(self) -> bool:
        return self.edge() != FALSE

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagram) and self.edge() == cython.cast(Diagram, other).edge()

    def size(self) -> int:
        """In nodes."""
        return self.manager.nodes.count(self.edge())

    def __invert__(self) -> "Diagram":
        return self.manager.hold(self.edge() ^ 1)

    def __and__(self, other: "Diagram") -> "Operation":
        return operation(AND, self, other, False)

    def __or__(self, other: "Diagram") -> "Operation":
        return operation(AND, ~self, ~other, True)

    def __sub__(self, other: "Diagram") -> "Operation":
        return operation(AND, self, ~other, False)

    def image(self, relation: "Diagram", backwards: cython.bint = False) -> "Operation":
        """The successors of these states, or their predecessors."""
        return operation(PREIMAGE if backwards else IMAGE, self, relation, False)

    def union(self, other: "Diagram") -> "Operation":
        """That of two relations."""
        return operation(UNION, self, other, False)

    def as_relation(self, changed: "Diagram") -> "Operation":
        """Of a set that also tests the later level of each bit that is 1 in `changed`."""
        return operation(RELATION, self, changed, False)

    def least(self) -> set[int]:
        """The levels that are 1 in the first member of a set that is not empty."""
        nodes, edge = self.manager.nodes, self.edge()
        assert edge != FALSE
        ones = set()
        while edge != TRUE:
            level = nodes.level(edge)
            halves = nodes.split(edge, level)
            edge = halves.low
            if edge == FALSE:
                ones.add(level)
                edge = halves.high
        return ones


@cython.final
@cython.cclass
class Operation:
    """Awaiting it gives a Diagram."""

    operator: i32
    left: Diagram
    right: Diagram
    negates: cython.bint  # its result
    allowance: i64  # the work that it may still take
    n_steps: i64
    is_paused: cython.bint
    finished: list[tuple[int, Diagram, Diagram, Diagram]]  # the trail, while it is paused

    def within(self, work: i64) -> Any:
        """Awaiting this gives None instead, if the operation would take more work."""
        self.allowance = work
        return self

    def __await__(self) -> Generator[None, None, Diagram]:
        return self  # type: ignore[return-value]

    def __iter__(self) -> "Operation":
        return self

    def __next__(self) -> None:
        manager = self.left.manager
        while self.allowance > 0:
            # Once resumed it does a stretch, however little work it is given.
            self.is_paused = not self.is_paused and manager.budget.work >= manager.stop
            if self.is_paused:
                return
            if (result := self.go_on(manager)) is not None:
                raise StopIteration(result)
        raise StopIteration(None)

    @cython.cfunc
    def go_on(self, manager: Manager) -> Diagram | None:
        """For one stretch. None if that does not finish it."""
        operations, budget = manager.operations, manager.budget
        # The cache is resized between stretches, so the first ones are short.
        stretch = min(self.n_steps * operations.step_work, LONGEST_STRETCH)
        stretch = max(min(stretch, manager.stop - budget.work, self.allowance), SHORTEST_STRETCH)
        manager.tidy(self.n_steps)
        self.restore_trail(operations)
        budget.spend(CALL_WORK)
        started = budget.work
        operations.stop = started + stretch
        try:
            edge = operations.apply(Call(self.operator, self.left.edge(), self.right.edge(), 0))
        except PauseError:
            self.keep_trail(manager)
            self.allowance -= budget.work - started
            self.n_steps += (budget.work - started) // operations.step_work
            return None
        return manager.hold(edge ^ self.negates)

    @cython.cfunc
    def keep_trail(self, manager: Manager) -> cython.int:
        trail = manager.operations.trail
        self.finished = []
        for call in cython.cast(cython.pointer[Call], trail.memory)[: trail.size]:
            left, right = manager.hold(call.left), manager.hold(call.right)
            self.finished.append((call.operator, left, right, manager.hold(call.result)))
        return manager.budget.spend(CALL_WORK * trail.size)

    @cython.cfunc
    def restore_trail(self, operations: Operations) -> cython.int:
        """Where two want one place in the cache the earlier gets it, so each stretch gains."""
        left: Diagram
        right: Diagram
        result: Diagram
        while self.finished:
            operator, left, right, result = self.finished.pop()
            call = Call(operator, left.edge(), right.edge(), result.edge())
            operations.look_up(call.operator, call.left, call.right).place[0] = call
        return 0


@cython.cfunc
def operation(operator: i32, left: Diagram, right: Diagram, negates: cython.bint) -> Operation:
    assert left.manager is right.manager
    made: Operation = Operation.__new__(Operation)
    made.operator, made.left, made.right, made.negates = operator, left, right, negates
    made.allowance = INFINITE
    return made
