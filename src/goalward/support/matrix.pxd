cimport cython

from goalward.support.buffers cimport Pool
from goalward.support.native cimport i64, u8

@cython.final
cdef class Matrix:
    cdef Pool pool
    cdef char* data
    cdef bytes format
    cdef Py_ssize_t shape[2]
    cdef Py_ssize_t strides[2]

    cdef inline char* row(self, i64 row) noexcept:
        assert 0 <= row < self.shape[0]
        return self.data + row * self.strides[0]

    cdef inline void put(self, char* row, i64 column, double value) noexcept:
        assert 0 <= column < self.shape[1]
        if self.strides[1] == sizeof(float):
            (<float*>row)[column] = <float>value
        elif self.strides[1] == sizeof(double):
            (<double*>row)[column] = value
        else:
            (<u8*>row)[column] = <u8>value
