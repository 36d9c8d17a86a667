from goalward.heuristics.relaxation.best_supporters cimport BestSupporters
from goalward.heuristics.relaxation.propagation cimport Countdown
from goalward.support.buffers cimport Row
from goalward.support.native cimport i32, i64, u8, u64
from goalward.temporal.scheduling.timeline cimport Timeline
from goalward.temporal.dispatching.workload cimport Workload

cdef enum:
    PERCENT = 100

cdef class Arrivals(BestSupporters):
    cdef Timeline timeline
    cdef Workload workload
    cdef Countdown countdown
    cdef i32* action_of  # by operator
    cdef i64* duration  # by action
    cdef u8* in_plan  # by action
    cdef i64 thrift  # how much work counts beside time, in percent

    # By fact, in the state explored last. A fact's cost is its time, plus a share of its work.
    cdef i64* time  # when it can hold
    cdef i64* work  # the effort that this takes, summed as in h_add
    cdef i64* free_from  # of a fact of the state: when the steps so far no longer need it

    cdef i64 windows_before(self, i32 fact, i64 start) noexcept
    cdef int add_timed(self, Row actions, u64* state) except -1
    cdef i64 next_chance(self, i32 fact, i64 start, i64 length) noexcept
    cdef Row windows_of(self, i32 fact) noexcept
    cdef int fire(self, i32 operator) except -1
    cdef i64 earliest_start(self, i32 operator) noexcept
