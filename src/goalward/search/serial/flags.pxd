# Tests of some facts against an array of flags by fact.

from goalward.support.buffers cimport Row
from goalward.support.native cimport i32, u8

cdef inline bint any_flagged(u8* flags, Row facts) noexcept:
    cdef i32 fact
    for fact in facts.data[: facts.size]:
        if flags[fact]:
            return True
    return False

cdef inline bint all_flagged(u8* flags, Row facts) noexcept:
    cdef i32 fact
    for fact in facts.data[: facts.size]:
        if not flags[fact]:
            return False
    return True
