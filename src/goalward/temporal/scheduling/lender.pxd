cimport cython

from goalward.support.buffers cimport Longs
from goalward.support.native cimport i32, i64
from goalward.temporal.scheduling.events cimport Borrowing, Events
from goalward.temporal.scheduling.network cimport Network

@cython.final
cdef class Lender:
    cdef Events events
    cdef Network network
    cdef Longs newest  # by pool: its last share, or -1 while it has only its first

    # By share: some of a pool, which is free from a point on. `restore` does not shorten them.
    cdef Longs amount, point, older
    cdef Longs n_shares  # one cell, so that `restore` resets it

    cdef bint lend(self, Borrowing* loan, i32 start, i32 end) except -1
    cdef i64 free_from(self, Borrowing* loan) noexcept
    cdef int give(self, i32 pool, i64 amount, i32 point) except -1
    cdef i64 best_share(self, i32 pool, i64 start) except -2
