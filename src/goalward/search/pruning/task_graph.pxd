cimport cython

from goalward.support.buffers cimport Ints, Lists
from goalward.support.native cimport i32

# The labels of edges.
cdef enum:
    NEEDS = 0
    ADDS = 1
    DELETES = 2
    OWNS = 3  # a variable its facts, an action its effects, and a fact its negation
    N_LABELS = 4

@cython.final
cdef class TaskGraph:
    cdef dict action_at  # by vertex, for those of actions
    cdef readonly i32 size
    cdef Lists cells  # the vertices of each colour
    cdef Lists neighbours  # by vertex
    cdef Ints labels  # by place in neighbours.items

    # Those of the vertex's edges, in the order of its neighbours.
    cdef inline i32* labels_of(self, i32 vertex) noexcept:
        return self.labels.data + self.neighbours.start(vertex)
