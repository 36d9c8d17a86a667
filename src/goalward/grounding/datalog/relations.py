"""Growing sets of object tuples, with indexes on the columns that joins look them up by."""

from collections.abc import Iterable, Sequence

import cython
from cython.cimports.goalward.support.bitsets import bitset_words, has_bit, set_bit
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import INFINITE, i32, i32p, i64, u64p, words_of

from goalward.grounding.datalog.program import LiftedLiteral

# A relation turns dense when its cells take about the room that hashing would or, if they are few
# anyway, when its rows are enough to pay for making them.
CELLS_PER_ROW = cython.declare(i64, 8)
FEW_CELLS_PER_ROW = cython.declare(i64, 64)
FEW_CELLS = 1 << 18
FEWEST_DENSE_ROWS = cython.declare(i64, 16)
MOST_CELLS = cython.declare(i64, 1 << 40)  # no relation has the rows for more


def blank_key(columns: i64) -> Ints:
    """Room for a tuple, padded with zeros to whole words."""
    key: Ints = Ints()
    key.resize(max(2, columns + columns % 2), 0)
    return key


def table_for(key: Ints, budget: Budget) -> KeyTable:
    return KeyTable(words_of(key.size * cython.sizeof(i32)), 0, budget)


@cython.cfunc
@cython.exceptval(check=False)
def dense_from(n_objects: i64, arity: i32, few_cells: i64) -> i64:
    cells: i64 = 1
    for _ in range(arity):
        if cells >= MOST_CELLS // n_objects:
            return INFINITE
        cells *= n_objects
    if cells <= few_cells:
        return max(cells // FEW_CELLS_PER_ROW, FEWEST_DENSE_ROWS)
    return cells // CELLS_PER_ROW


class Index:
    """Chains together the rows that agree on some columns, newest first."""

    def __init__(self, columns: Sequence[int], budget: Budget) -> None:
        self.columns = Ints(columns)
        self.key = blank_key(len(columns))
        self.keys = table_for(self.key, budget)
        self.newest = Ints()
        self.older = Ints()

    def add(self, row: i32p) -> cython.int:
        """Take in the relation's next row."""
        for place in range(self.columns.size):
            self.key.data[place] = row[self.columns.data[place]]
        key = self.keys.insert(cython.cast(u64p, self.key.data))
        if key == self.newest.size:
            self.newest.push(-1)
        self.older.push(self.newest.data[key])
        self.newest.data[key] = self.older.size - 1
        return 0


class IndexedRelation:
    """Rows are numbered in the order of their arrival. Without `n_objects` it stays sparse."""

    def __init__(
        self,
        arity: i32,
        rows: Iterable[list[int]],
        budget: Budget,
        n_objects: i64 = 0,
        few_cells: i64 = FEW_CELLS,
    ) -> None:
        key = blank_key(arity)
        self.arity = arity
        self.budget = budget
        self.rows = table_for(key, budget)
        self.indexes = {}
        self.n_objects = n_objects
        self.dense_from = INFINITE
        if n_objects and arity:
            self.dense_from = dense_from(n_objects, arity, few_cells)
        for row in rows:
            for column in range(arity):
                key.data[column] = row[column]
            self.insert(key.data)
            budget.spend(50)

    def __len__(self) -> int:
        return self.rows.size

    def __getitem__(self, number: i32) -> list[int]:
        if not 0 <= number < self.rows.size:
            raise IndexError(number)
        return [value for value in self.row(number)[: self.arity]]

    def discard_before(self, number: i32) -> None:
        """The rows before this one will never be read again, so their memory may go."""
        self.rows.arena.discard_before(number * self.rows.stride)

    def insert(self, padded_row: i32p) -> i32:
        """The row's number, which is the old size if the row is new."""
        if self.cells is not None:
            cell, is_filled = self.cell(padded_row), cython.cast(u64p, self.is_filled.data)
            if has_bit(is_filled, cell):
                return self.cells.data[cell]
            number = self.cells.data[cell] = self.append(padded_row)
            set_bit(is_filled, cell)
            return number
        number = self.rows.insert(cython.cast(u64p, padded_row))
        if self.rows.size >= self.dense_from:
            self.make_dense()
        return number

    def make_dense(self) -> cython.int:
        hashed = self.rows
        cells: Ints = Ints()
        n_cells: i64 = 1
        for _ in range(self.arity):
            n_cells *= self.n_objects
        cells.resize(n_cells, -1)
        self.is_filled = Longs()
        self.is_filled.resize(bitset_words(n_cells), 0)
        self.rows, self.cells = KeyTable(hashed.key_words, 0, self.budget), cells
        for number in range(hashed.size):
            self.insert(cython.cast(i32p, hashed.record(number)))
        return 0

    def index(self, columns: Sequence[int]) -> Index:
        """The index on these columns, brought up to date."""
        if columns not in self.indexes:
            self.indexes[columns] = Index(columns, self.budget)
        index: Index = self.indexes[columns]
        for number in range(index.older.size, self.rows.size):
            index.add(self.row(number))
            self.budget.spend(10)
        return index


class Template:
    """A literal, ready to be looked up under any values of its rule's variables."""

    def __init__(self, literal: LiftedLiteral, relations: list[IndexedRelation]) -> None:
        predicate, terms, positive = literal
        self.predicate = predicate.number
        self.relation = relations[self.predicate]
        self.positive = positive
        self.terms = Ints(terms)
        self.key = blank_key(self.terms.size)
