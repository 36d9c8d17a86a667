"""The tables that cost partitionings leave behind, and the heuristic that looks states up in them.

An abstraction maps a state to a *row*, which has a column for each partitioning. The state's value
is the largest of the columns' sums. One state differs little from the one before, so only the
abstractions that read a changed variable are asked again.
"""

from typing import Any

import cython
from cython.cimports.goalward.heuristics.abstractions.lookup_tables import (
    BLOCK,
    DEAD_COLUMN,
    RowChange,
    Use,
    next_branch,
)
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.states.packing import read_field
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import (
    ALL_BITS,
    INFINITE,
    LARGEST,
    bit,
    i32,
    i32p,
    i64,
    lowest_bit,
    u64,
    u64p,
)

from goalward.heuristics.promises import Promises
from goalward.task.features import Features


class Tables:
    """Plain arrays, which can be pickled. They never change once their builder has filled them."""

    def __init__(self, n_columns: i64 = 1, coarsening: i64 = 1) -> None:
        self.width, self.coarsening = (n_columns + BLOCK - 1) // BLOCK * BLOCK, coarsening
        self.rows, self.first_code, self.row_of_code = Ints(), Ints(), Ints()
        self.digit_variable, self.digit_stride, self.digit_owner = Ints(), Ints(), Ints()
        self.roots, self.branches = Ints(), Ints()

    def __reduce__(self) -> tuple[Any, ...]:
        digits = self.digit_variable, self.digit_stride, self.digit_owner
        others = self.rows, self.first_code, self.row_of_code, self.roots, self.branches
        return Tables, (self.width, self.coarsening), (digits, others)

    def __setstate__(self, arrays: tuple[Any, ...]) -> None:
        self.digit_variable, self.digit_stride, self.digit_owner = arrays[0]
        self.rows, self.first_code, self.row_of_code, self.roots, self.branches = arrays[1]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def note_row(current: i32p, row: i32, changes: cython.pointer[RowChange], count: i64) -> i64:
    """Give the new count. To avoid a branch it always writes, so `changes` needs a spare place."""
    old = current[0]
    changes[count] = RowChange(old, row)
    current[0] = row
    return count + (old != row)


class TableLookup(Heuristic):
    """It is 0 until it adopts some tables, and so its values may change during a search."""

    promises = Promises(Features.NUMERIC, admissible=True)

    def __init__(self, transitions: Transitions) -> None:
        Heuristic.__init__(self, transitions)
        self.changed = self.pool.ints(self.layout.variables.size, 0)
        self.adopt(Tables())

    def adopt(self, tables: Tables) -> None:
        """Use these from now on. The lookups start from the state in which all values are 0."""
        self.tables = tables
        pool = self.scratch = Pool()
        n_variables, n_projections = self.layout.variables.size, tables.first_code.size
        by_variable = tables.digit_variable.grouped(n_variables)
        self.first_use = by_variable.starts
        self.uses = cython.cast(
            cython.pointer[Use], pool.records(tables.digit_owner.size, cython.sizeof(Use))
        )
        for place in range(tables.digit_owner.size):
            digit = by_variable.items.data[place]
            self.uses[place] = Use(tables.digit_owner.data[digit], tables.digit_stride.data[digit])

        n_abstractions = n_projections + tables.roots.size
        self.last, self.values = pool.words(self.layout.words), pool.ints(n_variables, 0)
        self.codes, self.row_of = pool.ints(n_projections, 0), pool.ints(n_abstractions, 0)
        self.tested, self.sums = pool.words(tables.roots.size), pool.longs(tables.width, 0)
        self.changes = cython.cast(
            cython.pointer[RowChange], pool.records(n_abstractions + 1, cython.sizeof(RowChange))
        )
        self.n_changes = 0
        for projection in range(n_projections):
            self.codes[projection] = tables.first_code.data[projection]
            row = tables.row_of_code.data[self.codes[projection]]
            self.n_changes = note_row(self.row_of + projection, row, self.changes, self.n_changes)
        for tree in range(tables.roots.size):
            self.tested[tree] = ALL_BITS
        self.look_up_trees(ALL_BITS)
        self.add_changes()

    def value(self, state: u64p) -> i64:
        n_changed = self.move_to(state)
        changed: u64 = 0
        for variable in self.changed[:n_changed]:
            changed |= bit(variable)
        work = self.look_up_projections(n_changed) + self.look_up_trees(changed)
        self.budget.spend(20 + 10 * n_changed + work + self.add_changes())
        if self.sums[DEAD_COLUMN]:
            return INFINITE
        best: i64 = 0
        for total in self.sums[: self.tables.width]:
            best = max(best, total)
        coarsening = self.tables.coarsening
        return best if coarsening == 1 else min(best, LARGEST // coarsening) * coarsening

    def move_to(self, state: u64p) -> i64:
        """Bring the values and codes up to date. List and count the variables that changed."""
        layout, codes, first_use = self.layout, self.codes, self.first_use.data
        n_changed: i64 = 0
        for word in range(layout.fact_words):
            differing = state[word] ^ self.last[word]
            self.last[word] = state[word]
            while differing:
                variable = layout.variable_at_bit[64 * word + lowest_bit(differing)]
                field = layout.fields + variable
                differing &= ~(field.mask << field.shift)
                rise = read_field(state, field) - self.values[variable]
                self.values[variable] += rise
                for use in self.uses[first_use[variable] : first_use[variable + 1]]:
                    codes[use.projection] += rise * use.stride
                self.changed[n_changed] = variable
                n_changed += 1
        return n_changed

    def look_up_projections(self, n_changed: i64) -> i64:
        """Note the new rows of those that have a changed variable. Give the work."""
        row_of_code, first_use = self.tables.row_of_code.data, self.first_use.data
        codes, row_of, changes, count = self.codes, self.row_of, self.changes, self.n_changes
        n_uses: i64 = 0
        for variable in self.changed[:n_changed]:
            n_uses += first_use[variable + 1] - first_use[variable]
            for use in self.uses[first_use[variable] : first_use[variable + 1]]:
                row = row_of_code[codes[use.projection]]
                count = note_row(row_of + use.projection, row, changes, count)
        self.n_changes = count
        return 4 * n_uses

    def look_up_trees(self, changed: u64) -> i64:
        """Note the new rows of those that tested a changed variable. Give the work."""
        roots, branches, values = self.tables.roots.all(), self.tables.branches.data, self.values
        row_of = self.row_of + self.tables.first_code.size
        work: i64 = roots.size
        for tree in range(roots.size):
            if self.tested[tree] & changed:
                tested: u64 = 0
                branch = roots.data[tree]
                while branch >= 0:
                    tested |= bit(branches[branch])
                    branch = next_branch(branches, branch, values)
                    work += 8
                self.tested[tree] = tested
                self.n_changes = note_row(row_of + tree, ~branch, self.changes, self.n_changes)
        return work

    def add_changes(self) -> i64:
        """Bring the sums up to date. Give the work."""
        width, n_changes = self.tables.width, self.n_changes
        rises = cython.declare(i64[8])  # one BLOCK, which the compiler keeps in registers
        for block in range(width // BLOCK):
            rows = self.tables.rows.data + block * BLOCK
            for column in range(BLOCK):
                rises[column] = 0
            for change in self.changes[:n_changes]:
                old, new = rows + change.old * width, rows + change.new * width
                for column in range(BLOCK):
                    rises[column] += new[column] - old[column]
            for column in range(BLOCK):
                self.sums[block * BLOCK + column] += rises[column]
        self.n_changes = 0
        return width + n_changes * (2 + width // 2)
