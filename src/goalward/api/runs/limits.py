"""The limits of a call from Python."""

from collections.abc import Iterator
from contextlib import contextmanager

from goalward.api.options import check_limit
from goalward.api.runs.run import MIB, Run
from goalward.support.budget import TimeLimitError
from goalward.support.system.memory import resident_bytes


def run_within(time_limit: float | None, memory_limit: float | None) -> Run:
    """The memory limit counts from what the process holds now."""
    return Run(time_limit, check_limit("memory limit", memory_limit) + resident_bytes() / MIB)


@contextmanager
def limited(time_limit: float | None, memory_limit: float | None) -> Iterator[Run]:
    """For a call that has no status to report a limit in. It raises TimeoutError or MemoryError."""
    try:
        yield run_within(time_limit, memory_limit)
    except TimeLimitError:
        raise TimeoutError(f"the time limit of {time_limit} s has passed") from None
