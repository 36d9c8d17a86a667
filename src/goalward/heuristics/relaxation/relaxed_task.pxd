cimport cython

from goalward.support.buffers cimport Ints, Lists, Longs, Pool, Row
from goalward.support.native cimport i32, i64, u8
from goalward.task.task cimport Task

cdef class RelaxedTask:
    cdef readonly i32 n_facts  # the task's facts keep their numbers, and artificial ones follow
    cdef readonly i32 n_operators
    cdef readonly i32 true_fact  # holds in every state
    cdef readonly i32 free_action  # follows the task's actions, and costs nothing
    cdef readonly Ints goal
    cdef readonly Longs cost  # by action, under the pricing

    # By operator. `operator_cost` may have a spare place at its end.
    cdef readonly Lists pre, add
    cdef readonly Longs operator_cost

    cdef readonly Ints add_action  # by place in `add.items`: the action that adds the fact
    cdef readonly Lists users  # by fact: the operators that have it as a precondition

    cdef int end_operator(self, Row pre, i32 action) except -1

@cython.final
cdef class UnmergedTask(RelaxedTask):
    cdef readonly i32 goal_fact  # added by the goal operator, if there is one
    cdef readonly Ints action  # by operator, and perhaps a spare place
    cdef Ints first_operator  # by action, and one more
    cdef Pool pool
    cdef object achievers  # None without numbers
    cdef bint uses_enablers
    cdef readonly dict gains  # by place in `add.items`, for constraints; only with enablers
    cdef u8* is_read  # by fact: whether it is in a condition or the goal
    cdef int mark_read(self, Row facts) except -1
    cdef int write_action(self, Task task, i32 action, Ints pre) except -1
    cdef int write_updates(self, i32 action, Row pre, Row updates, bint is_alone) except -1
    cdef int write_axioms(self, Task task) except -1
    cdef int write(self, i32 action, Row pre, Row adds) except -1

    cdef inline i32 operators_start(self, i32 action) noexcept:
        assert action != self.free_action
        return self.first_operator.data[action]

    cdef inline i32 operators_end(self, i32 action) noexcept:
        return self.first_operator.data[action + 1]
