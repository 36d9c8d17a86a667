cimport cython

from goalward.heuristics.abstractions.abstraction cimport Abstraction
from goalward.states.packing cimport Layout
from goalward.support.buffers cimport Records
from goalward.support.native cimport i32, i64, u64

# A *code* is the values of the pattern's variables as one number, in mixed radix: a perfect hash.
cdef struct Digit:
    i32 variable
    i32 radix  # how many values it has
    i32 stride  # what each is worth in a code

cdef inline i32 value_in(i32 code, Digit* digit) noexcept:
    return code // digit.stride % digit.radix

@cython.final
cdef class Projection(Abstraction):
    cdef Digit* digits  # by place in the pattern
    cdef i32* number_of  # by code: its abstract state. The initial state's is 0
    cdef i32 n_digits, n_codes
    cdef readonly tuple pattern  # its variables, in rising order
    cdef Layout layout
    cdef i32 code_of(self, u64* state) noexcept
    cdef Records cheapest_plan(self, i64* costs, u64* state)
