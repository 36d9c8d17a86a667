cimport cython

from goalward.heuristics.abstractions.abstraction cimport Abstraction
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs
from goalward.support.native cimport INFINITE, i64

@cython.final
cdef class RatedAbstraction:
    cdef Abstraction abstraction
    cdef Longs distances  # by abstract state
    cdef Longs claims  # by label: the saturated cost, if that is positive
    cdef double stolen  # how much of its claims others want too
    cdef Ints sampled  # by sample: its abstract state
    cdef bint guards  # it was the first to show that some sample is a dead end
    cdef i64 idle  # for how many rounds no partitioning has used it

    cdef inline i64 value(self, i64 sample) noexcept:
        cdef i64 state = self.sampled.data[sample]
        return self.distances.data[state] if state >= 0 else INFINITE

cdef int measure_stolen_costs(list[RatedAbstraction] rated, Longs costs, Budget budget) except -1
cdef list[RatedAbstraction] greedy_order(list[RatedAbstraction] rated, i64 sample, object rng)
