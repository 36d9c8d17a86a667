cimport cython

from goalward.states.axioms cimport AxiomTables
from goalward.states.packing cimport Layout, MaskedBits, StatePart
from goalward.support.buffers cimport Pool
from goalward.support.native cimport i32, i64, u64

# Places in `code`. If all the tests match, the writes are made.
cdef struct GuardedWrites:
    i32 first_test
    i32 first_write  # and the end of the tests
    i32 end

# What states/arithmetic.py offers. A task without numbers does not even load that module.
cdef class NumericTables:
    cdef readonly bint is_exact  # nothing is rounded, at least while the values stay small
    cdef int start(self, u64* state) except -1
    cdef bint update(self, u64* state, i32 action, u64* successor) noexcept
    cdef i64 retest(self, u64* state, u64* successor) noexcept

@cython.final
cdef class SuccessorTables:
    cdef Layout layout
    cdef AxiomTables axioms  # None without axioms
    cdef readonly NumericTables arithmetic  # None without numbers
    cdef Pool pool
    cdef tuple buffers  # they own `code` and `effects`
    cdef u64* initial
    cdef MaskedBits* code  # every test and write
    cdef GuardedWrites goal
    # One with conditional effects has all its writes in `effects`. NULL as in uncompiled.pxd.
    cdef GuardedWrites* actions
    cdef GuardedWrites* effects  # in the order in which they are applied
    cdef i32* first_effect  # by action, and one more: a place in `effects`

    # A watcher is the first test of an action, once the fact that it watches holds. Its tag is
    # the action, or ~action if the test is not the whole of the precondition.
    cdef MaskedBits* watchers
    cdef i32* first_watcher  # by fact, then for actions with no precondition, and one more
    cdef StatePart watched  # no other fact has a watcher
