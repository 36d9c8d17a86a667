cimport cython

from goalward.heuristics.abstractions.boxes cimport Boxes
from goalward.heuristics.abstractions.three_valued cimport ThreeValued
from goalward.simplify.h2 cimport H2Mutexes
from goalward.states.successors cimport Transitions
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Lists, Longs, Records, Row
from goalward.support.native cimport i32, i64, u8
from goalward.support.queues cimport CostQueue
from goalward.task.assignments cimport Assignment, AssignmentRow
from goalward.task.task cimport Task
from goalward.task.variables cimport Variables

cdef enum:
    ANY = -1  # in place of a value

# What an action does to one variable.
cdef struct Change:
    i32 action
    i32 before  # ANY unless it has a precondition on it
    i32 after  # ANY unless that is certain

cdef struct ChangeRow:
    Change* data
    i64 size

@cython.final
cdef class FiniteDomain:
    cdef Transitions transitions
    cdef Task task
    cdef Variables variables
    cdef Budget budget
    cdef H2Mutexes mutexes  # if None, the task's mutex groups stand in
    cdef Boxes boxes
    cdef ThreeValued three_valued  # None without axioms
    cdef Lists axioms_of  # by fact: those that derive it
    cdef CostQueue queue  # scratch space, which abstractions share
    cdef Longs costs  # by action, rounded down
    cdef i64 coarsening  # how many of the task's cost units make one of those
    cdef Records assignments  # of Assignment, action after action
    cdef Ints first_assignment  # by action, and one more
    cdef Lists writers  # by variable: the actions that assign to it
    cdef Records changes  # of Change, parallel to `writers.items`
    cdef dict neighbours  # by variable: what `causal_neighbours` has found
    cdef dict supports  # by derived fact: what `support_of` has found
    cdef object size_of(self, object pattern)
    cdef tuple causal_neighbours(self, i32 variable)
    cdef int flag_variables(self, Row facts, u8* flags) except -1
    cdef Ints support_of(self, i32 fact)
    cdef bint depends_on(self, i32 effect, i32 variable) noexcept
    cdef bint are_mutex(self, i32 fact, i32 other) noexcept

    cdef inline ChangeRow changes_to(self, i32 variable) noexcept:
        cdef Change* first = <Change*>self.changes.memory + self.writers.start(variable)
        return ChangeRow(first, self.writers.length(variable))

    # The last assignment to a variable wins.
    cdef inline AssignmentRow assignments_of(self, i32 action) noexcept:
        cdef i32* first = self.first_assignment.data + action
        return AssignmentRow(<Assignment*>self.assignments.memory + first[0], first[1] - first[0])
