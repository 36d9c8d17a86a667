cimport cython

from goalward.support.buffers cimport Ints, Longs
from goalward.support.native cimport i32, i64

@cython.final
cdef class OpenGoals:
    cdef readonly Ints goals
    cdef dict later
    cdef Longs rank  # by goal: the lowest go first
    cdef i64 place_of_nearest(self, i64* cost) noexcept
    cdef i32 take_nearest(self, i64* cost) except -1
    cpdef int note_reached(self, i32 goal) except -1
