cimport cython

from goalward.heuristics.abstractions.projection cimport Projection
from goalward.states.axioms cimport Axioms
from goalward.support.buffers cimport Row
from goalward.support.native cimport i32, i64, u64

@cython.final
cdef class ThreeValued:
    # Their lanes say, by fact, in which of the abstract states it may hold, and in which it must.
    cdef Axioms may, must
    cdef int evaluate(self, Projection projection, Row codes) except -1
    cdef int derive(self) except -1

    cdef inline bint is_open(self, i32 fact) noexcept:
        return (self.may.lanes[fact] ^ self.must.lanes[fact]) & 1

cdef inline bint all_in_lane(Axioms axioms, Row facts, i64 lane) noexcept:
    cdef i64 i
    for i in range(facts.size):
        if not axioms.lanes[facts.data[i]] >> lane & 1:
            return False
    return True
