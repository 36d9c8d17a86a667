"""The limits on a run, and its deterministic clock.

Compiled loops `spend` work, about one unit for each pass of an inner loop. Phases that are cut
short read `work`, never the time, so that the same input gives the same plan on any machine.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.goalward.support.native import INFINITE, i64

from goalward.support.system.memory import used_bytes

WORK_BETWEEN_POLLS = cython.declare(i64, 1 << 18)  # about a third of a millisecond
SECONDS_BETWEEN_LOOKS = 0.01
BYTES_A_SECOND = 2e9  # more than Python's own objects can fill

# The budget that growing arrays ask for memory.
IN_CHARGE: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class TimeLimitError(Exception):
    """The time limit has passed. The memory limit raises MemoryError."""


class WorkLimitError(Exception):
    """A budget's `work_limit` has been passed."""


class Budget:
    """Raises at the time limit, at the memory limit (bytes; 0 for none) and on Ctrl-C."""

    def __init__(
        self,
        time_limit: float = math.inf,
        memory_limit: int = 0,
        on_progress: Callable[[], None] | None = None,
    ) -> None:
        self.work = 0
        self.next_poll = 0
        self.started = monotonic()
        self.next_look = self.started
        self.allowance = 0
        self.time_limit = time_limit
        self.memory_limit = memory_limit
        self.on_progress = on_progress
        self.busy_with = None
        self.work_limit = INFINITE
        self.parent: Budget = None  # type: ignore[assignment]
        self.passed_on = 0

    def branch(self, work_limit: i64 = INFINITE) -> "Budget":
        """A budget with a count of its own, under this one's limits. Its work also counts here."""
        child: Budget = Budget()
        child.parent, child.work_limit = self, work_limit
        return child

    def aside(self) -> "Budget":
        """A budget under this one's time and memory limits, whose work is not counted here."""
        return Budget(on_progress=self.root().poll)

    def root(self) -> "Budget":
        return self if self.parent is None else self.parent.root()

    def has_work_limit(self) -> bool:
        return self.work_limit < INFINITE or (
            self.parent is not None and self.parent.has_work_limit()
        )

    def charge(self, work: i64) -> None:
        """`spend`, for work that was done in the interpreter."""
        self.spend(work)

    def pass_on(self) -> cython.void:
        """Bring the counts of the budgets above up to date."""
        if self.parent is not None:
            self.parent.work += self.work - self.passed_on
            self.passed_on = self.work
            self.parent.pass_on()

    def poll(self, extra_bytes: i64 = 0) -> cython.int:
        """Raise if a limit has been passed, or if taking this much more memory would pass one."""
        if self.work > self.work_limit:
            raise WorkLimitError
        self.next_poll = min(self.work + WORK_BETWEEN_POLLS, self.work_limit)
        if self.parent is not None:
            self.pass_on()
            return self.parent.poll(extra_bytes)
        PyErr_CheckSignals()
        now: cython.double = monotonic()
        if now - self.started >= self.time_limit:
            raise TimeLimitError
        self.allowance -= extra_bytes
        if now >= self.next_look or self.allowance < 0:
            self._look(now, extra_bytes)
        return 0

    def _look(self, now: float, extra_bytes: int) -> None:
        """Reading the resident size is a system call, so it is done often only near the limit."""
        room = self.memory_limit - used_bytes(extra_bytes) if self.memory_limit else 1 << 62
        if room < 0:
            raise MemoryError
        self.allowance = room // 2
        self.next_look = now + min(SECONDS_BETWEEN_LOOKS, room / BYTES_A_SECOND)
        with cython.nogil:  # other threads get their turn
            pass
        if self.on_progress is not None:
            self.on_progress()


@contextmanager
def in_charge(budget: Budget) -> Iterator[None]:
    """Within this, in this thread, an array polls the budget before it takes much memory."""
    token = IN_CHARGE.set(budget)
    try:
        yield
    finally:
        IN_CHARGE.reset(token)
