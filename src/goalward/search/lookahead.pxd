from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool
from goalward.support.native cimport i32, u64
from goalward.task.task cimport Task

cdef enum:
    NOT_WANTED = 0x7FFFFFFF

cdef class Lookahead:
    cdef Transitions transitions
    cdef Task task
    cdef Pool pool
    cdef u64* state  # after the steps so far
    cdef u64* successor
    cdef Ints plan, steps
    cdef i32* rank  # by fact: an open subgoal's place in the relaxed plan, or NOT_WANTED
    cdef i32* demand  # by fact: how many ready actions need it
    cdef i32* gained  # scratch
    cdef Ints ready  # actions that apply

    # Actions of the relaxed plan go by their place in it. One that lacks a fact waits for it.
    cdef Ints pending
    cdef i32* first_waiting  # by fact
    cdef Ints next_waiting  # by place
    cdef Ints awaited

    cdef Ints follow(self, u64* state, Ints plan, Ints subgoals)
    cdef void rank_subgoals(self, Ints subgoals) noexcept
    cdef void forget_subgoals(self, Ints subgoals) noexcept
    cdef bint apply_ready(self) except -1
    cdef bint wait(self, i32 place) except -1
    cdef bint repair(self) except -1
    cdef i32 urgency(self, i32 action) noexcept
    cdef bint is_harmless(self, i32 action) noexcept
    cdef void change_demand(self, i32 action, i32 change) noexcept
    cdef int take(self, i32 action) except -1
