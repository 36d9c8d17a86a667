"""The arguments of ground actions and atoms in little room, as they are kept only for names."""

import cython
from cython.cimports.goalward.grounding.datalog.relations import IndexedRelation
from cython.cimports.goalward.support.buffers import Longs
from cython.cimports.goalward.support.native import i32, i64, u64, u64p

NO_WORDS = cython.declare(Longs, Longs())


class PackedRows:
    """A sequence of rows of object numbers, which never changes."""

    def __init__(self, size: i32, arity: i32, bits: i32, words: Longs) -> None:
        self.size, self.arity, self.bits, self.words = size, arity, bits, words

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, row: i32) -> list[int]:
        if not 0 <= row < self.size:
            raise IndexError(row)
        return [self.at(row, column) for column in range(self.arity)]

    def __reduce__(self) -> tuple[object, ...]:
        return PackedRows, (self.size, self.arity, self.bits, self.words)


def packed(relation: IndexedRelation, arity: i32) -> PackedRows:
    """The relation's first `arity` columns."""
    bits: i32 = 1
    if not arity:  # a domain that comes ground has thousands of these
        return PackedRows(relation.size(), 0, bits, NO_WORDS)
    while (relation.n_objects - 1) >> bits > 0:
        bits *= 2
    words: Longs = Longs()
    words.resize((cython.cast(i64, relation.size()) * arity * bits + 63) >> 6, 0)
    target = cython.cast(u64p, words.data)
    place: i64 = 0
    for row in range(relation.size()):
        for value in relation.row(row)[:arity]:
            target[place >> 6] |= cython.cast(u64, value) << (place & 63)
            place += bits
    return PackedRows(relation.size(), arity, bits, words)
