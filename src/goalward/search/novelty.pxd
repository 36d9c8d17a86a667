cimport cython

from goalward.core.budget cimport Budget
from goalward.core.buffers cimport Pool
from goalward.core.layout cimport Layout
from goalward.core.native cimport i32, i64, u64
from goalward.core.registry cimport Registry

@cython.final
cdef class Novelty:
    cdef Layout layout
    cdef Budget budget
    cdef Pool pool
    cdef Registry rows
    cdef i64 words, most_rows
    cdef i32* place_of
    cdef i32* facts
    cdef u64* current
    cdef u64* bitset
    cdef i32 measure(self, u64* state, u64 partition, u64* parent) except -1
    cdef void move_to(self, u64* state) noexcept
