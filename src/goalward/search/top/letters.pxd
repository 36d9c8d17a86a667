cimport cython

from goalward.states.step_costs cimport StepCosts
from goalward.support.buffers cimport Ints, Longs
from goalward.support.native cimport i32, i64, u64
from goalward.task.task cimport Task

@cython.final
cdef class Letters:
    cdef readonly object unit  # what a cost of 1 is worth to the user
    cdef i64 parts  # of those in the task's cost unit, in which heuristics count
    cdef Ints action  # by letter
    cdef Longs cost  # by letter, rounded down
    cdef StepCosts varying  # None if the costs are fixed
    cdef dict numbers  # by action and exact cost
    cdef Longs codes  # by letter; 0 until it is asked for
    cdef list exact  # by letter, where costs vary
    cdef dict kinds  # by name and exact cost
    cdef Task task
    cdef u64 code(self, i32 letter) except 0
    cdef i32 of(self, u64* state, i32 action) except -1
