cimport cython

from goalward.heuristics.abstractions.finite_domain cimport FiniteDomain
from goalward.support.buffers cimport Ints, Pool, Records, Row, row_at
from goalward.support.interning cimport Interner
from goalward.support.native cimport i32, i64, u64

# A variable, by its place in the pattern, has this value.
cdef struct PatternFact:
    i32 place
    i32 value

# A variable, by its place in the pattern, has none of these values. Only the first 64 have a bit.
cdef struct Exclusion:
    u64 values
    i64 place

# Some neighbouring items of an array.
cdef struct Span:
    i32 first
    i32 end

# Those that the pattern shows something of.
cdef struct Conditions:
    Span basic  # in `conditions`
    Span derived

cdef struct LabelEffect:
    PatternFact fact  # that it makes true
    Conditions conditions
    bint is_shown  # it has no others

cdef struct Label:
    Conditions preconditions
    Span exclusions  # by mutexes
    Span effects  # the last one on a variable wins

@cython.final
cdef class Labels:
    cdef Records labels, effects, conditions  # of Label, LabelEffect and PatternFact
    cdef Records exclusions  # of Exclusion
    cdef Ints derived  # facts
    cdef Ints actions  # those that assign to a variable of the pattern
    cdef Ints label_of  # by place in `actions`

    cdef inline Label* label(self, i64 index) noexcept:
        assert 0 <= index < self.labels.size
        return <Label*>self.labels.memory + index

    cdef inline LabelEffect* effect(self, i64 index) noexcept:
        assert 0 <= index < self.effects.size
        return <LabelEffect*>self.effects.memory + index

    cdef inline PatternFact* condition(self, i64 index) noexcept:
        assert 0 <= index < self.conditions.size
        return <PatternFact*>self.conditions.memory + index

    cdef inline Row derived_in(self, Conditions conditions) noexcept:
        cdef Span span = conditions.derived
        return row_at(self.derived.data + span.first, span.end - span.first)

    cdef inline bint exclude(self, Span exclusions, i32* values) noexcept:
        cdef Exclusion* exclusion
        cdef i32 index
        for index in range(exclusions.first, exclusions.end):
            exclusion = <Exclusion*>self.exclusions.memory + index
            if values[exclusion.place] < 64 and exclusion.values >> values[exclusion.place] & 1:
                return True
        return False

    # Whether the conditions hold where the pattern's variables have these values.
    cdef inline bint hold(self, Span conditions, i32* values) noexcept:
        cdef i32 index
        for index in range(conditions.first, conditions.end):
            if values[self.condition(index).place] != self.condition(index).value:
                return False
        return True

@cython.final
cdef class LabelFinder:
    cdef FiniteDomain domain
    cdef Pool pool
    cdef i32* place_of  # by variable: its place in the pattern at hand, or OUTSIDE
    cdef i64 calls
    cdef i64* seen_in  # by action: the call that last labelled it
    cdef Ints pattern
    cdef Ints key  # all that the pattern shows of the action at hand
    cdef Labels find(self, object pattern)
    cdef int add_action(self, i32 action, Labels found, Interner keys) except -1
    cdef Conditions add_conditions(self, Row facts, Labels found) except *
    cdef bint may_settle(self, i32 derived) except -1
    cdef int add_exclusions(self, i32 action, Labels found) except -1
    cdef int add_effects(self, i32 action, Labels found) except -1
