cimport cython

from goalward.support.buffers cimport Ints

cpdef enum Source:  # of a literal's truth
    STATIC  # the initial state
    FLUENT  # the state
    DERIVED  # its predicate's definitions
    EQUALITY  # its two terms

@cython.final
cdef class Literal:
    cdef readonly int predicate
    cdef readonly Ints terms  # a variable's number, or ~n for object n
    cdef readonly bint positive
    cdef readonly Source source
    cdef readonly bint is_fixed  # regression takes it as the state has it
    cdef readonly frozenset variables

@cython.final
cdef class Rule:
    cdef readonly int n_variables
    cdef readonly list[Literal] conditions
    cdef readonly list[Literal] effects  # a negative one is a delete
    cdef readonly int schema  # the number of the rule whose step it takes, or NO_SCHEMA

cpdef enum:
    NO_SCHEMA = -1
