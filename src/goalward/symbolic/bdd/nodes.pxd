cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs, Records
from goalward.support.native cimport i32, i64, scramble, u64

# An edge is twice its node's number, plus 1 if it stands for the node's complement.
cdef enum:
    FALSE = 0
    TRUE = 1
    IDENTITY = 1  # the same edge, as a relation
    BOTTOM = 0x7FFFFFFE  # the level of the terminal node

cdef struct Node:
    i32 low  # where the bit is 0
    i32 high
    i32 level  # twice the bit's number, plus 1 for its value after a step
    i32 parents  # the top of the tree of those whose youngest child it is, or 0
    i32 siblings[2]  # its branches in the tree that it is in
    u64 calls  # a Bloom filter of the cached calls in which it is the younger operand

# What is left of a set, by the bit's value.
cdef struct Halves:
    i32 low, high

# Where a relation leads, by the bit's value before and after.
cdef struct Moves:
    i32 stays_low, rises, falls, stays_high

@cython.final
cdef class Nodes:
    cdef Budget budget
    cdef Records table  # of Node
    cdef Node* first
    cdef Ints roots  # edges that are in use; a free place holds ~(the next free one)
    cdef i32 free_root
    cdef Longs seen  # a bitset of nodes, empty between uses
    cdef Ints visits
    cdef i32 hold(self, i32 edge) except -1
    cdef void release(self, i32 root) noexcept
    cdef i64 count(self, i32 edge) except -1
    cdef int visit(self, i32 edge) except -1
    cdef int collect(self) except -1

    cdef inline Node* at(self, i32 edge) noexcept:
        return self.first + (edge >> 1)

    cdef inline i32 level(self, i32 edge) noexcept:
        return self.at(edge).level

    # The cofactors of a set, for a level that is not below its own.
    cdef inline Halves split(self, i32 edge, i32 level) noexcept:
        cdef Node* node = self.at(edge)
        if node.level != level:
            return Halves(edge, edge)
        return Halves(node.low ^ edge & 1, node.high ^ edge & 1)

    # The same for a relation.
    cdef inline Moves moves(self, i32 edge, i32 level) noexcept:
        cdef Node* node = self.at(edge)
        if node.level != level:
            return Moves(edge, FALSE, FALSE, edge)
        cdef Node* low = self.at(node.low)
        cdef Node* high = self.at(node.high)
        return Moves(low.low, low.high, high.low, high.high)

    cdef inline i32 intern(self, i32 level, i32 low, i32 high) except -1:
        cdef u64 turns = scramble((<u64>low << 32 | high) + level)
        cdef i32* link = &self.at(max(low, high)).parents
        cdef Node* node
        while link[0]:
            node = self.at(link[0])
            if node.low == low and node.high == high and node.level == level:
                return link[0]
            link = &node.siblings[turns >> 63]
            turns <<= 1
        link[0] = 2 * self.table.size
        return self.append(level, low, high)

    cdef inline i32 append(self, i32 level, i32 low, i32 high) except -1:
        cdef Node* node = <Node*>self.table.claim(1)
        self.first = <Node*>self.table.memory
        node.low, node.high, node.level = low, high, level
        node.parents = node.siblings[0] = node.siblings[1] = node.calls = 0
        return 2 * (self.table.size - 1)

    # A set's low edge is never a complement, which makes its diagram unique.
    cdef inline i32 make(self, i32 level, i32 low, i32 high) except -1:
        if low == high:
            return low
        return self.intern(level, low ^ low & 1, high ^ low & 1) ^ low & 1

    cdef inline i32 make_relation(self, i32 level, Moves moves) except -1:
        if moves.stays_low == moves.stays_high and moves.rises == moves.falls == FALSE:
            return moves.stays_low
        cdef i32 low = FALSE, high = FALSE
        if moves.stays_low or moves.rises:
            low = self.intern(level + 1, moves.stays_low, moves.rises)
        if moves.falls or moves.stays_high:
            high = self.intern(level + 1, moves.falls, moves.stays_high)
        return self.intern(level, low, high)
