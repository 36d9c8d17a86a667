cimport cython

from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Lists, Longs, Pool, Records
from goalward.support.native cimport i32, i64, u64

cdef enum:
    NO_EVENT = -1
    MODE_BITS = 3  # an access is its resource's number, and below that its Mode

cdef struct Bounds:
    i64 least
    i64 most  # negative for none

cdef struct Borrowing:
    i32 pool
    i64 amount  # in millionths, as are ticks

# What a ground action does in time. Its events are rows of `Events.accesses`.
cdef struct Timing:
    bint is_known
    i32 role
    i32 start
    i32 held
    i32 end  # the two halves of an action have the same one
    i32 next  # of a timed effect: the end of the next on its target, or NO_EVENT
    bint varies  # its duration depends on the state
    Bounds duration
    i32 first_loan, end_loan  # its places in `Events.borrowings`

@cython.final
cdef class Events:
    cdef readonly object compilation
    cdef readonly object footprints
    cdef Transitions transitions
    cdef Pool pool
    cdef Timing* timings  # by action
    cdef Lists accesses  # by event
    cdef Longs fixed_time  # by event: that of a timed effect
    cdef dict numbers  # of the events, by the name of their origin, its arguments and which one
    cdef dict variables  # by function and objects: a numeric variable's place in a state
    cdef i64 n_resources
    cdef dict loans_by_name  # of the origin
    cdef dict pool_numbers
    cdef Longs capacity  # by pool
    cdef Records borrowings

    cdef int describe(self, i32 action) except -1
    cdef int borrow(self, loan, dict binding) except -1
    cpdef i32 event(self, str name, tuple arguments, str which) except -2
    cdef Bounds duration_in(self, i32 action, u64* state) except *
    cdef object values_in(self, u64* state)
    cdef i32 at_once(self, i32 action) except -2

    cdef inline Timing* timing(self, i32 action) except NULL:
        if not self.timings[action].is_known:
            self.describe(action)
        return self.timings + action

    cdef inline Borrowing* borrowing(self, i32 place) noexcept:
        return <Borrowing*>self.borrowings.memory + place

cdef inline i32 resource_of(i32 access) noexcept:
    return access >> MODE_BITS

cdef inline i32 mode_of(i32 access) noexcept:
    return access & ((1 << MODE_BITS) - 1)
