cimport cython

from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Longs
from goalward.support.native cimport i32, i64, prefetch, same_words, scramble, u64

# A slot is 0 if empty. Otherwise its top half is that of its key's hash, and its bottom half is
# the key's number plus one.
cdef inline u64 slot_for(u64 code, i32 number) noexcept:
    return code >> 32 << 32 | (number + 1)

# -1 for an empty slot.
cdef inline i32 number_in(u64 slot) noexcept:
    return <i32>slot - 1

cdef inline bint has_hash(u64 slot, u64 code) noexcept:
    return not (slot ^ code) >> 32

@cython.final
cdef class KeyTable:
    cdef readonly i32 size
    cdef i32 inserted_end  # the records from here on were only appended
    cdef i64 key_words
    cdef i64 stride  # words in a record
    cdef Longs arena  # the records, end to end
    cdef Longs table  # owns the slots, of which there are a power of two
    cdef u64* slots
    cdef i64 last_slot  # also the mask that wraps a probe round
    cdef i32 shift  # leaves of a hash the bits that choose its first slot
    cdef Budget budget
    cdef i32 append(self, u64* key) except -1
    cdef i32 occupy(self, u64* slot, u64* key, u64 code) except -1
    cdef int grow(self, i32 bits) except -1
    cdef void clear(self) noexcept

    # Forgets the records from `size` on, none of which may have been inserted.
    cdef inline void truncate(self, i32 size) noexcept:
        assert self.inserted_end <= size <= self.size
        self.size = size
        self.arena.size = size * self.stride

    cdef inline u64* record(self, i64 number) noexcept:
        return <u64*>self.arena.data + number * self.stride

    cdef inline u64 hash(self, u64* key) noexcept:
        cdef u64 code = scramble(key[0])
        cdef i64 i
        for i in range(1, self.key_words):
            code = scramble(code + key[i])
        return code

    cdef inline void prefetch_slot(self, u64 code) noexcept:
        prefetch(self.slots + (code >> self.shift))

    # That of the first key with this hash, or NULL. It reads only slots, so it is cheap to prefetch.
    cdef inline u64* likely_record(self, u64 code) noexcept:
        cdef i64 index = code >> self.shift
        while self.slots[index]:
            if has_hash(self.slots[index], code):
                return self.record(number_in(self.slots[index]))
            index = (index + 1) & self.last_slot
        return NULL

    # The slot that holds the key, or the empty one where it belongs.
    cdef inline u64* locate(self, u64* key, u64 code) noexcept:
        cdef i64 index = code >> self.shift
        cdef u64 slot = self.slots[index]
        while slot and not (
            has_hash(slot, code) and same_words(self.record(number_in(slot)), key, self.key_words)
        ):
            index = (index + 1) & self.last_slot
            slot = self.slots[index]
        return self.slots + index

    # The key's number, or -1.
    cdef inline i32 find(self, u64* key) noexcept:
        return number_in(self.locate(key, self.hash(key))[0])

    cdef inline i32 insert_hashed(self, u64* key, u64 code) except -1:
        cdef u64* slot = self.locate(key, code)
        return number_in(slot[0]) if slot[0] else self.occupy(slot, key, code)

    # The key's number, which is the old `size` if the key is new.
    cdef inline i32 insert(self, u64* key) except -1:
        return self.insert_hashed(key, self.hash(key))
