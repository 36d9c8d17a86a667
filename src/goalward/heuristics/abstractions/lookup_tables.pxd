cimport cython

from goalward.heuristics.base cimport Heuristic
from goalward.support.buffers cimport Ints, Lists, Pool
from goalward.support.native cimport i32, i64, u64

cdef enum:
    BLOCK = 8  # columns that are added at once, in vector instructions
    DEAD_COLUMN = 0  # it is 1 in the dead row, and 0 in all others
    ZERO_ROW = 0
    DEAD_ROW = 1

@cython.final
cdef class Tables:
    cdef readonly i64 width  # of a row: a whole number of blocks
    cdef readonly i64 coarsening  # how many of the task's cost units make one of the rows'
    cdef readonly Ints rows  # end to end

    # Projections.
    cdef readonly Ints digit_variable, digit_stride, digit_owner  # by digit of any of them
    cdef readonly Ints first_code  # by projection: where it starts in `row_of_code`
    cdef readonly Ints row_of_code

    # Cartesian abstractions, as decision trees.
    cdef readonly Ints roots
    cdef readonly Ints branches

# A branch is a variable and then, for each of its values, the place of a branch or `~leaf`.
cdef inline i32 next_branch(i32* branches, i32 branch, i32* values) noexcept:
    return branches[branch + 1 + values[branches[branch]]]

# A variable's part in the code of one projection.
cdef struct Use:
    i32 projection
    i32 stride

cdef struct RowChange:
    i32 old
    i32 new

cdef class TableLookup(Heuristic):
    cdef Tables tables
    cdef Pool scratch  # it lasts as long as those tables
    cdef Use* uses  # variable after variable
    cdef Ints first_use  # by variable, and one more

    # The state that was looked up last.
    cdef u64* last
    cdef i32* values  # by variable
    cdef i32* codes  # by projection: its place in `row_of_code`
    cdef i32* row_of  # by projection, and then by tree
    cdef u64* tested  # by tree: a bit for each variable on the way to its leaf, modulo 64
    cdef i64* sums  # by column

    # How the state at hand differs from that.
    cdef i32* changed  # variables
    cdef RowChange* changes
    cdef i64 n_changes

    cdef i64 move_to(self, u64* state) noexcept
    cdef i64 look_up_projections(self, i64 n_changed) noexcept
    cdef i64 look_up_trees(self, u64 changed) noexcept
    cdef i64 add_changes(self) noexcept
