# Code for each action takes up to three times the room of the task itself. So a huge task without
# conditional effects gets none, and its actions are read from its own lists. Its SuccessorTables
# have NULL for `actions`, and their `watchers` are SmallWatchers.

from goalward.states.packing cimport Layout, MaskedBits, matches, write
from goalward.support.buffers cimport Row
from goalward.support.native cimport i32, u64

cdef struct SmallWatcher:
    i32 fact  # the precondition after the watched one, or -1
    i32 tag  # the action, or ~action if it has more preconditions

# A variable that loses its value is cleared first, so that one which also gains a value has that.
cdef inline void write_effects(Layout layout, u64* state, i32 action) noexcept:
    cdef Row deletes = layout.task.delete.of(action), adds = layout.task.add.of(action)
    cdef MaskedBits* bits
    cdef i32 fact
    for fact in deletes.data[: deletes.size]:
        bits = layout.bits_of + fact
        if matches(state, bits):  # or else its variable has some other value, which stays
            state[bits.word] &= ~bits.mask
    for fact in adds.data[: adds.size]:
        write(state, layout.bits_of + fact)
