"""Best-first width search (Lipovetzky and Geffner 2017) on lifted successors.

A state is novel if a step has brought it an atom, or else a pair of atoms, that no earlier state
with as many unmet goals had. Novel states go first, and of those the ones with fewest unmet goals.
"""

from typing import Any

import cython
from cython.cimports.goalward.lifted.matcher import Matcher
from cython.cimports.goalward.lifted.rules import Source
from cython.cimports.goalward.lifted.state import NO_CELL, State
from cython.cimports.goalward.lifted.tree import NO_NODE, Tree
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.support.bitsets import clear_bit, clear_words, set_bit
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import copy_words, i32, i64, u64, u64p
from cython.cimports.goalward.support.queues import Heap

# An atom's companions are kept as a set of so many words, in which atoms may share a bit.
COMPANION_WORDS = cython.declare(i64, 16)
STEPS_PER_SCHEMA = cython.declare(i64, 10_000)
NOT_NOVEL = cython.declare(i64, 3)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def bit_of(atom: i32) -> i64:
    return atom % (64 * COMPANION_WORDS)


@cython.final
@cython.cclass
class WidthSearch:
    budget: Budget
    counts: Counts
    state: State
    matcher: Matcher
    tree: Tree
    queue: Heap
    pool: Pool
    fluents: Ints  # predicates
    companions: KeyTable  # by number of unmet goals and atom
    parent_atoms: u64p
    child_atoms: u64p
    plan = cython.declare(object, visibility="readonly")

    def __init__(self, task: Any, budget: Budget, counts: Counts) -> None:
        self.budget, self.counts = budget, counts
        self.state = State(task, budget)
        self.matcher = Matcher(self.state)
        self.tree = Tree(self.matcher)
        self.queue = Heap()
        self.queue.push(0, 0, 0)
        self.pool = Pool()
        effects = [effect for rule in task.rules for effect in rule.effects]
        self.fluents = Ints(sorted({e.predicate for e in effects if e.source == Source.FLUENT}))
        self.companions = KeyTable(1, COMPANION_WORDS, budget)
        self.parent_atoms = self.pool.words(COMPANION_WORDS)
        self.child_atoms = self.pool.words(COMPANION_WORDS)

    def run(self, work: i64) -> bool:
        """Go on for about this much work. True once it has a plan or has given up."""
        stop = self.budget.work + work
        while self.queue.size and self.budget.work < stop:
            self.tree.move_to(self.queue.pop())
            if self.matcher.is_goal():
                self.plan = self.tree.path()
                return True
            self.expand()
        return not self.queue.size

    @cython.cfunc
    def expand(self) -> cython.int:
        self.counts.expanded += 1
        self.note_atoms()
        self.matcher.find_applicable(STEPS_PER_SCHEMA)
        steps, changes = self.matcher.steps, self.matcher.changes
        for number in range(steps.size):
            self.counts.generated += 1
            if self.tree.look(steps.of(number)) != NO_NODE:
                continue
            self.counts.evaluated += 1
            unmet = self.state.n_unmet
            for atom in changes.data[: changes.size]:
                unmet += self.state.goals_lost(atom)
            novelty = self.novelty(changes.all(), unmet)
            node = self.tree.add(steps.of(number))
            is_goal = not unmet and not self.matcher.derived_goals
            self.queue.push(0 if is_goal else novelty << 32 | unmet, node, node)
        return 0

    @cython.cfunc
    def note_atoms(self) -> cython.int:
        clear_words(self.parent_atoms, COMPANION_WORDS)
        for predicate in self.fluents.data[: self.fluents.size]:
            chain = self.state.chains[predicate]
            self.budget.spend(3 * chain.length)
            place = chain.first
            while place != NO_CELL:
                set_bit(self.parent_atoms, bit_of(self.state.cell(place).atom))
                place = self.state.cell(place).next
        return 0

    @cython.cfunc
    def novelty(self, changes: Row, unmet: i64) -> i64:
        """Of the child that has these changes. Its added atoms are recorded with their company."""
        atoms = self.child_atoms
        copy_words(atoms, self.parent_atoms, COMPANION_WORDS)
        for atom in changes.data[: changes.size]:
            if self.state.status(atom).is_true:
                clear_bit(atoms, bit_of(atom))
            else:
                set_bit(atoms, bit_of(atom))
        novelty = NOT_NOVEL
        for atom in changes.data[: changes.size]:
            if self.state.status(atom).is_true:
                continue
            key: u64 = unmet << 32 | atom
            known = self.companions.size
            number = self.companions.insert(cython.address(key))
            if number == known:
                novelty = 1
            company = self.companions.record(number) + 1
            for word in range(COMPANION_WORDS):
                if atoms[word] & ~company[word]:
                    company[word] |= atoms[word]
                    novelty = min(novelty, 2)
            self.budget.spend(40)
        return novelty
