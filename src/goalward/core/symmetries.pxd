cimport cython

from goalward.core.buffers cimport Ints, Lists, Pool
from goalward.core.layout cimport Layout
from goalward.core.native cimport i32, u64
from goalward.core.transitions cimport Transitions

@cython.final
cdef class Symmetries:
    cdef Transitions transitions
    cdef Layout layout
    cdef Pool pool
    cdef list permutations
    cdef Lists moves
    cdef Ints value_maps
    cdef u64* scratch
    cdef int canonicalize(self, u64* state, Ints used) except -1
    cdef list to_canonical(self, u64* state)
    cdef list realize(self, Ints actions, u64* states)
