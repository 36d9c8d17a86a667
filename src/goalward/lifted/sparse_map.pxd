cimport cython

from goalward.support.buffers cimport Ints
from goalward.support.native cimport i32

cdef enum:
    ABSENT = -1

@cython.final
cdef class SparseMap:
    cdef Ints values  # by key
    cdef Ints keys  # those that have been set
    cdef int set(self, i32 key, i32 value) except -1
    cdef void clear(self) noexcept

    cdef inline i32 get(self, i32 key) noexcept:
        return self.values.data[key] if key < self.values.size else ABSENT

    cdef inline bint has(self, i32 key) noexcept:
        return self.get(key) != ABSENT
