"""Two-dimensional arrays that numpy and its kin can read in place, by the buffer protocol."""

from typing import Any

import cython
from cython.cimports.cpython.buffer import (
    PyBUF_F_CONTIGUOUS,
    PyBUF_FORMAT,
    PyBUF_ND,
    PyBUF_STRIDES,
    PyObject_GetBuffer,
)
from cython.cimports.goalward.support.buffers import Pool
from cython.cimports.goalward.support.native import i64

# By numpy's name: the code of the `struct` module, and the size in bytes.
ITEM_TYPES = {"float32": (b"f", 4), "float64": (b"d", 8), "uint8": (b"B", 1)}


class Matrix:
    """It starts as zeros. A cast memoryview would not do, since that cannot be empty."""

    def __init__(self, n_rows: i64, n_columns: i64, item_type: str) -> None:
        self.format, item_bytes = ITEM_TYPES[item_type]
        self.shape[0], self.shape[1] = n_rows, n_columns
        self.strides[0], self.strides[1] = n_columns * item_bytes, item_bytes
        self.pool = Pool()
        self.data = cython.cast(cython.p_char, self.pool.records(n_rows * n_columns, item_bytes))

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        if flags & PyBUF_F_CONTIGUOUS == PyBUF_F_CONTIGUOUS:
            raise BufferError("the matrix is stored row by row")
        has_shape: cython.bint = flags & PyBUF_ND
        view.obj, view.buf, view.readonly = self, self.data, False
        view.len, view.itemsize = self.shape[0] * self.strides[0], self.strides[1]
        view.ndim = 2 if has_shape else 1
        view.format, view.internal = cython.NULL, cython.NULL
        view.shape = view.strides = view.suboffsets = cython.NULL
        if flags & PyBUF_FORMAT:
            view.format = self.format
        if has_shape:
            view.shape = self.shape
        if flags & PyBUF_STRIDES == PyBUF_STRIDES:
            view.strides = self.strides


@cython.cclass
class HasArray:
    """Gives an interpreted subclass the buffer of its `array()`, as Python 3.11 cannot."""

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        subclass: Any = self
        PyObject_GetBuffer(subclass.array(), view, flags)
