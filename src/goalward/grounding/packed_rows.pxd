cimport cython

from goalward.support.buffers cimport Longs
from goalward.support.native cimport i32, i64, low_bits, u64

@cython.final
cdef class PackedRows:
    cdef i32 size, arity
    cdef i32 bits  # of one object: a power of two, so that none is split between words
    cdef Longs words

    cdef inline i32 at(self, i64 row, i32 column) noexcept:
        assert 0 <= row < self.size and 0 <= column < self.arity
        cdef i64 place = (row * self.arity + column) * self.bits
        return <u64>self.words.data[place >> 6] >> (place & 63) & low_bits(self.bits)
