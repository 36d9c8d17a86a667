cimport cython

from goalward.plans.routes cimport Routes
from goalward.states.packing cimport Layout
from goalward.states.successors cimport Transitions
from goalward.support.buffers cimport Ints, Pool, Records, Row
from goalward.support.native cimport bit, i32, i64, u8, u64
from goalward.task.task cimport Task

cdef enum:
    NO_PURPOSE = -1
    NO_TRAIL = -1

# An action, and the fact that it is there for.
cdef struct Step:
    i32 action
    i32 purpose

# The last step of a path.
cdef struct Trail:
    Step step
    i32 before  # a place in `trails`, or NO_TRAIL

# A path from the origin, and where it leads.
cdef struct Walk:
    u64* state
    i64 price  # INFINITE if there is no such path
    i32 trail

# The operator that seems best for some fact.
cdef struct Choice:
    i32 operator  # -1 if there is none
    i64 detour  # what it is expected to add to the plan's price

@cython.final
cdef class Repair:
    cdef Transitions transitions
    cdef Task task
    cdef Layout layout
    cdef Routes routes
    cdef Pool pool
    cdef Records trails
    cdef u64* origin  # where all walks start
    cdef Ints goal  # where they are to end
    cdef u8* shape  # by fact: of the actions that achieve it
    cdef u64 routine  # a bit for each shape of step that can be left out, and made up again
    cdef i32* due  # by variable: the next of its facts that the plan will need, or -1
    cdef i64 limit  # of a walk's price
    cdef i64 stop  # the work at which every step fails
    cdef i64 penalty  # the presumed price of what takes more than routine steps
    cdef bint is_noisy  # its choices are
    cdef u64 random

    # Scratch space.
    cdef u64* successor
    cdef u8* is_busy  # by variable: a fact of it is being reached
    cdef i64 patience  # how many more facts may be pursued for the step at hand
    cdef Ints operators

    cdef bint take(self, Walk* walk, Step step) except -1
    cdef bint would_serve(self, u64* state, Step step) except -1
    cdef bint improvise(self, Walk* walk, i32 fact) except -1
    cdef bint finish(self, Walk* walk) except -1
    cdef bint reach(self, Walk* walk, i32 fact, i32 usual) except -1
    cdef bint prepare(self, Walk* walk, i32 operator) except -1
    cdef i32 first_missing(self, u64* state, Row facts, i32 best) noexcept
    cdef i64 lateness(self, i32 fact) noexcept
    cdef bint apply(self, Walk* walk, Step step) except -1
    cdef Choice choose(self, u64* state, i32 fact, i32 usual, bint is_priced) except *
    cdef i64 detour_for(self, u64* state, Row facts, i64 enough) except -1
    cdef bint lacks_only_routine(self, u64* state, i32 action) noexcept
    cdef i64 debt(self, i32 variable, i32 value) except -1
    cdef i64 extra_debt(self, u64* state, u64* other) except? -1
    cdef int list_steps(self, i32 trail, Records steps) except -1

    cdef inline bint is_routine(self, i32 fact) noexcept:
        return self.routine & bit(self.shape[fact]) != 0

cdef inline Step* steps_in(Records steps) noexcept:
    return <Step*>steps.memory

cdef inline int push_step(Records steps, Step step) except -1:
    (<Step*>steps.claim(1))[0] = step
    return 0
