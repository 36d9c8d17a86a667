"""What the processes of one run use together, kept in memory that they all share."""

import mmap
import resource
from time import monotonic, process_time

from goalward.support.budget import TimeLimitError
from goalward.support.system.alarms import CPU_MARGIN
from goalward.support.system.memory import private_bytes, resident_bytes

FIRST_MEASURING = 0.02  # seconds after a fork


class Ledger:
    """Each process writes a line of its own. The one that makes the ledger has the first."""

    def __init__(self, n_lines: int) -> None:
        self._bytes, self._seconds = (
            memoryview(mmap.mmap(-1, 8 * n_lines)).cast("d") for _ in range(2)
        )
        self._line = 0
        self._shared = 0  # the part of this process's resident size that is not its own
        self._born = self._next_measuring = 0.0

    def take_line(self, line: int) -> None:
        """In a process that was just forked, and so shares all its memory."""
        self._line, self._shared, self._born = line, resident_bytes(), monotonic()
        self._next_measuring = self._born + FIRST_MEASURING

    def strike_out(self, line: int) -> None:
        """That process is gone, and its memory with it."""
        self._bytes[line] = 0

    def total_bytes(self, resident: int) -> int:
        """Enter this process's figures, and give the memory of all."""
        # A shared page is copied when it is written to. Counting those is slow, and most of
        # them are copied early, so it is done ever more rarely.
        if self._line and (now := monotonic()) >= self._next_measuring:
            self._shared = resident_bytes() - private_bytes()
            self._next_measuring = now + (now - self._born)
        self._bytes[self._line] = max(resident - self._shared, 0)
        self._seconds[self._line] = process_time()
        return int(sum(self._bytes))

    def check_outside_limits(self) -> None:
        """The system would allow each process the whole of a `ulimit`."""
        if _exceeds(sum(self._seconds) + CPU_MARGIN, resource.RLIMIT_CPU):
            raise TimeLimitError
        if _exceeds(sum(self._bytes), resource.RLIMIT_AS):
            raise MemoryError


def _exceeds(amount: float, kind: int) -> bool:
    limit, _ = resource.getrlimit(kind)
    return limit != resource.RLIM_INFINITY and amount > limit
