cimport cython

from goalward.support.buffers cimport Ints, Lists, Longs

@cython.final
cdef class Workload:
    # By action, and one more for the relaxed task's free action.
    cdef readonly Longs duration  # the least, in ticks; in the initial state, if it varies
    cdef readonly Longs effort  # its duration, and its fixed cost as the time that is worth as much
    cdef Longs exposure  # its duration, if what timed effects change must last for it; else 0
    cdef Longs earliest  # the time of a timed effect, and otherwise 0
    cdef Lists locks  # resources that it takes at its start and gives back at its end

    # By fact.
    cdef Ints resource  # -1 for a derived fact
    cdef Lists windows  # of a fact that only timed effects make true, in order

    # By window.
    cdef Longs opens, closes
