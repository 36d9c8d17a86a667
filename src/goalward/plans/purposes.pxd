cimport cython

from goalward.plans.repair cimport Repair
from goalward.support.buffers cimport Ints, Lists, Pool, Records, Row
from goalward.support.native cimport i32, i64, u8, u64
from goalward.task.task cimport Task

# What a step does in its plan.
cdef struct Role:
    i64 rarity  # the number of its purpose's achievers, or 0 for a goal
    i32 n_users  # the later steps that need its purpose
    bint is_needed
    bint is_final  # it is the last to achieve a goal
    bint is_shared  # some step needs its purpose, and leaves it true
    bint is_bound  # it needs a fact that it leaves true, such as where an agent is

@cython.final
cdef class Purposes:
    cdef Repair repair
    cdef Task task
    cdef Records steps
    cdef Records roles  # by step
    cdef Lists needs  # by step, and last for the goal: the facts that earlier steps have given it
    cdef Ints givers  # parallel to the items of `needs`
    cdef bint sees_all  # no step matters through a derived fact or a number

    # Scratch space.
    cdef Pool pool
    cdef i32* giver  # by fact: the last step to make it true, or -1
    cdef i32* facts
    cdef u64* state
    cdef u64* successor

    cdef int read(self, Records steps) except -1
    cdef int link(self) except -1
    cdef int need(self, Row facts) except -1
    cdef int assign(self) except -1

    cdef inline Role* role(self, i64 place) noexcept:
        assert 0 <= place < self.roles.size
        return <Role*>self.roles.memory + place
