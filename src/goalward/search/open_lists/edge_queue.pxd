cimport cython

from goalward.search.open_lists.frontier cimport Frontier
from goalward.search.state_space cimport Link
from goalward.support.buffers cimport Ints, Records
from goalward.support.native cimport i32, i64

# Some edges of one node: the places from `first` to before `end` in a list of actions.
cdef struct Edges:
    i32 parent
    i32 first
    i32 end

@cython.final
cdef class EdgeQueue:
    cdef Ints actions  # which several queues may share
    cdef Frontier frontier  # of places in `runs`
    cdef Records runs  # of Edges, each shrinking as it is used
    cdef bint ages  # each edge that a run gives up raises its key by one
    cdef int push(self, i64 key, i64 tie, Edges edges) except -1
    cdef Link pop(self) except *
    cdef void clear(self) noexcept

    cdef inline Edges* run(self, i32 number) noexcept:
        return <Edges*>self.runs.memory + number
