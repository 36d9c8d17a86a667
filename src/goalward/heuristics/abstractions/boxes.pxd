cimport cython

from goalward.simplify.h2 cimport H2Mutexes
from goalward.support.bitsets cimport has_bit
from goalward.support.buffers cimport Ints, Pool, Records, Row
from goalward.support.native cimport i32, i64, u64
from goalward.task.task cimport Task
from goalward.task.variables cimport Variables

# Where a variable's bits lie in a box: in a part of one word, or in several whole ones.
cdef struct Extent:
    u64 mask
    i32 first_word
    i32 end_word
    i32 first_bit

# A word of a box in which some value is left out.
cdef struct NarrowedWord:
    u64 bits
    i64 word

@cython.final
cdef class Boxes:
    cdef Task task
    cdef Variables variables
    cdef H2Mutexes mutexes
    cdef Pool pool
    cdef i64 words  # in a box
    cdef Extent* extents  # by variable
    cdef u64* everything  # the box of all states
    cdef u64* guards  # the spare bit above each variable that has a part of one word
    cdef u64* goal  # a box that holds each goal state that is on a plan's path
    cdef Records narrowed  # of NarrowedWord, action after action
    cdef Ints first_narrowed  # by action, and one more
    cdef int require(self, u64* box, Row facts) except -1
    cdef i64 exclude(self, u64* box, Row facts, Row spared) noexcept
    cdef bint may_apply_in(self, u64* box, i32 action) noexcept

    cdef inline i32 bit_of(self, i32 variable, i32 value) noexcept:
        return self.extents[variable].first_bit + value

    cdef inline i32 bit_of_fact(self, i32 fact) noexcept:
        return self.bit_of(self.variables.variable_of.data[fact], self.variables.value_of.data[fact])

    cdef inline bint has(self, u64* box, i32 variable, i32 value) noexcept:
        return has_bit(box, self.bit_of(variable, value))

    # One word of the action's box.
    cdef inline u64 allowed(self, i32 action, i64 word) noexcept:
        cdef NarrowedWord* narrowed = <NarrowedWord*>self.narrowed.memory
        cdef i32 index
        for index in range(self.first_narrowed.data[action], self.first_narrowed.data[action + 1]):
            if narrowed[index].word == word:
                return narrowed[index].bits
        return self.everything[word]
