"""Cartesian sets of states, or *boxes*: bitsets with one bit for each value of each variable.

An action's box holds the states in which it may be a step of a plan. Mutexes make that smaller
than its precondition says, which keeps spurious arcs out of abstractions (Haslum et al. 2005).
"""

import cython
from cython.cimports.goalward.heuristics.abstractions.boxes import Extent, NarrowedWord
from cython.cimports.goalward.simplify.h2 import H2Mutexes
from cython.cimports.goalward.support.bitsets import clear_bit, has_bit, set_bit, without_lowest
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row, has, row_at
from cython.cimports.goalward.support.native import (
    ALL_BITS,
    bit,
    copy_words,
    i32,
    i64,
    low_bits,
    lowest_bit,
    u64,
    u64p,
)
from cython.cimports.goalward.task.variables import Variables

# Of an action and a fact. With more, the mutexes would take too long and too much memory.
MOST_PAIRS = 50_000_000


class Boxes:
    """Their layout, and those of the actions and the goal."""

    def __init__(self, variables: Variables, mutexes: H2Mutexes | None, budget: Budget) -> None:
        task = self.task = variables.task
        self.variables, self.pool = variables, Pool()
        self.mutexes: H2Mutexes = mutexes
        self._lay_out()
        self.goal = self.pool.words(self.words)
        copy_words(self.goal, self.everything, self.words)
        self.require(self.goal, task.goal.all())
        if mutexes is not None:
            self.exclude(self.goal, task.goal.all(), row_at(cython.NULL, 0))
        is_small = cython.cast(i64, task.n_actions) * task.n_basic <= MOST_PAIRS
        self._narrow_actions(mutexes is not None and is_small, budget)

    def _lay_out(self) -> None:
        variables = self.variables
        self.extents = cython.cast(
            cython.pointer[Extent], self.pool.records(variables.size, cython.sizeof(Extent))
        )
        used: i32 = 0
        for variable in range(variables.size):
            size = variables.domain_size(variable)
            if used % 64 + size >= 64:
                used = (used + 63) // 64 * 64
            end: i32 = (used + size + 63) // 64
            mask: u64 = low_bits(size) << used % 64
            self.extents[variable] = Extent(mask, used // 64, end, used)
            used = used + size + 1 if size < 64 else 64 * end
        self.words = used // 64 + 1
        self.everything, self.guards = self.pool.words(self.words), self.pool.words(self.words)
        for variable in range(variables.size):
            for value in range(variables.domain_size(variable)):
                set_bit(self.everything, self.bit_of(variable, value))
            if self.extents[variable].mask != ALL_BITS:
                set_bit(self.guards, self.bit_of(variable, variables.domain_size(variable)))

    def _narrow_actions(self, by_mutexes: cython.bint, budget: Budget) -> None:
        task = self.task
        self.narrowed, self.first_narrowed = Records(cython.sizeof(NarrowedWord)), Ints([0])
        box = self.pool.words(self.words)
        for action in range(task.n_actions):
            budget.spend(20 + 2 * self.words + 5 * task.pre.length(action))
            copy_words(box, self.everything, self.words)
            self.require(box, task.pre.of(action))
            if by_mutexes:
                budget.spend(self.exclude(box, task.pre.of(action), row_at(cython.NULL, 0)))
                if not task.has_effects(action):  # what it leaves alone must fit what it adds
                    budget.spend(self.exclude(box, task.add.of(action), task.delete.of(action)))
            for word in range(self.words):
                if box[word] != self.everything[word]:
                    entry = cython.cast(cython.pointer[NarrowedWord], self.narrowed.claim(1))
                    entry[0] = NarrowedWord(box[word], word)
            self.first_narrowed.push(self.narrowed.size)

    def require(self, box: u64p, facts: Row) -> cython.int:
        """Keep only the states that hold those of the facts that are basic."""
        for fact in facts.data[: facts.size]:
            if self.task.is_basic(fact):
                extent = self.extents[self.variables.variable_of.data[fact]]
                position = self.bit_of_fact(fact)
                for word in range(extent.first_word, extent.end_word):
                    box[word] &= ~extent.mask | (bit(position) if word == position // 64 else 0)
        return 0

    def exclude(self, box: u64p, facts: Row, spared: Row) -> i64:
        """Drop what is mutex with one of the facts, and give the work. `spared` facts stay out."""
        possible = self.mutexes.possible
        work: i64 = possible.words * facts.size * (2 + spared.size // 2)
        for word in range(possible.words):
            excluded: u64 = 0
            for fact in facts.data[: facts.size]:
                if self.task.is_basic(fact) and not has(spared, fact):
                    excluded |= ~possible.partners(fact)[word]
            excluded &= low_bits(possible.n_facts - 64 * word)
            while excluded:
                other: i32 = 64 * word + lowest_bit(excluded)
                excluded = without_lowest(excluded)
                work += 4 + spared.size // 2
                if not has(spared, other):
                    clear_bit(box, self.bit_of_fact(other))
        return work

    def may_apply_in(self, box: u64p, action: i32) -> cython.bint:
        """Whether the box meets the action's. Of the widest variables, only preconditions count."""
        narrowed = cython.cast(cython.pointer[NarrowedWord], self.narrowed.memory)
        first = self.first_narrowed.data + action
        for entry in narrowed[first[0] : first[1]]:
            guards = self.guards[entry.word]
            # Adding a variable's ones to its bits carries into its guard, unless they are all 0.
            if ((box[entry.word] & entry.bits) + self.everything[entry.word]) & guards != guards:
                return False
        pre = self.task.pre.of(action)
        for fact in pre.data[: pre.size]:
            if self.task.is_basic(fact) and not has_bit(box, self.bit_of_fact(fact)):
                return False
        return True
