"""Owners of raw memory: growable arrays, lists of lists, and a pool of fixed arrays."""

import os
from collections.abc import Iterable, Iterator

import cython
from cython.cimports.cpython.mem import PyMem_RawCalloc, PyMem_RawFree, PyMem_RawRealloc
from cython.cimports.goalward.support.buffers import Row
from cython.cimports.goalward.support.native import i32, i32p, i64, i64p, u8p, u64, u64p
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcpy, memset

from goalward.support.budget import IN_CHARGE
from goalward.support.system import pages

GROWTH_STEP = cython.declare(i64, 1 << 20)  # bytes
WORTH_ANNOUNCING = cython.declare(i64, 1 << 17)
LARGEST_COPIED = cython.declare(i64, pages.LARGEST_COPIED)
WORTH_HUGE_PAGES = cython.declare(i64, 4 << 20)
WORTH_RETURNING = cython.declare(i64, 2 << 20)
SHORT_LIST = cython.declare(i64, 24)
# Spare capacity would hide an overrun from AddressSanitizer, and a pointer kept across growth.
# Only short arrays can afford to move at every step.
LONGEST_EXACT = cython.declare(i64, 512 if "GOALWARD_SANITIZE" in os.environ else -1)


@cython.cfunc
def announce(size: i64) -> cython.int:
    """Give the budget in charge the chance to refuse this many bytes."""
    if size >= WORTH_ANNOUNCING and (budget := IN_CHARGE.get()) is not None:
        budget.poll(size)
    return 0


class Buffer:
    """One block of memory that grows by doubling.

    The system supplies pages only as they are filled, so `capacity` follows in small steps.
    """

    def enlarge(self, count: i64, item_bytes: i64) -> cython.p_void:
        must_move = count > self.allocated or not self.memory
        allocated = self.allocated
        if must_move:
            allocated = count if count <= LONGEST_EXACT else max(count, 2 * allocated, 4)
        capacity = min(count + GROWTH_STEP // item_bytes, allocated)
        copied = min(self.capacity * item_bytes, LARGEST_COPIED) if must_move else 0
        announce(max((capacity - self.capacity) * item_bytes, copied))
        if must_move:
            self.reallocate(allocated, item_bytes)
        self.capacity: i64 = capacity
        return self.memory

    def reallocate(self, count: i64, item_bytes: i64) -> cython.int:
        size = count * item_bytes
        memory = PyMem_RawRealloc(self.memory, size)
        if not memory:
            raise MemoryError
        self.memory: cython.p_void = memory
        self.allocated: i64 = count
        # Random access to a large table is otherwise dominated by TLB misses.
        if size >= WORTH_HUGE_PAGES:
            pages.prefer_huge_pages(cython.cast(cython.size_t, memory), size)
        return 0

    def __len__(self) -> int:
        return self.size

    def __dealloc__(self) -> None:
        # Once glibc has freed a large block, it keeps the memory of all that are no larger, for
        # reuse. Shrunk first, the block goes back to the system and sets no such precedent.
        item_bytes: i64 = 8 if isinstance(self, Longs) else 4 if isinstance(self, Ints) else 1
        if self.allocated * item_bytes >= WORTH_RETURNING and (
            rest := PyMem_RawRealloc(self.memory, 1)
        ):
            self.memory = rest
        PyMem_RawFree(self.memory)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def compare_ints(a: cython.p_const_void, b: cython.p_const_void) -> cython.int:
    left = cython.cast(i32p, a)[0]
    right = cython.cast(i32p, b)[0]
    return (left > right) - (left < right)


class Integers(Buffer):
    """What Python sees of an array of integers, whatever their width."""

    def __iter__(self) -> Iterator[int]:
        return iter([self.item(index) for index in range(self.size)])

    def __getitem__(self, index: i64) -> int:
        if not 0 <= index < self.size:
            raise IndexError(index)
        return self.item(index)

    def discard_before(self, end: i64) -> None:
        """The items before this place will never be read again, so their memory may go."""
        assert 0 <= end <= self.size
        pages.discard(cython.cast(cython.size_t, self.memory), end * self.item_bytes())

    def __reduce__(self) -> tuple[object, ...]:
        """An array is pickled as its bytes, in the machine's own order."""
        raw = cython.cast(cython.p_char, self.memory)[: self.size * self.item_bytes()]
        return type(self), (), raw

    def __setstate__(self, raw: bytes) -> None:
        self.resize(len(raw) // self.item_bytes(), 0)
        memcpy(self.memory, cython.cast(cython.p_char, raw), self.size * self.item_bytes())


class Ints(Integers):
    """A growable array of 32-bit integers."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self.size = 0
        self.reserve(1)
        for value in values:
            self.push(value)

    def resize(self, size: i64, fill: i32) -> cython.int:
        self.reserve(size)
        for i in range(self.size, size):
            self.data[i] = fill
        self.size = size
        return 0

    def push_all(self, values: Row) -> cython.int:
        """The values must not lie in this array."""
        self.reserve(self.size + values.size)
        if values.size:  # an empty row may be a null pointer, which memcpy must not be given
            memcpy(self.data + self.size, values.data, values.size * cython.sizeof(i32))
        self.size += values.size
        return 0

    def trim(self) -> None:
        """Give back the room beyond `size`."""
        if self.allocated * cython.sizeof(i32) >= WORTH_ANNOUNCING:
            self.reallocate(max(self.size, 1), cython.sizeof(i32))
            self.data, self.capacity = cython.cast(i32p, self.memory), self.allocated

    def grouped(self, size: i64) -> "Lists":
        """For each value below `size`, the places that hold it, in order."""
        return counting_sort(self.all(), cython.NULL, size)

    def sort_unique(self) -> cython.void:
        data = self.data
        if self.size > SHORT_LIST:
            qsort(data, self.size, cython.sizeof(i32), compare_ints)
        kept: i64 = 0
        for value in data[: self.size]:
            place = kept
            while place and data[place - 1] > value:
                place -= 1
            if place and data[place - 1] == value:
                continue
            moved = value
            for i in range(place, kept + 1):
                data[i], moved = moved, data[i]
            kept += 1
        self.size = kept


def zeros(size: i64) -> Ints:
    """The system supplies no memory for these until they are written to."""
    memory = PyMem_RawCalloc(size, cython.sizeof(i32))
    if not memory:
        raise MemoryError
    values: Ints = Ints.__new__(Ints)
    values.memory, values.data = memory, cython.cast(i32p, memory)
    values.size = values.capacity = values.allocated = size
    return values


class Longs(Integers):
    """A growable array of 64-bit words: costs, or records of whole words."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self.size = 0
        self.data = cython.cast(i64p, self.enlarge(1, cython.sizeof(i64)))
        for value in values:
            self.push(value)

    def resize(self, size: i64, fill: i64) -> cython.int:
        old_size = self.size
        self.claim(size - old_size)
        for i in range(old_size, size):
            self.data[i] = fill
        return 0


class Records(Buffer):
    """A growable array of structs of one size. Its owner casts what `claim` gives."""

    def __init__(self, record_bytes: i64) -> None:
        self.size = 0
        self.record_bytes = record_bytes
        self.enlarge(1, record_bytes)


class Lists:
    """Rows of integers, stored end to end (compressed sparse rows)."""

    def __init__(self, rows: Iterable[Iterable[int]] = ()) -> None:
        self.size = 0
        self.starts = Ints([0])
        self.items = Ints()
        for row in rows:
            self.append(Ints(row))

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: i64) -> list[int]:
        if not 0 <= index < self.size:
            raise IndexError(index)
        return [item for item in self.items.data[self.start(index) : self.end(index)]]

    def append(self, values: Ints) -> cython.int:
        self.items.reserve(self.items.size + values.size)
        target = self.items.data + self.items.size
        for i in range(values.size):
            target[i] = values.data[i]
        self.items.size += values.size
        return self.end_row()

    def discard_before(self, index: i64) -> None:
        """The rows before this one will never be read again, so their memory may go."""
        self.items.discard_before(self.start(index))
        self.starts.discard_before(index)

    def inverted(self, size: i64) -> "Lists":
        """For each item below `size`, the rows that hold it, in order."""
        return counting_sort(self.items.all(), self.starts.data, size)

    def __reduce__(self) -> tuple[object, ...]:
        return _lists_from, (self.starts, self.items)


def _lists_from(starts: Ints, items: Ints) -> Lists:
    lists: Lists = Lists()
    lists.size, lists.starts, lists.items = starts.size - 1, starts, items
    return lists


@cython.cfunc
def counting_sort(keys: Row, starts: i32p, size: i64) -> Lists:
    """For each key below `size`, the rows that hold it. Without `starts`, each key is a row."""
    result: Lists = Lists()
    result.size = size
    if not keys.size:
        result.starts = zeros(size + 1)
        return result
    result.starts.resize(size + 2, 0)
    result.items.resize(keys.size, 0)
    # Counts sit two places up, so that filling the rows leaves each start in its place.
    cursor = result.starts.data + 1
    for key in keys.data[: keys.size]:
        assert 0 <= key < size
        cursor[key + 1] += 1
    for key in range(size):
        cursor[key + 1] += cursor[key]
    target = result.items.data
    index: i64 = 0
    first: i64 = 0
    while first < keys.size:
        end: i64 = starts[index + 1] if starts else first + 1
        for key in keys.data[first:end]:
            target[cursor[key]] = index
            cursor[key] += 1
        index, first = index + 1, end
    result.starts.truncate(size + 1)
    return result


class Pool:
    """Hands out fixed arrays that live as long as it does."""

    def __init__(self) -> None:
        self.blocks = []

    def zeroed(self, size: i64) -> cython.p_void:
        block: Buffer = Buffer()
        self.blocks.append(block)
        return memset(block.enlarge(size, 1), 0, size)

    def records(self, count: i64, record_bytes: i64) -> cython.p_void:
        return self.zeroed(count * record_bytes)

    def flags(self, count: i64) -> u8p:
        return cython.cast(u8p, self.zeroed(count))

    def words(self, count: i64) -> u64p:
        return cython.cast(u64p, self.records(count, cython.sizeof(u64)))

    def ints(self, count: i64, fill: i32) -> i32p:
        values = cython.cast(i32p, self.records(count, cython.sizeof(i32)))
        if fill:
            for i in range(count):
                values[i] = fill
        return values

    def longs(self, count: i64, fill: i64) -> i64p:
        values = cython.cast(i64p, self.records(count, cython.sizeof(i64)))
        if fill:
            for i in range(count):
                values[i] = fill
        return values
