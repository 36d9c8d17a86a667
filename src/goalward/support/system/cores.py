"""How many cores a run can use."""

import os
import sys

MOST_CORES = 8  # by default. No portfolio has more members that matter at one time


class WorkerLostError(Exception):
    """Another process of the run has died, as when somebody kills it."""

    def __str__(self) -> str:
        (code,) = self.args
        return f"a worker process {'was killed' if code < 0 else f'exited with code {code}'}"


def default_cores() -> int:
    """Those that this process may run on."""
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_CORES)
    return min(os.cpu_count() or 1, MOST_CORES)
