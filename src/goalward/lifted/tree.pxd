cimport cython

from goalward.lifted.matcher cimport Matcher
from goalward.lifted.state cimport State
from goalward.support.buffers cimport Ints, Lists, Row
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, u64

cdef enum:
    NO_NODE = -1

@cython.final
cdef class Tree:
    cdef readonly Matcher matcher
    cdef State state
    cdef readonly i32 here  # the node that the state is at
    cdef KeyTable codes  # by node: its state's
    cdef Ints parents  # by node
    cdef Lists steps, changes  # by node: how it came from its parent
    cdef u64 code  # of the state last looked at
    cdef Ints way_down  # scratch space
    cdef list past_steps  # from the initial state to the root
    cdef Ints past_changes  # likewise
    cdef i64 last_commit  # where its changes start among those

    cdef int restart(self) except -1
    cdef i32 look(self, Row step) except -2
    cdef i32 add(self, Row step) except -1
    cdef i32 child(self, Row step) except -1
    cpdef int move_to(self, i32 node) except -1
    cdef int cross(self, i32 node) except -1
