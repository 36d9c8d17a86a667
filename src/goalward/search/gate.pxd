from goalward.search.state_space cimport StateSpace
from goalward.support.native cimport i32

cdef class Gate:
    cdef i32 attach(self, StateSpace space) except -1
    cdef bint admits(self, i32 node) except -1
