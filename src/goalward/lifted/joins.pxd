cimport cython

from goalward.grounding.datalog.relations cimport bind
from goalward.lifted.rules cimport Literal
from goalward.lifted.state cimport State
from goalward.support.buffers cimport Ints
from goalward.support.native cimport i32

cdef enum:
    NO_SORT = -1

@cython.final
cdef class Stage:
    cdef i32 number  # its place in the state's `stages`
    cdef readonly Literal literal  # None in a join's first stage
    cdef Ints is_known  # by column: whether it has a value before this stage
    cdef Ints binds  # by column: whether it gives its variable a value
    cdef bint is_ground  # all its columns are known
    cdef Ints sorts  # None unless regression may ask for more matches. By column, if not known
    cdef list[Literal] tests  # what can be checked once the literal is matched
    cdef Ints live  # the variables with values that later stages or the caller read
    cdef bint forgets  # a variable is read here for the last time
    cdef bint binds_live  # if not, one match is as good as any
    cdef readonly Stage following
    cdef i32 candidates(self, State state, i32* values) noexcept

    cdef inline bint unify(self, i32* objects, i32* values) noexcept:
        return bind(self.literal.terms.data, self.binds.all(), objects, values)
