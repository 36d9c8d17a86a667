# Sets of small numbers, as arrays with a byte for each.

from goalward.support.buffers cimport Row
from goalward.support.native cimport i32, u8

cdef inline void set_flags(u8* flags, Row numbers, bint value) noexcept:
    cdef i32 number
    for number in numbers.data[: numbers.size]:
        flags[number] = value
