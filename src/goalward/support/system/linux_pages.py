"""Advice about pages that only Linux takes."""

import os

import cython
from cython.cimports.posix.mman import MADV_DONTNEED, MADV_HUGEPAGE, madvise

PAGE_BYTES = cython.declare(cython.size_t, os.sysconf("SC_PAGE_SIZE"))


def prefer_huge_pages(address: cython.size_t, size: cython.size_t) -> None:
    offset: cython.size_t = address % PAGE_BYTES
    madvise(cython.cast(cython.p_void, address - offset), size + offset, MADV_HUGEPAGE)


def discard(address: cython.size_t, size: cython.size_t) -> None:
    """Give back this memory's whole pages. They stay allocated, but lose their contents."""
    first: cython.size_t = (address + PAGE_BYTES - 1) // PAGE_BYTES * PAGE_BYTES
    end: cython.size_t = (address + size) // PAGE_BYTES * PAGE_BYTES
    if first < end:
        madvise(cython.cast(cython.p_void, first), end - first, MADV_DONTNEED)
