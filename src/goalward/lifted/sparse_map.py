"""A map between small numbers, which is cleared in time for the entries that it has."""

import cython
from cython.cimports.goalward.lifted.sparse_map import ABSENT
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i32


class SparseMap:
    def __init__(self) -> None:
        self.values = Ints()
        self.keys = Ints()

    def set(self, key: i32, value: i32) -> cython.int:
        if key >= self.values.size:
            self.values.resize(key + 1, ABSENT)
        if self.values.data[key] == ABSENT:
            self.keys.push(key)
        self.values.data[key] = value
        return 0

    def clear(self) -> cython.void:
        for key in self.keys.data[: self.keys.size]:
            self.values.data[key] = ABSENT
        self.keys.clear()
