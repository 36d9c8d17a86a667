cimport cython

from goalward.support.buffers cimport Pool, Row
from goalward.support.native cimport i32, i64, u64
from goalward.task.task cimport Task
from goalward.task.variables cimport Variables

# Some bits of one word of a state, and what they are or become.
cdef struct MaskedBits:
    u64 mask
    u64 bits
    i32 word
    i32 tag  # would be padding, so it is free for the owner's use

# Where a variable lies in a state.
cdef struct Field:
    u64 mask  # before shifting
    i32 word
    i32 shift
    i32* facts  # by value; -1 for none

# Some of a Layout's wide fields, and some of its flags.
cdef struct StatePart:
    Field* wide_fields
    i32 n_wide
    u64* flag_mask

@cython.final
cdef class Layout:
    cdef readonly Task task
    cdef readonly Variables variables
    cdef readonly i32 fact_words  # those of the basic facts
    cdef readonly i32 key_words  # those, and one for each numeric variable: they identify a state
    cdef readonly i32 words  # those, and then the derived facts
    cdef Pool pool
    cdef MaskedBits* bits_of  # by fact
    cdef Field* fields  # by variable
    cdef Field* wide_fields  # copies of those with several facts, in order
    cdef i32 n_wide
    cdef u64* flag_mask  # by word: the bits that are flags
    cdef u64* constraint_mask  # by word: the flags that are constraints
    cdef i32* fact_at_bit  # of a flag
    cdef i32* variable_at_bit  # in the words of the basic facts
    cdef void place_flag(self, i32 fact, i32 position) noexcept
    cdef i32 unpack_part(self, u64* state, StatePart part, i32* facts) noexcept
    cdef i32 difference(self, u64* state, u64* other, i32* facts) noexcept
    cdef int pack(self, i32* facts, i64 count, u64* state) except -1
    cdef i32 spread(self, u64* states, i64 stride, i32 count, u64* lanes, i32* facts) noexcept

    cdef inline i32 unpack(self, u64* state, i32* facts) noexcept:
        return self.unpack_part(state, StatePart(self.wide_fields, self.n_wide, self.flag_mask), facts)

    cdef inline bint holds(self, u64* state, i32 fact) noexcept:
        return matches(state, self.bits_of + fact)

    cdef inline double* numbers(self, u64* state) noexcept:
        return <double*>(state + self.fact_words)

    cdef inline i32 value(self, u64* state, i32 variable) noexcept:
        return read_field(state, self.fields + variable)

cdef inline bint all_hold(Layout layout, u64* state, Row facts) noexcept:
    cdef i64 i
    for i in range(facts.size):
        if not layout.holds(state, facts.data[i]):
            return False
    return True

cdef inline bint matches(u64* state, MaskedBits* test) noexcept:
    return state[test.word] & test.mask == test.bits

cdef inline void write(u64* state, MaskedBits* change) noexcept:
    state[change.word] = state[change.word] & ~change.mask | change.bits

cdef inline i32 read_field(u64* state, Field* field) noexcept:
    return state[field.word] >> field.shift & field.mask

cdef inline MaskedBits field_bits(Field* field, u64 value) noexcept:
    return MaskedBits(field.mask << field.shift, value << field.shift, field.word, 0)
