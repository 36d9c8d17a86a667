"""The limits on a run, and its deterministic clock.

Compiled loops `spend` work, about one unit for each pass of an inner loop. Phases that are cut
short read `work`, never the time, so that the same input gives the same plan on any machine.
"""

import math
from collections.abc import Callable
from time import monotonic

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.goalward.core.native import i64

from goalward.core.machine import resident_bytes

WORK_BETWEEN_POLLS = 1 << 18
SECONDS_BETWEEN_LOOKS = 0.01


class TimeLimitError(Exception):
    """The time limit has passed. The memory limit raises MemoryError."""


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
        self.time_limit = time_limit
        self.memory_limit = memory_limit
        self.on_progress = on_progress

    def poll(self) -> cython.int:
        self.next_poll = self.work + WORK_BETWEEN_POLLS
        PyErr_CheckSignals()
        now: cython.double = monotonic()
        if now - self.started >= self.time_limit:
            raise TimeLimitError
        if now >= self.next_look:
            self.next_look = now + SECONDS_BETWEEN_LOOKS
            with cython.nogil:  # other threads get their turn
                pass
            self.expect(0)
            if self.on_progress is not None:
                self.on_progress()
        return 0

    def expect(self, size: i64) -> cython.int:
        """Refuse now if `size` more bytes would pass the memory limit."""
        if self.memory_limit and resident_bytes() + size > self.memory_limit:
            raise MemoryError
        return 0
