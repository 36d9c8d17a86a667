cimport cython

from goalward.lifted.rules cimport Literal
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Pool, Records, Row, row_at
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, scramble, u64

cdef enum:
    NO_CELL = -1
    NO_ATOM = -1
    NO_GOAL = -1

cdef struct AtomStatus:
    i32 first_cell  # NO_CELL until it first holds. Then it has one more than it has arguments
    bint is_true
    i32 goal[2]  # the places of the goals that want it true and false, or NO_GOAL

# An atom's place in one chain.
cdef struct Cell:
    i32 atom, chain
    i32 next, previous
    u64 role  # a hash of the atom with the chain's object blanked out

cdef struct Chain:
    i32 first, length

# A fact is an atom's number doubled, plus one if it is negated.
cdef inline i32 fact_for(i32 atom, bint positive) noexcept:
    return 2 * atom + (not positive)

cdef inline i32 atom_of(i32 fact) noexcept:
    return fact >> 1

cdef inline bint is_positive(i32 fact) noexcept:
    return not fact & 1

cdef inline i32 opposite(i32 fact) noexcept:
    return fact ^ 1

cdef inline u64 mix(u64 code, i64 number) noexcept:
    return scramble(code + number + 0x9E3779B97F4A7C15ULL)

@cython.final
cdef class State:
    cdef readonly object task
    cdef readonly Budget budget
    cdef Pool pool
    cdef i64 n_objects, n_predicates
    cdef i32* arity  # by predicate
    cdef i32* first_column  # by predicate; the columns of all are numbered through
    cdef i32* n_distinct  # by column: how many objects it has in the initial state
    cdef KeyTable atoms  # each is its predicate, then its objects
    cdef Ints key  # scratch space
    cdef Records statuses, cells
    cdef Chain* chains
    cdef u64* signatures  # by object. Two with the same one are interchangeable in this state
    cdef u64* kinds  # by object. The same, but only by static atoms and goals
    cdef u64 code  # a hash of the true atoms
    cdef readonly i64 n_unmet  # of the goals that are not derived
    cdef list stages  # of all the joins that have been planned on it

    cdef int load(self, i32 predicate, list rows) except -1
    cdef int note_goal(self, i32 place, Literal goal) except -1
    cdef u64* spell(self, Literal literal, i32* values) noexcept
    cdef i32 number_key(self) except -1
    cdef bint holds(self, Literal literal, i32* values) noexcept
    cdef int flip(self, i32 atom) except -1
    cdef int make_cells(self, i32 atom) except -1
    cdef u64 role(self, i32 atom, i32 subject) noexcept

    cdef inline AtomStatus* status(self, i32 atom) noexcept:
        return <AtomStatus*>self.statuses.memory + atom

    cdef inline Cell* cell(self, i32 number) noexcept:
        return <Cell*>self.cells.memory + number

    cdef inline i32 predicate(self, i32 atom) noexcept:
        return (<i32*>self.atoms.record(atom))[0]

    cdef inline Row objects(self, i32 atom) noexcept:
        return row_at(<i32*>self.atoms.record(atom) + 1, self.arity[self.predicate(atom)])

    # The number of the chain of true atoms with this object in this column. A predicate's own
    # number is that of the chain of all its true atoms.
    cdef inline i32 chain_with(self, i32 predicate, i64 column, i32 value) noexcept:
        return self.n_predicates + (self.first_column[predicate] + column) * self.n_objects + value

    cdef inline bint is_of_sort(self, i32 value, i32 sort) noexcept:
        return self.chains[self.chain_with(sort, 0, value)].length > 0

    # The atom that the literal stands for, or NO_ATOM if that has no number yet.
    cdef inline i32 find(self, Literal literal, i32* values) noexcept:
        return self.atoms.find(self.spell(literal, values))

    cdef inline i32 fact(self, Literal literal, i32* values) except -1:
        self.spell(literal, values)
        return fact_for(self.number_key(), literal.positive)

    cdef inline bint has_fact(self, i32 fact) noexcept:
        return self.status(atom_of(fact)).is_true == is_positive(fact)

    # How `n_unmet` would change if the atom were flipped.
    cdef inline i64 goals_lost(self, i32 atom) noexcept:
        cdef AtomStatus* status = self.status(atom)
        cdef bint is_met = status.goal[not status.is_true] != NO_GOAL
        cdef bint is_unmet = status.goal[status.is_true] != NO_GOAL
        return <i64>is_met - <i64>is_unmet
