"""The nodes of all diagrams, each stored once, and the collection of those that are unused.

A *set* is a reduced ordered diagram with complement edges (Brace, Rudell and Bryant 1990): a bit
that a path skips may have any value. In a *relation*, a bit that a path skips keeps its value, so
an action's relation is no larger than the action. Each of its other bits has a node for the value
before the step, above one for the value after it.

A hash table of all nodes would cost a miss in the processor's cache for each that is made. So a
node is found from its youngest child, which is at hand, down a tree in which its hash chooses the
turns (Pastva and Henzinger 2023).
"""

import cython
from cython.cimports.goalward.support.bitsets import bitset_words, clear_bit, has_bit, set_bit
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs, Records
from cython.cimports.goalward.support.native import i32, i32p, i64, u64p
from cython.cimports.goalward.symbolic.bdd.nodes import BOTTOM, FALSE, Node

# The work of each, for one node.
VISITING = cython.declare(i64, 12)
SWEEPING = cython.declare(i64, 4)
MOVING = cython.declare(i64, 30)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def moved(edge: i32, numbers: i32p) -> i32:
    return 2 * numbers[edge >> 1] + (edge & 1)


class Nodes:
    """Node 0 is the terminal. Every other comes after its children."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.table = Records(cython.sizeof(Node))
        self.append(BOTTOM, FALSE, FALSE)
        self.roots, self.free_root = Ints(), 0
        self.seen, self.visits = Longs(), Ints()

    def hold(self, edge: i32) -> i32:
        """Keep the diagram until `release`. Gives its place in `roots`."""
        root = self.free_root
        if root == self.roots.size:
            self.roots.push(~(root + 1))
        self.free_root = ~self.roots.data[root]
        self.roots.data[root] = edge
        return root

    def release(self, root: i32) -> cython.void:
        self.roots.data[root] = ~self.free_root
        self.free_root = root

    def count(self, edge: i32) -> i64:
        """The diagram's nodes, the terminal included."""
        self.seen.resize(bitset_words(self.table.size), 0)
        self.visits.clear()
        self.visit(edge)
        done: i64 = 0
        while done < self.visits.size:
            self.budget.spend(VISITING)
            node = self.at(self.visits.data[done])
            self.visit(node.low)
            self.visit(node.high)
            done += 1
        for visited in self.visits.data[:done]:
            clear_bit(cython.cast(u64p, self.seen.data), visited >> 1)
        return done

    def visit(self, edge: i32) -> cython.int:
        seen = cython.cast(u64p, self.seen.data)
        if not has_bit(seen, edge >> 1):
            set_bit(seen, edge >> 1)
            self.visits.push(edge)
        return 0

    def collect(self) -> cython.int:
        """Close the ranks of the nodes that the roots reach. All edges but theirs become void."""
        nodes, n_nodes = self.at(FALSE), self.table.size
        renumbering: Ints = Ints()  # at first only whether a node is in use
        renumbering.resize(n_nodes, False)
        numbers = renumbering.data
        for edge in self.roots.data[: self.roots.size]:
            if edge >= 0:
                numbers[edge >> 1] = True
        for number in range(n_nodes - 1, 0, -1):
            self.budget.spend(SWEEPING)
            if numbers[number]:
                numbers[nodes[number].low >> 1] = numbers[nodes[number].high >> 1] = True
        self.table.clear()  # the records stay, and each is read before it is overwritten
        numbers[0] = self.append(BOTTOM, FALSE, FALSE)
        for number in range(1, n_nodes):
            if numbers[number]:
                self.budget.spend(MOVING)
                node, numbers[number] = nodes[number], self.table.size
                self.intern(node.level, moved(node.low, numbers), moved(node.high, numbers))
        for root in range(self.roots.size):
            if self.roots.data[root] >= 0:
                self.roots.data[root] = moved(self.roots.data[root], numbers)
        return 0
