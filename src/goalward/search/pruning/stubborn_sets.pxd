cimport cython

from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Lists, Pool, Row
from goalward.support.native cimport i32, i64, u64
from goalward.task.task cimport EffectView

# A stamp is the number of the call of `prune` in which something last happened, so that nothing
# needs clearing between calls.
cdef struct FactStamps:
    i64 adders  # when they were included in the set
    i64 deleters
    i64 users
    i64 readers

cdef struct RuleStamps:
    i64 included
    i64 applicable

@cython.final
cdef class StubbornSets:
    cdef readonly bint active  # false if the task is not supported, or too little was pruned
    cdef Transitions transitions
    cdef Lists adders, deleters  # by fact: rules
    cdef Lists users  # by fact: the actions that have it as a precondition
    cdef Lists readers  # by fact: the actions that have it as an effect's condition
    cdef Pool pool
    cdef FactStamps* fact_stamps
    cdef RuleStamps* rule_stamps
    cdef Ints queue  # the members of the set that have not been looked at
    cdef i64 calls
    cdef i64 n_offered, n_kept  # applicable actions, over all calls
    cdef i64 unchecked_work
    cdef int prune(self, u64* state, Ints actions) except -1
    cdef int grow(self, u64* state, i64 n_applicable) except -1
    cdef bint include_enablers(self, u64* state, Row conditions) except -1
    cdef int include_interfering(self, u64* state, EffectView effect) except -1
    cdef int include_all(self, Row rules, i64* stamp) except -1
    cdef int admit(self, i32 rule) except -1
