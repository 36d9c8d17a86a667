from goalward.heuristics.base cimport Heuristic
from goalward.heuristics.relaxation.propagation cimport FactQueue
from goalward.heuristics.relaxation.relaxed_task cimport RelaxedTask
from goalward.support.buffers cimport Ints, Row
from goalward.support.native cimport i32, i64, u8, u64

# The cheapest way to a fact.
cdef struct Supporter:
    i32 operator  # -1 for a fact of the state
    i32 place  # in the relaxed task's adds

cdef class BestSupporters(Heuristic):
    cdef RelaxedTask relaxed
    cdef bint is_ff  # its value is the relaxed plan's cost, and not h_add
    cdef Ints targets  # the facts whose cost is measured: the goal, until `aim` is called
    cdef u8* is_target

    # Of the state evaluated last. Facts dearer than every target may have too high a cost.
    cdef i64* cost  # by fact
    cdef Supporter* supporter  # by fact, where the cost is finite

    # Of the last relaxed plan, in the order of execution.
    cdef Ints plan  # each action once
    cdef Ints subgoals  # the facts that it is for, the relaxed task's artificial ones among them

    # Scratch space.
    cdef FactQueue queue
    cdef Ints stack
    cdef u8* is_subgoal  # by fact

    cdef int aim(self, Row facts) except -1
    cdef int surcharge(self, i32 action, i64 extra) except -1
    cdef i64 relaxed_plan(self, u64* state) except -1
    cdef i64 explore(self, u64* state) except -1
    cdef i64 extract(self, u64* state) except -1
    cdef int list_subgoals(self) except -1
