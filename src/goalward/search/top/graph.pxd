cimport cython

from goalward.search.engine cimport Engine
from goalward.search.open_lists.frontier cimport Frontier
from goalward.search.top.letters cimport Letters
from goalward.support.buffers cimport Ints, Records
from goalward.support.native cimport i32, i64

cdef enum:
    NO_ARC = 0  # so that a new node, all zeros, has none

cdef struct GraphNode:
    i64 g
    i64 h
    i32 last_arc  # of those that lead to it
    char is_reached
    char is_open
    char is_settled  # if not, h is only a lower bound on the heuristic's value
    char has_arcs  # those that leave it are recorded

cdef struct Arc:
    i32 source
    i32 letter
    i32 previous  # with the same target

@cython.final
cdef class ExploredGraph(Engine):
    cdef readonly Letters letters
    cdef readonly Ints goals
    cdef readonly i64 bound  # every plan that costs less lies in the graph
    cdef Records arcs
    cdef Frontier frontier
    cdef bint defers
    cdef Ints pending  # nodes to evaluate
    cdef i64 key(self, GraphNode* node) noexcept
    cdef int push(self, i32 number) except -1
    cdef bint settle(self, i32 number) except -1
    cdef int expand(self, i32 number) except -1
    cdef int value_children(self) except -1
    cdef int offer(self, i32 parent, i32 action, i32 child, i64 cost) except -1

    cdef inline GraphNode* node(self, i32 number) noexcept:
        return <GraphNode*>self.space.payload(number)

    cdef inline Arc* arc(self, i32 number) noexcept:
        assert NO_ARC < number < self.arcs.size
        return <Arc*>self.arcs.memory + number
