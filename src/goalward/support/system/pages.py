"""How the system backs a large block of memory."""

import sys

__all__ = ["LARGEST_COPIED", "discard", "prefer_huge_pages"]

if sys.platform == "linux":
    from goalward.support.system.linux_pages import discard, prefer_huge_pages

    LARGEST_COPIED = 32 << 20  # to grow a larger block, realloc remaps it and copies nothing
else:
    LARGEST_COPIED = sys.maxsize

    def prefer_huge_pages(address: int, size: int) -> None:
        """Other systems take no such advice about memory that is already allocated."""

    def discard(address: int, size: int) -> None:
        """There, memory goes back only when it is freed."""
