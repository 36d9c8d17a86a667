cimport cython

from goalward.lifted.joins cimport Stage
from goalward.lifted.rules cimport Literal, Rule
from goalward.lifted.sparse_map cimport SparseMap
from goalward.lifted.state cimport State
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Lists, Row
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64, u64

@cython.final
cdef class Query:
    cdef Rule rule
    cdef Stage first
    cdef Ints values  # by variable
    cdef Lists solutions  # copies of `values`
    cdef i64 most_solutions
    cdef bint skips_alike

@cython.final
cdef class Matcher:
    cdef readonly State state
    cdef Budget budget
    cdef list[Rule] schemas
    cdef list[Query] preconditions  # by schema
    cdef list[list] conditional_effects  # by schema: a Query for each
    cdef dict definitions  # by predicate: a Query for each
    cdef list[Literal] derived_goals
    cdef KeyTable tried  # the likenesses of the partial assignments in this state
    cdef SparseMap places  # by object, while a likeness is taken
    cdef i64 stop  # the work at which the search for applicable steps is cut short
    cdef SparseMap outcomes  # by atom, while a step's changes are found: whether it ends true
    cdef readonly Lists steps  # from `find_applicable`
    cdef Ints changes  # from `find_changes`

    cpdef int find_applicable(self, i64 most) except -1
    cdef int find_changes(self, Row step) except -1
    cdef bint allows(self, Row step) except -1
    cdef bint holds(self, Literal literal, i32* values) except -1
    cdef bint all_hold(self, list[Literal] literals, i32* values) except -1
    cpdef bint has_goal(self, Literal goal) except -1
    cpdef bint is_goal(self) except -1
    cdef bint derives(self, Literal derived, i32* values) except -1
    cdef int note_effects(self, Rule rule, i32* values) except -1
    cdef i64 solve(self, Query query) except -1
    cdef bint extend(self, Query query, Stage stage) except -1
    cdef bint is_first_of_its_kind(self, Stage stage, i32* values) except -1

cdef bint is_new(KeyTable table, u64 code) except -1
cdef KeyTable emptied(KeyTable table)
