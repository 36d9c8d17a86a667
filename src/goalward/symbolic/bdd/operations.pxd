cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Pool, Records
from goalward.support.native cimport bit, i32, i64, prefetch, scramble, u64
from goalward.symbolic.bdd.nodes cimport Node, Nodes

cdef enum Operator:
    AND = 1  # 0 marks an empty place in the cache
    IMAGE, PREIMAGE, UNION, RELATION

cdef struct Call:
    i32 operator
    i32 left, right
    i32 result

# Where a call belongs in the cache.
cdef struct Lookup:
    Call* place
    bint is_there

@cython.final
cdef class Operations:
    cdef Nodes nodes
    cdef Budget budget
    cdef i64 stop  # the work at which to raise PauseError
    cdef i64 step_work  # of one call that the cache cannot answer
    cdef Pool pool
    cdef Call* cache
    cdef i32 cache_bits
    cdef Records trail  # of Call: the finished calls that those under way have made
    cdef int clear_cache(self, i32 bits) except -1
    cdef i32 apply(self, Call call) except -1
    cdef i32 both(self, i32 left, i32 right) except -1
    cdef i32 image(self, i32 operator, i32 states, i32 relation) except -1
    cdef i32 union(self, i32 left, i32 right) except -1
    cdef i32 relation(self, i32 pairs, i32 changed) except -1

    # Most calls are new, and the filter tells that without a wait for memory.
    cdef inline Lookup look_up(self, i32 operator, i32 left, i32 right) noexcept:
        cdef u64 code = scramble((<u64>left << 32 | right) + (<u64>operator << 29))
        cdef Call* place = self.cache + (code >> 64 - self.cache_bits)
        cdef Node* younger = self.nodes.at(max(left, right))
        if not younger.calls & bit(code >> 32):
            younger.calls |= bit(code >> 32)
            prefetch(place)
            return Lookup(place, False)
        return Lookup(place, place.left == left and place.right == right and place.operator == operator)

    cdef inline i32 either(self, i32 left, i32 right) except -1:
        return self.both(left ^ 1, right ^ 1) ^ 1
