cimport cython

from goalward.lifted.joins cimport Stage
from goalward.lifted.rules cimport Literal
from goalward.lifted.state cimport State
from goalward.support.buffers cimport Row
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32

# Each condition and delete adds 1 to this, so that of two achievers the plainer one is taken.
cdef enum:
    STEP_COST = 64

@cython.final
cdef class Achiever:
    cdef i32 number, rule, n_variables, cost
    cdef Literal effect
    cdef Stage first
    cdef list[Literal] threats  # the effects that may undo a goal
    cdef bint unify(self, Row pattern, i32* values) noexcept

@cython.final
cdef class Achievers:
    cdef State state
    cdef list[Achiever] all
    cdef KeyTable shapes  # hashes of the patterns with their objects blanked out
    cdef list[list] by_shape
    cdef list of(self, Literal literal, Row pattern)
