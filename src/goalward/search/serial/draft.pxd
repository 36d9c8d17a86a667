cimport cython

from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool
from goalward.support.native cimport i32, u64

@cython.final
cdef class Draft:
    cdef Transitions transitions
    cdef readonly Ints steps
    cdef Pool pool
    cdef u64* state  # after the steps
    cdef u64* successor
    cdef bint take(self, i32 action) except -1
