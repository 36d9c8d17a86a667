cimport cython

from goalward.states.packing cimport Layout
from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool, Records
from goalward.support.native cimport i32, i64, u64

# What a generator does to one variable: `target` takes the image of the value of `source`.
cdef struct VariableMove:
    i32 target
    i32 source
    i32 first_image  # where the images of the source's values start, in `value_images`

@cython.final
cdef class SymmetryGenerators:
    cdef list permutations  # of the basic facts; each is a dict of those that it moves
    cdef Records moves  # generator after generator, and by rising target within one
    cdef Ints first_move  # by generator, and one more
    cdef Ints value_images

@cython.final
cdef class TwinActions:
    cdef SymmetryGenerators symmetries
    cdef Pool pool
    cdef i64 words  # in a set of those
    cdef u64* lowering  # by action: the set of those that map it to an action with a lower number

@cython.final
cdef class Symmetries:
    cdef TwinActions twins
    cdef u64* fixing  # the set of their symmetries that leave the state at hand as it is
    cdef SymmetryGenerators generators
    cdef Transitions transitions
    cdef Layout layout
    cdef Pool pool
    cdef u64* scratch  # one state
    cdef int canonicalize(self, u64* state, Ints used) except -1
    cdef int prune(self, u64* state, Ints actions) except -1
    cdef void permute(self, u64* state, VariableMove* first, VariableMove* end) noexcept
    cdef list realize(self, Ints actions, u64* states)
    cdef list to_canonical(self, u64* state)
    cdef i32 cheapest_action(self, u64* state, u64* successor) except -1
