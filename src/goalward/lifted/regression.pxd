cimport cython

from goalward.lifted.achievers cimport Achievers
from goalward.lifted.joins cimport Stage
from goalward.lifted.matcher cimport Matcher
from goalward.lifted.rules cimport Literal
from goalward.lifted.sparse_map cimport SparseMap
from goalward.lifted.state cimport State
from goalward.support.budget cimport Budget
from goalward.support.buffers cimport Ints, Lists, Records, Row, row_at
from goalward.support.key_table cimport KeyTable
from goalward.support.native cimport i32, i64
from goalward.support.queues cimport Heap

cdef enum:
    NONE = -1  # ends a list of links, and stands for no fact
    UNVISITED = -2

# What is known of one pattern.
cdef struct Demand:
    i64 outside  # the priority of the item that first asked for it
    i32 n_answers  # true atoms included
    i32 answers  # a list of the facts that actions achieve
    i32 askers  # a list of the items that wait for those
    i32 round  # from which on it is worked at
    i32 goal  # the place of the goal that it is, or NONE
    bint is_ground

# An achiever of a demand, of which some conditions are met.
cdef struct Item:
    i32 demand
    i32 achiever
    i32 stage  # the last that it has passed
    i32 cost  # of the rule, and of the conditions that were false
    i32 values  # where those of its variables start in the regression's `values`
    i32 cursor  # the next cell to match, or UNVISITED

cdef struct Link:
    i32 value, next

@cython.final
cdef class Regression:
    cdef Matcher matcher
    cdef State state
    cdef Budget budget
    cdef Achievers achievers
    cdef public i64 most_items  # past which it gives up
    cdef public set protected  # the places of the goals that no step may undo
    cdef i64 room  # for items, this time

    cdef KeyTable patterns  # by demand
    cdef Ints pattern  # scratch space
    cdef Records demands, items, links
    cdef Ints values
    cdef Ints scratch  # the values of the item in hand
    cdef Heap agenda
    cdef Ints put_off  # items that wait for the next round
    cdef i32 round, quota
    cdef KeyTable seen  # hashes of the items and answers so far
    cdef SparseMap least_strangers  # by chain: among the demands for its object in its column

    cdef SparseMap supporter  # by fact: a row of `supporters`
    cdef Lists supporters  # each is a rule's number and then its values
    cdef Ints costs  # by supporter
    cdef readonly i32 reached  # the place of the goal that was, or NONE
    cdef i32 reached_fact

    cpdef bint run(self, i64 stop) except -1
    cdef int begin_round(self) except -1
    cdef int work_at(self, i32 number) except -1
    cdef bint is_barred(self, Item item) except -1
    cdef bint is_repeat(self, Item item, Stage passed) except -1
    cdef int match_next(self, i32 number, Stage stage) except -1
    cdef int ask(self, i32 number, Stage stage) except -1
    cdef int resume(self, i32 number, i32 fact) except -1
    cdef int answer(self, Item item) except -1
    cdef int tell_askers(self, i32 demand, i32 fact) except -1
    cdef i32 demand_for(self, Literal literal, Ints sorts, i64 outside) except -1
    cdef int open(self, i32 demand, Literal literal) except -1
    cdef i32 count_true(self, i32 demand, Stage stage) except -1
    cdef bint fits(self, Row pattern, i32 atom) noexcept
    cdef bint is_novel(self, i32 predicate, Row objects) except -1
    cdef int advance(self, Item item, Stage stage, i64 cost) except -1
    cdef int schedule(self, i32 number) except -1
    cdef i64 priority(self, i32 number) noexcept
    cdef int take_in_hand(self, Item item) except -1
    cdef i32 linked(self, i32 value, i32 rest) except -1

    cdef inline Row pattern_of(self, i32 demand, i32 predicate) noexcept:
        return row_at(<i32*>self.patterns.record(demand) + 1, self.state.arity[predicate])

    cdef inline Demand* demand(self, i32 number) noexcept:
        return <Demand*>self.demands.memory + number

    cdef inline bint is_met(self, i32 number) noexcept:
        return self.demand(number).is_ground and self.demand(number).n_answers > 0

    cdef inline Item* item(self, i32 number) noexcept:
        return <Item*>self.items.memory + number

    cdef inline Link link(self, i32 number) noexcept:
        return (<Link*>self.links.memory)[number]
