cimport cython

from goalward.heuristics.relaxation.planning_graph cimport PlanningGraph
from goalward.heuristics.relaxation.relaxed_task cimport RelaxedTask
from goalward.states.packing cimport Layout
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Pool, Records, Row
from goalward.support.native cimport i32, i64, u64
from goalward.support.queues cimport CostQueue

# An operator as one of its preconditions sees it. Two other preconditions are copied here, so that
# most operators are tested without another look-up. The fact itself stands in for any it lacks.
cdef struct Trigger:
    i32 second
    i32 third
    i32 operator
    bint has_more  # whether there are more than three

# An operator applies in these lanes.
cdef struct Firing:
    u64 lanes
    i32 operator

ctypedef Trigger* TriggerPointer
ctypedef Firing* FiringPointer

@cython.final
cdef class Exploration:
    cdef RelaxedTask relaxed
    cdef Layout layout
    cdef Budget budget
    cdef Pool pool
    cdef Records triggers  # parallel to the relaxed task's `users.items`
    cdef bint has_unit_costs  # whether every operator costs 1

    # By fact, a bit for each lane.
    cdef u64* reached  # and passed on to the operators
    cdef u64* fresh  # reached, but not yet passed on
    cdef i32* changed  # the facts with fresh lanes
    cdef i32 n_changed

    # Firings whose adds have yet to arrive.
    cdef Records fired  # of this moment, before they are sorted by cost
    cdef Records soon  # due one unit of cost from now; most are, and they need no queue
    cdef Records later  # the rest
    cdef CostQueue queue  # places in `later`, by when they are due

    cdef PlanningGraph graph  # None if nobody wants it

    cdef u64 run(self, u64* states, i32 count, i64* values, PlanningGraph graph) except? 0
    cdef int start(self, u64* states, i32 count) except -1
    cdef inline u64 at_goal(self, u64 lanes) noexcept
    cdef i64 advance(self, i64 now) except -1
    cdef int fire(self, u64 active) except -1
    cdef int schedule(self, i64 now) except -1
    cdef inline bint adds_news(self, u64 lanes, Row adds) noexcept
    cdef inline int arrive(self, Firing* firings, i64 count) except -1
