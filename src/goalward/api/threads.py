"""Lets the searches of several threads run at once.

A search holds the interpreter's lock. So one that is slow to end, while an earlier one is running,
starts again in a process of its own. It does the same there, and gives the same result.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from goalward.api.runs.run import Run

SECONDS_HERE = 0.1  # about as long as a process takes to start

_SEARCHING: list[Run] = []  # in this process, oldest first


class BetterElsewhere(Exception):
    """The search should start again in another process."""


def may_fork() -> bool:
    """Another thread may hold a lock, which in a forked copy nobody would ever release."""
    return threading.active_count() == 1


@contextmanager
def among_threads(run: Run, can_move: bool, must_move: bool) -> Iterator[None]:
    """A search in this block may raise BetterElsewhere, if it can move."""
    moving_time = monotonic() + SECONDS_HERE

    def consider() -> None:
        if monotonic() >= moving_time and (must_move or _SEARCHING[0] is not run):
            raise BetterElsewhere

    has_interpreter = bool(sys.executable) and not getattr(sys, "frozen", False)
    listeners = [consider] if can_move and has_interpreter and not may_fork() else []
    _SEARCHING.append(run)
    run.listeners += listeners
    try:
        yield
    finally:
        _SEARCHING.remove(run)
        for listener in listeners:
            run.listeners.remove(listener)
