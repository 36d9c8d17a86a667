cimport cython

from goalward.support.bitsets cimport has_bit
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Longs, Row
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, u64

# A term is a variable's number, or ~n for object n.
cdef inline bint is_variable(i32 term) noexcept:
    return term >= 0

cdef inline i32 object_for(i32 term, i32* values) noexcept:
    return values[term] if is_variable(term) else ~term

# Gives the variables in the columns that `binds` marks their values from the row, if that fits the
# other terms.
cdef inline bint bind(i32* terms, Row binds, i32* row, i32* values) noexcept:
    cdef i64 column
    for column in range(binds.size):
        if binds.data[column]:
            values[terms[column]] = row[column]
        elif row[column] != object_for(terms[column], values):
            return False
    return True

@cython.final
cdef class Index:
    cdef Ints columns
    cdef Ints key  # scratch space
    cdef KeyTable keys
    cdef Ints newest  # by key: a row
    cdef Ints older  # by row: the one before it with the same key, or -1
    cdef int add(self, i32* row) except -1

    # The newest row that has the terms' objects in the indexed columns, or -1.
    cdef inline i32 newest_match(self, i32* terms, i32* values) noexcept:
        cdef i64 place
        for place in range(self.columns.size):
            self.key.data[place] = object_for(terms[self.columns.data[place]], values)
        return self.newest_for_key()

    # The same, for an index on one column.
    cdef inline i32 newest_with(self, i32 value) noexcept:
        assert self.columns.size == 1
        self.key.data[0] = value
        return self.newest_for_key()

    cdef inline i32 newest_for_key(self) noexcept:
        cdef i32 key = self.keys.find(<u64*>self.key.data)
        return self.newest.data[key] if key >= 0 else -1

    cdef inline i32 next_older(self, i32 row) noexcept:
        return self.older.data[row]

    cdef inline i32 n_keys(self) noexcept:
        return self.keys.size

@cython.final
cdef class IndexedRelation:
    cdef readonly i32 arity
    cdef KeyTable rows
    cdef Budget budget
    cdef dict indexes  # by their columns

    # A dense relation has a cell for each possible row, which takes the place of hashing.
    cdef i64 n_objects
    cdef i64 dense_from  # in rows
    cdef Ints cells  # the row's number, or -1. None while the relation is sparse
    cdef Longs is_filled  # a bit for each cell, which stays in the cache where the cells do not

    cdef Index index(self, object columns)
    cdef i32 insert(self, i32* padded_row) except -1
    cdef int make_dense(self) except -1

    cdef inline i64 cell(self, i32* row) noexcept:
        cdef i64 column, place = 0
        for column in range(self.arity):
            place = place * self.n_objects + row[column]
        return place

    cdef inline i32 size(self) noexcept:
        return self.rows.size

    cdef inline i32* row(self, i32 number) noexcept:
        assert 0 <= number < self.rows.size
        return <i32*>self.rows.record(number)

    # Adds a row that is known to be new, and will be found only by its number or an Index.
    cdef inline i32 append(self, i32* padded_row) except -1:
        return self.rows.append(<u64*>padded_row)

@cython.final
cdef class Template:
    cdef IndexedRelation relation
    cdef i32 predicate
    cdef bint positive
    cdef Ints terms
    cdef Ints key  # scratch space

    cdef inline u64* fill(self, i32* values) noexcept:
        cdef i64 column
        for column in range(self.terms.size):
            self.key.data[column] = object_for(self.terms.data[column], values)
        return <u64*>self.key.data

    cdef inline i64 cell(self, i32* values) noexcept:
        cdef i64 column, place = 0
        for column in range(self.terms.size):
            place = place * self.relation.n_objects + object_for(self.terms.data[column], values)
        return place

    # The row that it stands for when its variables have these values, or -1.
    cdef inline i32 find(self, i32* values) noexcept:
        if self.relation.cells is None:
            return self.relation.rows.find(self.fill(values))
        return self.relation.cells.data[self.cell(values)]

    # The same, but the row is added if it is new.
    cdef inline i32 insert(self, i32* values) except -1:
        return self.relation.insert(<i32*>self.fill(values))

    # The same, for a caller that has no use for the number.
    cdef inline int derive(self, i32* values) except -1:
        if self.relation.cells is None or not has_bit(
            <u64*>self.relation.is_filled.data, self.cell(values)
        ):
            self.insert(values)
        return 0

cdef Ints blank_key(i64 columns)
cdef KeyTable table_for(Ints key, Budget budget)
