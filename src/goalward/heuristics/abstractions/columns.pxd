cimport cython

from goalward.heuristics.abstractions.greedy_order cimport RatedAbstraction
from goalward.support.buffers cimport Ints, Longs
from goalward.support.native cimport i64

cdef enum:
    NO_PERIMETER = -1

@cython.final
cdef class Column:
    cdef dict tables  # by RatedAbstraction: its distances, by abstract state, as Ints
    cdef Longs values  # by sample
    cdef bint add(self, RatedAbstraction rated, Longs distances) except -1
    cdef i64 evaluate(self, Ints alive, i64 n_samples) except -1
    cdef tuple lift(self, Longs best)
    cdef void raise_to(self, Longs best) noexcept

@cython.final
cdef class Ledger:
    cdef Longs remaining  # by action
    cdef Longs distances  # scratch space
    cdef void reset(self, Longs costs) noexcept
    cdef i64 saturate(self, RatedAbstraction rated, Column column, i64 perimeter) except -1
    cdef i64* book(self, RatedAbstraction rated, Ints table, i64 sign) except NULL
    cdef i64 overdrawn(self) noexcept
