# A tunnel is a run of states that each have one applicable action, as where a domain splits a
# move into steps. A search loses nothing if it judges only the state at the end.

cdef enum:
    LONGEST_TUNNEL = 1000  # steps that are taken at once, so that a turn ends in good time
