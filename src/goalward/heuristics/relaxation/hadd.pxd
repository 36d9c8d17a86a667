cimport cython

from goalward.heuristics.relaxation.best_supporters cimport BestSupporters
from goalward.support.native cimport i32, i64, u8

cdef class AdditiveHeuristic(BestSupporters):
    cdef i32 count_bits  # how many low bits of a tally count missing preconditions
    cdef i64 effort  # the work that is counted for each pass of an inner loop
    cdef i64 ceiling  # costs saturate here, so that no tally overflows
    cdef i64* initial_tally  # by operator
    cdef i64* tally
    cdef i32* ready
    cdef u8* in_plan  # by action

    cdef int forbid(self, i32 action, i32 change) except -1
    cdef i64 price(self, i32 operator) noexcept

@cython.final
cdef class AdditiveFF(AdditiveHeuristic):
    pass
