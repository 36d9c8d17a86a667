cimport cython

from goalward.search.open_lists.edge_queue cimport EdgeQueue
from goalward.search.state_space cimport Link
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs
from goalward.support.native cimport i64

@cython.final
cdef class Alternation:
    cdef Budget budget
    cdef Ints actions  # of all edges, node after node
    cdef list queues
    cdef Longs turns  # by queue: how many it has had, less its boosts
    cdef Ints preferred_queues
    cdef EdgeQueue add_queue(self, bint is_preferred)
    cdef Link pop(self) except *
    cdef void boost(self, i64 turns) noexcept
