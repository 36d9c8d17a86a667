cimport cython

from goalward.states.packing cimport Layout
from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool
from goalward.support.native cimport i32, i64, u64

# What a generator does to one variable: the target takes the image of the source's value.
cdef struct VariableMove:
    u64 mask  # of either, before shifting
    i32 target_word, target_shift
    i32 source_word, source_shift
    i32* images  # by the source's value

# One generator. Its first moves, by rising target, decide how a state compares with its image.
cdef struct Moves:
    VariableMove* first
    VariableMove* end_of_deciding
    VariableMove* end

@cython.final
cdef class SymmetryGenerators:
    cdef list permutations  # of the basic facts; each is a dict of those that it moves
    cdef Pool pool
    cdef i64 size, words  # the second of a set of generators
    cdef Moves* moves  # by generator
    cdef u64* overlapping  # by generator: the set of those that move one of its variables
    cdef int list_moves(self, i64 generator, object source_of, Layout layout) except -1

@cython.final
cdef class TwinActions:
    cdef SymmetryGenerators symmetries
    cdef Pool pool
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
    cdef u64* untried  # the set of generators that may make the state at hand smaller
    cdef int canonicalize(self, u64* state, Ints used) except -1
    cdef int prune(self, u64* state, Ints actions) except -1
    cdef void permute(self, u64* state, Moves moves) noexcept
    cdef list realize(self, Ints actions, u64* states)
    cdef list to_canonical(self, u64* state)
    cdef i32 cheapest_action(self, u64* state, u64* successor) except -1
