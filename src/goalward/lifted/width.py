"""Best-first width search (Lipovetzky and Geffner 2017) on lifted successors.

A state is novel if a step has brought it an atom, or else a pair of atoms, that no earlier state
with as many unmet goals had. Novel states go first, and of those the ones with fewest unmet goals.
Objects that no static atom or goal tells apart count as one, or each would make the same move
novel again.
"""

from collections.abc import Iterator
from typing import Any

import cython
from cython.cimports.goalward.lifted.matcher import Matcher, is_new
from cython.cimports.goalward.lifted.state import NO_CELL, State, mix
from cython.cimports.goalward.lifted.tree import NO_NODE, Tree
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.support.bitsets import clear_bit, clear_words, set_bit
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import copy_words, i32, i64, u64, u64p
from cython.cimports.goalward.support.queues import Heap

# A feature's companions are kept as a set of so many words, in which features may share a bit.
COMPANION_WORDS = cython.declare(i64, 16)
STEPS_PER_SCHEMA = cython.declare(i64, 10_000)

# How novel a state is, from most to least.
NEW_FEATURE = cython.declare(i64, 1)
NEW_PAIR = cython.declare(i64, 2)
NEW_ATOM = cython.declare(i64, 3)
NOT_NOVEL = cython.declare(i64, 4)


def width_search(task: Any, budget: Budget, counts: Counts, turn: int) -> Iterator[Any]:
    """Yields None after each turn, and at last the plan, if it finds one."""
    search: WidthSearch = WidthSearch(task, budget, counts)
    while search.queue.size:
        if search.run(turn):
            yield search.tree.path()
            return
        yield None


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def bit_of(feature: i32) -> i64:
    return feature % (64 * COMPANION_WORDS)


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
    features: KeyTable  # hashes of atoms with kinds in place of their objects
    feature_of: Ints  # by atom
    companions: KeyTable  # by number of unmet goals and feature
    added: KeyTable  # pairs of a number of unmet goals and an atom
    parent_features: u64p
    child_features: u64p

    def __init__(self, task: Any, budget: Budget, counts: Counts) -> None:
        self.budget, self.counts = budget, counts
        self.state = State(task, budget)
        self.matcher = Matcher(self.state)
        self.tree = Tree(self.matcher)
        self.queue = Heap()
        self.queue.push(0, 0, 0)
        self.pool = Pool()
        self.fluents, self.feature_of = Ints(task.fluents), Ints()
        self.features, self.added = KeyTable(1, 0, budget), KeyTable(1, 0, budget)
        self.companions = KeyTable(1, COMPANION_WORDS, budget)
        self.parent_features = self.pool.words(COMPANION_WORDS)
        self.child_features = self.pool.words(COMPANION_WORDS)

    def run(self, work: i64) -> bool:
        """Go on for about this much work. True if the tree is then at a goal."""
        stop = self.budget.work + work
        while self.queue.size and self.budget.work < stop:
            self.tree.move_to(self.queue.pop())
            if self.matcher.is_goal():
                return True
            self.expand()
        return False

    @cython.cfunc
    def expand(self) -> cython.int:
        self.counts.expanded += 1
        self.note_features()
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
    def note_features(self) -> cython.int:
        clear_words(self.parent_features, COMPANION_WORDS)
        for predicate in self.fluents.data[: self.fluents.size]:
            chain = self.state.chains[predicate]
            self.budget.spend(3 * chain.length)
            place = chain.first
            while place != NO_CELL:
                set_bit(self.parent_features, bit_of(self.feature(self.state.cell(place).atom)))
                place = self.state.cell(place).next
        return 0

    @cython.cfunc
    def novelty(self, changes: Row, unmet: i64) -> i64:
        """Of the child that has these changes. Its added atoms are recorded with their company."""
        features = self.child_features
        copy_words(features, self.parent_features, COMPANION_WORDS)
        for atom in changes.data[: changes.size]:
            if self.state.status(atom).is_true:
                clear_bit(features, bit_of(self.feature(atom)))
            else:
                set_bit(features, bit_of(self.feature(atom)))
        novelty = NOT_NOVEL
        for atom in changes.data[: changes.size]:
            if self.state.status(atom).is_true:
                continue
            if is_new(self.added, unmet << 32 | atom):
                novelty = min(novelty, NEW_ATOM)
            key: u64 = unmet << 32 | self.feature(atom)
            known = self.companions.size
            number = self.companions.insert(cython.address(key))
            if number == known:
                novelty = NEW_FEATURE
            company = self.companions.record(number) + 1
            for word in range(COMPANION_WORDS):
                if features[word] & ~company[word]:
                    company[word] |= features[word]
                    novelty = min(novelty, NEW_PAIR)
            self.budget.spend(60)
        return novelty

    @cython.cfunc
    def feature(self, atom: i32) -> i32:
        for unseen in range(self.feature_of.size, atom + 1):
            code = mix(0, self.state.predicate(unseen))
            objects = self.state.objects(unseen)
            for subject in objects.data[: objects.size]:
                code = mix(code + self.state.kinds[subject], 0)
            self.feature_of.push(self.features.insert(cython.address(code)))
            self.budget.spend(30)
        return self.feature_of.data[atom]
