from goalward.support.native cimport i64

# How much room in time a path leaves. Less is better.
cdef struct Strain:
    i64 lateness  # the sum of its steps' ends
    i64 staleness  # the steps since each running action started, summed
