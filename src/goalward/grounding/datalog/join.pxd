cimport cython

from goalward.grounding.datalog.relations cimport Index, IndexedRelation, Template, bind, object_for
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints
from goalward.support.native cimport i32, i64, u64

# The variables whose values are why a join found nothing, or all if it found something. Variable
# n has bit n % 64: sharing a bit only spreads the blame.
ctypedef u64 Blame

@cython.final
cdef class Tally:
    cdef i64 found, most
    cdef i64 patience
    cdef object look_ahead

    cdef inline int add(self, i64 instances) except -1:
        self.found += instances
        if self.found > self.most:
            raise OverflowError
        return 0

    cdef inline int try_row(self) except -1:
        self.patience -= 1
        if not self.patience:
            self.look_ahead()
        return 0

@cython.final
cdef class JoinInput:
    cdef Template template
    cdef i32 seen  # the rows below this were joined in earlier runs
    cdef i32 limit  # the rows from this on wait for the next run

@cython.final
cdef class JoinTest:
    cdef Template template  # its relation has the rows that have been asked about
    cdef object holds
    cdef Ints verdicts  # by row
    cdef Budget budget
    cdef bint passes(self, i32* values) except -1

@cython.final
cdef class JoinStep:
    cdef Template template
    cdef JoinTest computed  # None if the relation tells whether the literal holds
    cdef i32 first, end  # the rows that it may use
    cdef bint is_test  # all its variables have values, so there is one row to look up
    cdef bint is_inequality  # then there is not even that
    cdef Index index  # None if it is a test, or scans the rows
    cdef Ints binds  # by column: whether it gives its variable a value
    cdef Blame variables, new_variables  # those that it has, and those that it binds
    cdef JoinStep following

cdef inline bint passes(JoinStep step, i32* values) except -1:
    cdef i32* terms = step.template.terms.data
    if step.is_inequality:
        return object_for(terms[0], values) != object_for(terms[1], values)
    if step.computed is not None:
        return step.computed.passes(values)
    cdef i32 row = step.template.find(values)
    return step.first <= row < step.end if step.template.positive else row < 0

# The rows that a step tries, ending with -1. An index gives the newest first.
cdef inline i32 first_row(JoinStep step, i32* values) noexcept:
    if step.index is None:
        return step.first if step.first < step.end else -1
    cdef i32 row = step.index.newest_match(step.template.terms.data, values)
    while row >= step.end:
        row = step.index.next_older(row)
    return row if row >= step.first else -1

cdef inline i32 next_row(JoinStep step, i32 row) noexcept:
    row = row + 1 if step.index is None else step.index.next_older(row)
    return row if step.first <= row < step.end else -1

cdef inline bint unify(JoinStep step, i32 number, i32* values) noexcept:
    cdef i32* row = step.template.relation.row(number)
    return bind(step.template.terms.data, step.binds.all(), row, values)

cdef class Join:
    cdef Budget budget
    cdef Tally tally
    cdef readonly i64 found  # its share of the tally
    cdef i32 n_variables
    cdef list[Template] ground  # the literals without variables that have yet to be reached
    cdef list[JoinInput] inputs  # the positive literals with variables
    cdef list[Template] inequalities
    cdef list[Template] filters  # the other negative ones
    cdef list[JoinTest] tests
    cdef list[Template] heads
    cdef Ints values  # by variable, and then the instance's number
    cdef Ints bound  # by variable, while planning: whether an earlier step gives it a value
    cdef bint has_run

    cdef bint run(self) except -1
    cdef int evaluate(self, JoinStep first) except -1
    cdef bint is_ready(self) except -1
    cdef JoinStep plan(self, i64 fresh)
    cdef i64 most_selective(self, list[JoinStep] steps, bint is_first) except -1
    cdef double expected_matches(self, JoinStep step, bint is_first) except -1
    cdef i64 n_known(self, JoinStep step) noexcept
    cdef Index index_for(self, JoinStep step)
    cdef int schedule(self, JoinStep step) except -1
