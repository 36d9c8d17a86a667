from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs, Pool, Records
from goalward.support.native cimport i32, i64
from goalward.support.queues cimport CostQueue

# What stands for the abstract state of a state that has none.
cdef enum:
    UNREACHED = -1
    IN_NO_PLAN = -2  # it holds a mutex, or is a dead end

# An arc, as its target lists it.
cdef struct IncomingArc:
    i32 source
    i32 label

# An arc, as a step of a path.
cdef struct Hop:
    i32 label
    i32 target

cdef class Abstraction:
    cdef i32 n_states, n_labels
    cdef i64 n_arcs
    cdef Ints goals  # the abstract goal states
    cdef Ints actions  # those that may change the abstract state; no other loses any cost
    cdef Ints label_of  # by place in `actions`. Those with the same arcs may share a label
    cdef IncomingArc* arcs  # target after target
    cdef Ints first_arc  # by abstract state, and one more
    cdef i64 least_saturated  # 0 if the graph leaves out loops, or arcs from goals
    cdef Longs by_label  # scratch space
    cdef Budget budget
    cdef CostQueue queue  # scratch space, which abstractions share
    cdef Pool pool
    cdef i32 abstract_state(self, i32* values) noexcept
    cdef int write(self, object tables, Ints row_of) except -1
    cdef i64 size(self) noexcept
    cdef int store_arcs(self, Records arcs, Ints targets) except -1
    cdef i64* label_costs(self, i64* costs) noexcept
    cdef int goal_distances(self, i64* costs, Longs distances, Hop* next_hop=*) except -1
    cdef i64* saturated_costs(self, Longs distances) except NULL
    cdef int subtract_saturated_costs(self, Longs distances, i64* remaining) except -1
