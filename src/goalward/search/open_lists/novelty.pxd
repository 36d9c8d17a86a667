cimport cython

from goalward.states.packing cimport Layout
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Pool
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, u64

cdef class NoveltyMeasure:
    cdef Layout layout
    cdef Budget budget
    cdef Pool pool
    cdef i32* facts  # scratch
    cdef i32 measure(self, u64* state, u64 partition, u64* parent) except -1

@cython.final
cdef class Rarity(NoveltyMeasure):
    cdef KeyTable tallies  # by partition: for each fact, how many of its states have held it

@cython.final
cdef class Novelty(NoveltyMeasure):
    cdef KeyTable rows  # by partition and fact: the bitset of the facts seen with it
    cdef i64 words  # of a row; 0 if there are too many facts for pairs
    cdef i64 most_rows
    cdef i32* place_of  # by fact: its bit, or -1 if it does not count
    cdef u64* current  # the state last measured
    cdef u64* bitset  # and its facts
    cdef void move_to(self, u64* state) noexcept
