cimport cython

from goalward.search.top.graph cimport ExploredGraph
from goalward.support.buffers cimport Ints, Lists, Records
from goalward.support.native cimport i32, i64, u64
from goalward.support.queues cimport Heap

cdef enum:
    NOWHERE = -1  # in place of a place, or of a letter

# A way to go on from a place: along one arc, and then as cheaply as can be.
cdef struct Route:
    i64 cost  # up to the plan's end
    i32 steps  # likewise
    i32 source
    i32 target  # NOWHERE if the plan ends at the source, which is then a goal
    i32 letter
    u64 code  # of the letter

@cython.final
cdef class Routes:
    cdef ExploredGraph graph
    cdef i64 bound
    cdef i32 start  # the place of s0, or NOWHERE
    cdef i32 n_places
    cdef Records routes
    cdef Lists leaving  # by place: its routes, cheapest first, and then shortest
    cdef Lists arriving  # by place: the routes whose target it is

    # Only while it is built.
    cdef Ints place_of  # by node
    cdef Heap heap
    cdef int add(self, i32 node, Route route) except -1

    cdef inline Route* route(self, i32 number) noexcept:
        assert 0 <= number < self.routes.size
        return <Route*>self.routes.memory + number
