cimport cython

from goalward.plans.repair cimport Repair, Step, Walk
from goalward.support.buffers cimport Ints, Pool, Records, Row
from goalward.support.native cimport i32, i64, u64

cdef enum:
    LONGEST_THREAD = 12

@cython.final
cdef class Merger:
    cdef Repair repair
    cdef Pool pool
    cdef Walk walks[LONGEST_THREAD + 1]  # by how many of the thread's steps they have taken
    cdef Walk trial
    cdef u64* readers  # by variable: a bit for each of the thread's steps that needs a fact of it
    cdef Ints undo  # pairs of a variable and what was due before, the plan's first steps last
    cdef Ints marks  # by step, last first: the size of `undo` before it
    cdef i64 merge(self, Records skeleton, Step* thread, i32 length, bint is_last, Records merged) except -1
    cdef int start(self, Walk* walk) except -1
    cdef int note_dues(self, Records skeleton) except -1
    cdef int set_due(self, Row facts, bint is_due) except -1
    cdef int pass_step(self) except -1
    cdef int note_readers(self, Step* thread, i32 length) except -1
    cdef u64 readers_of(self, Row facts) noexcept
    cdef bint insert(self, Step step, Walk* source, Walk* target) except -1
