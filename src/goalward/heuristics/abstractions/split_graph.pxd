cimport cython

from goalward.heuristics.abstractions.boxes cimport Boxes
from goalward.heuristics.abstractions.finite_domain cimport FiniteDomain
from goalward.support.buffers cimport Ints, Longs, Records, Row
from goalward.support.native cimport i32, i64, u64

cdef enum:
    NO_ARC = -1
    NO_BRANCH = -1
    DROPPED = -1  # as an arc's source: it is gone, but its target still lists it

# Each arc is in two linked lists: its source's and its target's.
cdef struct SplitArc:
    i32 source
    i32 target
    i32 action
    i32 next_out
    i32 next_in

cdef struct SplitState:
    i32 first_out
    i32 first_in
    i32 branch  # the one that it is a leaf of
    bint is_goal

cdef enum Truth:
    NEVER, SOMETIMES, ALWAYS

@cython.final
cdef class SplitGraph:
    cdef FiniteDomain domain
    cdef Boxes boxes
    cdef Records states, arcs  # of SplitState and SplitArc
    cdef Longs box_words  # state after state
    cdef Ints branches  # the decision tree, whose leaves are the states. Its root is at 0
    cdef i32 split(self, i32 state, i32 variable, u64* wanted) except -1
    cdef int add_leaf(self, i32 state, i32 twin, i32 variable) except -1
    cdef int share_incoming(self, i32 state, i32 twin, i32 variable) except -1
    cdef int share_outgoing(self, i32 state, i32 twin, i32 variable) except -1
    cdef int connect_halves(self, i32 state, i32 twin, i32 variable) except -1
    cdef int add_arc(self, i32 source, i32 action, i32 target) except -1
    cdef bint has_arc(self, i32 source, i32 action, i32 target) except -1
    cdef bint keeps_arc(self, i32 source, i32 action, i32 target, i32 variable) except -1
    cdef bint may_lead(self, i32 source, i32 action, i32 target, i32 variable) noexcept
    cdef Truth truth_in(self, i32 state, Row conditions) noexcept
    cdef i32 n_values(self, i32 state, i32 variable) noexcept

    # These pointers last until the next split.
    cdef inline SplitState* state(self, i32 number) noexcept:
        assert 0 <= number < self.states.size
        return <SplitState*>self.states.memory + number

    cdef inline SplitArc* arc(self, i32 number) noexcept:
        assert 0 <= number < self.arcs.size
        return <SplitArc*>self.arcs.memory + number

    cdef inline u64* box(self, i32 state) noexcept:
        return <u64*>self.box_words.data + state * self.boxes.words

    # Whether the arc still matters. No cheapest path goes on from a goal.
    cdef inline bint counts(self, SplitArc* arc) noexcept:
        return arc.source != DROPPED and not self.state(arc.source).is_goal
