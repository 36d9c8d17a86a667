cimport cython

from goalward.heuristics.relaxation.hadd cimport AdditiveHeuristic
from goalward.support.buffers cimport Ints, Lists, Records
from goalward.support.native cimport i32, i64, u8, u64
from goalward.support.queues cimport Heap

# An operator that would add a wanted fact, and lacks another.
cdef struct Waiter:
    i32 place  # of the wanted fact, in the relaxed task's adds
    i32 earlier  # the one before it that lacks the same fact, or -1

@cython.final
cdef class Backchaining(AdditiveHeuristic):
    cdef Lists places  # by fact: where it is in the relaxed task's adds
    cdef Ints operator_at  # by place

    # Of the search under way.
    cdef u64* state
    cdef u8* status  # by fact
    cdef i64* context  # by wanted fact: the price of the operators between it and a target
    cdef i32* last_waiter  # by fact
    cdef Records waiters
    cdef Heap wanted
    cdef Ints touched, news  # facts with a status; reached ones whose waiters do not yet know

    cdef bint chain_back(self, u64* state, i64 work) except -1
    cdef int look_for(self, i32 fact) except -1
    cdef int pursue(self, i32 place) except -1
    cdef int want(self, i32 fact, i64 context) except -1
    cdef int reach(self, i32 place) except -1
    cdef int spread_news(self) except -1
    cdef i32 lack_of(self, i32 operator) except -3
    cdef bint is_reached(self, i32 fact) except -1
    cdef bint is_awaited(self, i32 fact) noexcept
    cdef i64 price_with_preconditions(self, i32 operator) noexcept

    cdef inline Waiter* waiter(self, i32 number) noexcept:
        return <Waiter*>self.waiters.memory + number
