cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Lists, Row
from goalward.support.native cimport i32
from goalward.task.assignments cimport AssignmentRow, Assignments
from goalward.task.task cimport Task

cdef enum:
    NO_FACT = -1
    ANY_VALUE = -1
    BASIC = -1  # in place of a layer

@cython.final
cdef class SasTask:
    cdef Task task
    cdef Budget budget

    # By variable.
    cdef Lists facts  # by value: its fact, or NO_FACT. Its place in `items` is the value's number
    cdef Ints layer, initial
    cdef Ints required  # by the operator at hand, or ANY_VALUE

    cdef Ints variable_of  # by value
    cdef Ints value_of  # by fact
    cdef Lists renumbered  # by the variable and then the value of an Assignment
    cdef i32 top_layer  # above those of the task's own derived facts
    cdef Ints goal
    cdef Lists groups

    # By operator.
    cdef Ints action
    cdef Lists pre
    cdef Lists effects  # the values that they set, by variable

    cdef Lists effect_condition  # by place in the items of `effects`

    # By rule.
    cdef Ints rule_variable
    cdef Lists rule_body

    cdef Ints scratch
    cdef i32 declare(self, object facts, i32 layer) except -1
    cdef bint conjoin(self, Row facts, Ints values) except -1
    cdef int add_operator(self, i32 action, Assignments assignments, Ints pre) except -1
    cdef int add_plain_effects(self, AssignmentRow assignments) except -1
    cdef int add_conditional_effects(self, AssignmentRow assignments) except -1
    cdef int add_effect(self, i32 value, object condition) except -1
    cdef bint exclude(self, object values, object others) except -1
