cimport cython

from goalward.core.buffers cimport Ints, Lists, Longs
from goalward.core.native cimport i32, i64
from goalward.core.registry cimport Registry

@cython.final
cdef class Interner:
    cdef Lists lists
    cdef Longs tags
    cdef Registry hashes
    cdef Ints first_with_hash
    cdef i32 intern(self, Ints values, i64 tag) except -1
