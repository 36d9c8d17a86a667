cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs, Records
from goalward.support.native cimport i32, i64

cdef enum:
    ORIGIN = 0  # the point at time 0

# Its target comes at least `gap` ticks after its source.
cdef struct Ordering:
    i64 gap
    i32 target
    i32 older  # the source's ordering before this one, or -1

# What a cell held before it was set.
cdef struct Change:
    void* array  # a Longs
    i64 index
    i64 value

cdef struct Checkpoint:
    i64 n_points
    i64 n_orderings
    i64 n_changes

@cython.final
cdef class Network:
    cdef Budget budget
    cdef Longs times  # by point: the earliest that it can be
    cdef Longs newest  # by point: its last ordering, or -1
    cdef Records orderings
    cdef Records trail  # of Changes
    cdef Ints delayed  # points whose new time has yet to be passed on

    cdef i32 add_point(self) except -1
    cdef bint order(self, i32 source, i32 target, i64 gap) except -1
    cdef bint propagate(self, i32 first, i32 source) except -1
    cdef void restore(self, Checkpoint checkpoint) noexcept

    cdef inline Checkpoint checkpoint(self) noexcept:
        return Checkpoint(self.times.size, self.orderings.size, self.trail.size)

    cdef inline i64 time(self, i32 point) noexcept:
        return self.times.data[point]

    # An assignment that `restore` undoes. The array may be the caller's own.
    cdef inline int assign(self, Longs array, i64 index, i64 value) except -1:
        (<Change*>self.trail.claim(1))[0] = Change(<void*>array, index, array.data[index])
        array.data[index] = value
        return 0
