cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Lists, Pool, Records, Row, row_at
from goalward.support.native cimport i32, i64, u8
from goalward.support.queues cimport Heap
from goalward.task.task cimport Task
from goalward.task.variables cimport Variables

# How one value of a variable gets to the target.
cdef struct Entry:
    i64 distance
    i32 first_way  # a place in `ways`, or -1
    bint is_expanded

# An operator that begins a cheapest route.
cdef struct Way:
    i32 operator
    i32 next  # the place of another from the same value, or -1

# The search backwards from one target.
cdef struct Table:
    i64 sure_below  # shorter distances are final, and so are their ways
    i32 first_entry  # 0 until the table is made
    i32 n_expanded

# An operator is an action's plain effect, by the action's number, or one of the conditional
# effects, which follow those.
@cython.final
cdef class Routes:
    cdef Task task
    cdef Variables variables
    cdef Budget budget
    cdef Pool pool
    cdef Lists adders, effect_adders
    cdef i64* price  # by action
    cdef i64 least_price
    cdef Table* tables  # by fact
    cdef Records entries, ways
    cdef Heap queue
    cdef Entry* look_up(self, i32 target, i32 value) except NULL
    cdef int open_table(self, i32 target) except -1
    cdef int extend(self, i32 target, i32 value) except -1
    cdef int relax(self, Entry* entries, i32 operator, i32 fact, i64 distance) except -1
    cdef int list_ways(self, i32 target, i32 value, Ints operators) except -1

    # The pointer lasts until the next call.
    cdef inline Entry* entry(self, i32 target, i32 value) except NULL:
        cdef Table* table = self.tables + target
        cdef Entry* entry = <Entry*>self.entries.memory + table.first_entry + value
        if table.first_entry and entry.distance < table.sure_below:
            return entry
        return self.look_up(target, value)

    cdef inline i64 distance(self, i32 target, i32 value) except -1:
        return self.entry(target, value).distance

    cdef inline i32 action_of(self, i32 operator) noexcept:
        if operator < self.task.n_actions:
            return operator
        return self.task.effect_action.data[operator - self.task.n_actions]

    # What it needs besides its action's precondition.
    cdef inline Row condition_of(self, i32 operator) noexcept:
        if operator < self.task.n_actions:
            return row_at(NULL, 0)
        return self.task.effect_condition.of(operator - self.task.n_actions)

    cdef inline Row adds_of(self, i32 operator) noexcept:
        if operator < self.task.n_actions:
            return self.task.add.of(operator)
        return self.task.effect_add.of(operator - self.task.n_actions)

    cdef inline i64 n_achievers(self, i32 fact) noexcept:
        return self.adders.length(fact) + self.effect_adders.length(fact)

    cdef inline i32 achiever(self, i32 fact, i64 index) noexcept:
        cdef Row plain = self.adders.of(fact)
        if index < plain.size:
            return plain.data[index]
        return self.task.n_actions + self.effect_adders.of(fact).data[index - plain.size]
