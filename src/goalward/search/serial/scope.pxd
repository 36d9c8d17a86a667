cimport cython

from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool, Row
from goalward.support.native cimport i32, u8, u64
from goalward.task.task cimport Task

cdef inline bint is_axiomatic(Task task, i32 fact) noexcept:
    return not task.is_basic(fact) and not task.is_constraint(fact)

@cython.final
cdef class Scope:
    cdef Transitions transitions
    cdef Task task
    cdef object amounts  # None without numbers
    cdef Pool pool
    cdef Ints facts
    cdef u8* has_fact  # by fact
    cdef u8* has_update  # by update: whether it is of one of `variables`, or of the cost
    cdef set variables
    cdef u8* is_barred  # by fact: a value of an aim's variable that the sketch does without
    cdef Ints stages  # the values that the aims' variables take in the sketch, in order
    cdef Ints aims  # those that need no axioms, in the order in which they are to be reached
    cdef int admit(self, Row facts) except -1
    cdef Ints changers(self)
    cdef bint is_possible(self, i32 action, u64* state) noexcept
    cdef bint is_confined(self, i32 action) noexcept
    cdef bint is_harmless(self, i32 action, u8* is_beyond_repair) noexcept
