cimport cython

from goalward.search.nearest cimport Nearest
from goalward.search.pruning.stubborn_sets cimport StubbornSets
from goalward.search.pruning.symmetries cimport Symmetries
from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Longs
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, u64

cdef enum:
    NO_NODE = -1

# How a node was reached.
cdef struct Link:
    i32 parent
    i32 action

@cython.final
cdef class StateSpace:
    cdef readonly Transitions transitions
    cdef bint tree
    cdef bint keeps_loops  # a tree's path may come back to a state, as a Gate can ask
    cdef StubbornSets stubborn
    cdef Symmetries symmetries
    cdef Nearest nearest

    # A node's record is its key, then its state unless that is the key, its link and its payload.
    cdef KeyTable nodes
    cdef i64 words, key_words  # of a state, and of the part that identifies it
    cdef i64 state_offset, link_offset

    # The last expansion.
    cdef Ints actions, children
    cdef Longs successors  # their hashes, then their keys

    # The next one, begun early so that its hash slots are in the cache when it comes.
    cdef i32 upcoming  # the engine's guess, or NO_NODE
    cdef i32 prepared  # the node that these two belong to
    cdef Ints next_actions
    cdef Longs next_successors

    cdef Longs scratch  # one state
    cdef int restart(self, u64* state) except -1
    cdef int expand(self, i32 node) except -1
    cdef int generate(self, i32 node) except -1
    cdef int list_actions(self, i32 node, Ints actions) except -1
    cdef int prepare(self, i32 node, Ints actions, Longs out) except -1
    cdef int enter(self, i32 node) except -1
    cdef i32 child(self, i32 node, i32 action) except -2
    cdef bint follows(self, i32 parent, i32 action, i32 node) noexcept
    cdef i32 ancestor_with(self, i32 node, u64* state) noexcept
    cpdef list path_to(self, i32 node)

    cdef inline i32 size(self) noexcept:
        return self.nodes.size

    # Pointers into the space last until it next grows.
    cdef inline u64* state(self, i32 node) noexcept:
        assert 0 <= node < self.nodes.size
        return self.nodes.record(node) + self.state_offset

    cdef inline Link* link(self, i32 node) noexcept:
        assert 0 <= node < self.nodes.size
        return <Link*>(self.nodes.record(node) + self.link_offset)

    cdef inline void* payload(self, i32 node) noexcept:
        return self.link(node) + 1

    # A tree forgets the nodes from `size` on.
    cdef inline void backtrack(self, i32 size) noexcept:
        if self.tree:
            self.nodes.truncate(size)
