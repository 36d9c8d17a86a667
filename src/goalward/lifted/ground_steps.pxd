cimport cython

from goalward.lifted.state cimport State
from goalward.support.buffers cimport Lists, Row

@cython.final
cdef class GroundSteps:
    cdef State state
    cdef list rules
    cdef Lists rows  # by step: a rule's number, and then its values
    cdef Lists needs, gives  # by step: facts. What it deletes comes before what it adds
    cdef int append(self, Row row) except -1
    cdef void clear(self) noexcept
