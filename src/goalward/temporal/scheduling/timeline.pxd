cimport cython

from goalward.support.buffers cimport Longs, Records
from goalward.support.native cimport i32, i64, u64
from goalward.temporal.scheduling.events cimport Bounds, Events, Timing
from goalward.temporal.scheduling.lender cimport Lender
from goalward.temporal.scheduling.network cimport Checkpoint, Network

# A step, and the points of its start and its end.
cdef struct Placement:
    i32 action
    i32 start
    i32 end
    Checkpoint before
    i64 n_claims  # before it
    i64 n_limits  # likewise

# The later point should be at most `most` ticks after the earlier.
cdef struct Limit:
    i32 earlier
    i32 later
    i64 most

# An access of an event that has its point already, but has yet to take its place in the sequence.
cdef struct Claim:
    i32 event
    i32 point
    i32 mode
    i32 older  # the resource's claim before this one, or -1

@cython.final
cdef class Timeline:
    cdef readonly Events events
    cdef readonly bint is_lenient  # timed effects and the ends of split actions may be late
    cdef Network network
    cdef Lender lender
    cdef i32 horizon  # a point after the end of every step
    cdef Records placements
    cdef Records claims
    cdef Records limits  # that a lenient timeline has not imposed
    cdef Longs awaited  # by event: its point while its claims stand, and otherwise -1

    # By resource. Its accesses fall into phases, within which they commute.
    cdef Longs mode  # of its last phase, or -1
    cdef Longs phase_end  # a point after all of the last phase, or -1
    cdef Longs phase_begin  # the same for the phase before
    cdef Longs newest_claim

    cdef bint push(self, i32 action, u64* state) except -1
    cdef void pop(self) noexcept
    cdef void clear(self) noexcept
    cdef i64 settled_from(self, i64 resource) noexcept
    cdef int make_room(self) except -1
    cdef bint begin(self, Placement* step, Timing* timing, u64* state) except -1
    cdef bint flash(self, Placement* step, Timing* timing) except -1
    cdef bint occur(self, i32 event, i32 first, i32 last, i64 gap) except -1
    cdef bint access(self, i32 access, i32 first, i32 last, i64 gap) except -1
    cdef bint limit(self, i32 earlier, i32 later, i64 most) except -1
    cdef i64 tardiness(self) noexcept
    cdef bint announce(self, i32 event) except -1
    cdef int await_event(self, i32 event, i32 point) except -1

    cdef inline i64 size(self) noexcept:
        return self.placements.size

    cdef inline Placement* step(self, i64 index) noexcept:
        assert 0 <= index < self.placements.size
        return <Placement*>self.placements.memory + index

    cdef inline i64 start(self, i64 index) noexcept:
        return self.network.time(self.step(index).start)

    cdef inline i64 end(self, i64 index) noexcept:
        return self.network.time(self.step(index).end)

    # Whether the step has started an action that is yet to end.
    cdef inline bint is_running(self, i64 index) noexcept:
        cdef Placement* step = self.step(index)
        return self.awaited.data[self.events.timings[step.action].end] == step.end

    cdef inline i64 makespan(self) noexcept:
        return self.network.time(self.horizon)

    # When the steps so far are done with the resource.
    cdef inline i64 free_from(self, i64 resource) noexcept:
        return self.time_in(self.phase_end, resource)

    cdef inline i64 time_in(self, Longs points, i64 resource) noexcept:
        if not 0 <= resource < points.size or points.data[resource] < 0:
            return 0
        return self.network.time(points.data[resource])
