cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Records
from goalward.support.native cimport i64

@cython.final
cdef class TextWriter:
    cdef object file
    cdef Budget budget
    cdef Records waiting  # of bytes
    cdef int text(self, bytes text) except -1
    cdef int number(self, i64 number, bytes ending) except -1
    cdef int flush(self) except -1
