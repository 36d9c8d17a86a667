"""How much memory this process uses, in bytes, alone or with its workers.

Linux says so in /proc, which is much quicker to read than psutil is to import.
"""

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar

# While a run has workers: from one process's resident size to what they all use together.
WITH_WORKERS: ContextVar[Callable[[int], int] | None] = ContextVar("with_workers", default=None)
_peak_with_workers = 0


def used_bytes(extra: int = 0) -> int:
    """By this process and the others of its run, if this one takes so much more."""
    global _peak_with_workers
    used = resident_bytes() + extra
    if with_workers := WITH_WORKERS.get():
        used = with_workers(used)
        _peak_with_workers = max(_peak_with_workers, used - extra)
    return used


def peak_bytes() -> int:
    return max(_own_peak_bytes(), _peak_with_workers)


if sys.platform == "linux":
    PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")

    def resident_bytes() -> int:
        with open("/proc/self/statm", "rb", buffering=0) as statm:
            return int(statm.read().split()[1]) * PAGE_BYTES

    def private_bytes() -> int:
        """What no other process shares. The system walks all pages to tell."""
        with open("/proc/self/smaps_rollup", "rb", buffering=0) as maps:
            return int(maps.read().partition(b"Private_Dirty:")[2].split()[0]) * 1024

    def _own_peak_bytes() -> int:
        # getrusage would also count the process that started this one.
        with open("/proc/self/status", "rb", buffering=0) as status:
            return int(status.read().partition(b"VmHWM:")[2].split()[0]) * 1024

else:
    import psutil

    def resident_bytes() -> int:
        return psutil.Process().memory_info().rss

    def private_bytes() -> int:
        return psutil.Process().memory_full_info().uss

    if sys.platform == "win32":

        def _own_peak_bytes() -> int:
            return psutil.Process().memory_info().peak_wset

    else:
        import resource

        def _own_peak_bytes() -> int:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            return peak if sys.platform == "darwin" else peak * 1024
