"""A copy of some sets of states in which variables can change places.

It has a *tier* of nodes for each variable. A node has a child in the next tier for each value, so
two neighbours change places without a look at any other tier.
"""

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, row_at
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i32p, i64, u64, u64p, words_of
from cython.cimports.goalward.symbolic.bdd.nodes import FALSE, Nodes

TIER_WORK = cython.declare(i64, 2_000)
CHILD_WORK = cython.declare(i64, 15)


@cython.final
@cython.cclass
class Tier:
    """Node 0 is the empty set."""

    variable: i32
    n_values: i64
    children: Ints  # by node and value

    def __init__(self, variable: i32, n_values: i64) -> None:
        self.variable, self.n_values, self.children = variable, n_values, Ints()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def of(self, node: i64) -> i32p:
        return self.children.data + node * self.n_values

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def n_nodes(self) -> i64:
        return self.children.size // self.n_values

    @cython.cfunc
    @cython.exceptval(check=False)
    def size(self) -> i64:
        """About the binary nodes that it stands for: one wherever neighbouring values part."""
        size: i64 = 0
        for node in range(self.n_nodes()):
            children = self.of(node)
            for value in range(1, self.n_values):
                size += children[value] != children[value - 1]
        return size


@cython.cfunc
def list_children(
    nodes: Nodes, edge: i32, level: i32, n_values: i64, numbers: KeyTable, children: Ints
) -> cython.int:
    """Number what is left of the set for each value, whose code halves the values at each bit."""
    if n_values == 1:
        key: u64 = edge
        return children.push(numbers.insert(cython.address(key)))
    halves = nodes.split(edge, level)
    list_children(nodes, halves.low, level + 2, n_values // 2, numbers, children)
    return list_children(nodes, halves.high, level + 2, n_values - n_values // 2, numbers, children)


@cython.cfunc
def numbering(budget: Budget) -> KeyTable:
    """Of edges. The empty set is number 0."""
    numbers: KeyTable = KeyTable(1, 0, budget)
    key: u64 = FALSE
    numbers.insert(cython.address(key))
    return numbers


@cython.final
@cython.cclass
class Tiers:
    """The diagrams must not be collected until the last tier has been added."""

    nodes: Nodes
    most_work: i64  # for making one tier
    tiers: list[Tier]  # from the top
    edges: KeyTable  # the sets that the next tier's nodes will stand for
    size = cython.declare(i64, visibility="readonly")
    work = cython.declare(i64, visibility="readonly")

    def __init__(self, nodes: Nodes, roots: list[int], most_work: i64) -> None:
        self.nodes, self.most_work, self.tiers = nodes, most_work, []
        self.edges = numbering(nodes.budget)
        for root in roots:
            key: u64 = nodes.roots[root]
            self.edges.insert(cython.address(key))

    def add(self, variable: i32, level: i32, n_values: i64) -> bool:
        """Below the others. False if that would take too much work."""
        if self.edges.size * n_values * CHILD_WORK > self.most_work:
            return False
        tier: Tier = Tier(variable, n_values)
        below = numbering(self.nodes.budget)
        for node in range(self.edges.size):
            self.spend(n_values * CHILD_WORK)
            edge = self.edges.record(node)[0]
            list_children(self.nodes, edge, level, n_values, below, tier.children)
        self.tiers.append(tier)
        self.edges = below
        self.size += tier.size()
        return True

    def order(self) -> list[int]:
        return [tier.variable for tier in self.tiers]

    def largest_first(self) -> list[int]:
        return [v for _, v in sorted([(-tier.size(), tier.variable) for tier in self.tiers])]

    def can_swap(self, place: i32) -> bool:
        """Whether the work of that is within bounds."""
        upper: Tier = self.tiers[place]
        return upper.n_nodes() * swap_work(upper, self.tiers[place + 1]) <= self.most_work

    def swap(self, place: i32) -> None:
        """Let the variable at this place and the next change places."""
        upper: Tier = self.tiers[place]
        lower: Tier = self.tiers[place + 1]
        risen: Tier = Tier(lower.variable, lower.n_values)
        sunk: Tier = Tier(upper.variable, upper.n_values)
        words = words_of(upper.n_values * cython.sizeof(i32))
        numbers: KeyTable = KeyTable(words, 0, self.nodes.budget)
        key: Ints = Ints()
        key.resize(2 * words, 0)
        self.spend(TIER_WORK)
        for node in range(upper.n_nodes()):
            self.spend(swap_work(upper, lower))
            children = upper.of(node)
            for value in range(lower.n_values):
                for own in range(upper.n_values):
                    key.data[own] = lower.of(children[own])[value]
                n_known = numbers.size
                risen.children.push(numbers.insert(cython.cast(u64p, key.data)))
                if numbers.size > n_known:
                    sunk.children.push_all(row_at(key.data, upper.n_values))
        self.size += risen.size() + sunk.size() - upper.size() - lower.size()
        self.tiers[place], self.tiers[place + 1] = risen, sunk

    @cython.cfunc
    @cython.inline
    def spend(self, work: i64) -> cython.int:
        self.work += work
        return self.nodes.budget.spend(work)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def swap_work(upper: Tier, lower: Tier) -> i64:
    """For each node of the upper tier."""
    return lower.n_values * (CHILD_WORK + 3 * upper.n_values)
