cimport cython

from goalward.heuristics.relaxation.relaxed_task cimport RelaxedTask
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs, Pool, Records, Row
from goalward.support.native cimport i32, i64, u64

# In these lanes an operator reaches a fact, and no other does so earlier.
cdef struct Arrival:
    u64 lanes
    i32 operator
    i32 place  # of the fact, in the relaxed task's `add.items`

# The arrivals that happen together.
cdef struct Layer:
    i64 cost
    i64 first
    i64 end

# Among the operators that reach one fact in one layer. Each word has a bit for each lane.
cdef struct Contest:
    u64 entered
    u64 disputed  # there are several operators
    u64 rated  # `least` has a value
    u64 settled  # none can be easier than that
    i64 least  # the least difficulty so far: its place in `ratings`

ctypedef Arrival* ArrivalPointer
ctypedef Layer* LayerPointer
ctypedef Contest* ContestPointer

@cython.final
cdef class PlanningGraph:
    cdef RelaxedTask relaxed
    cdef Budget budget
    cdef Pool pool
    cdef Records arrivals  # in order
    cdef Records layers
    cdef Longs cost_bits  # by binary digit and fact: the lanes in which its cost has that digit
    cdef u64* is_listed  # a bitset for sorting facts; empty between uses

    # For choosing supporters.
    cdef Records supporters  # of Arrivals
    cdef Contest* contests  # by fact; all zero between uses
    cdef Longs ratings
    cdef i32 carry_digits  # how many more digits a difficulty may have than its layer's cost
    cdef i32 cost_digits, digits  # of the layer at hand: those of its cost, and of a difficulty
    cdef u64 difficulty[64]  # by binary digit, of the operator that was rated last

    cdef void clear(self) noexcept
    cdef int end_layer(self, i64 cost, Row facts, u64* lanes) except -1
    cdef void sort(self, Row facts) noexcept
    cdef int choose_supporters(self, i64 number, u64* needed) except -1
    cdef int decide_contests(self, i64 cost) except -1
    cdef inline void rate(self, i32 operator) noexcept
    cdef inline u64 challenge(self, Contest* contest, u64 lanes, i64 cost) except? 0
