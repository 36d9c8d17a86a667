"""How new a state is among the states of its partition. Lower is newer."""

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import bitset_words, flip_bit, set_bit
from cython.cimports.goalward.support.buffers import Pool
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import copy_words, i32, i32p, i64, u64, u64p, words_of

MOST_FACTS_FOR_PAIRS = 20_000  # a row then takes 2.5 kB
MOST_WORDS = cython.declare(i64, 48_000_000)  # a table of 384 MB is emptied, and all is new again
WORDS_BESIDE_A_ROW = 3  # its key, and its share of the hash table
FACT_BITS = cython.declare(i32, 28)  # of a row's key. A clash can only make a state seem older


class NoveltyMeasure:
    def __init__(self, transitions: Transitions) -> None:
        self.layout, self.budget = transitions.layout, transitions.budget
        self.pool = Pool()
        self.facts = self.pool.ints(transitions.task.n_facts + 1, 0)

    def measure(self, state: u64p, partition: u64, parent: u64p) -> i32:
        """Also records the state. `parent` is null unless it was in the same partition."""
        raise NotImplementedError


class Rarity(NoveltyMeasure):
    """Count-based novelty (Rosa and Lipovetzky 2024): how many states held its rarest fact before.

    Unlike plain novelty, it still tells states apart when every fact has been seen.
    """

    def __init__(self, transitions: Transitions) -> None:
        NoveltyMeasure.__init__(self, transitions)
        words = words_of(transitions.task.n_facts * cython.sizeof(i32))
        self.tallies = KeyTable(1, words, self.budget)

    def measure(self, state: u64p, partition: u64, parent: u64p) -> i32:
        tallies = self.tallies
        if tallies.arena.size > MOST_WORDS:
            tallies.clear()
        known = tallies.size
        tally = cython.cast(i32p, tallies.record(tallies.insert(cython.address(partition))) + 1)
        count = self.layout.unpack(state, self.facts)
        least: i32 = tally[self.facts[0]] if count else 0
        for fact in self.facts[:count]:
            least = min(least, tally[fact])
            tally[fact] += 1
        self.budget.spend(60 + 5 * count + (tallies.size - known) * tallies.stride)
        return least


class Novelty(NoveltyMeasure):
    """1 for a state with a new fact, 2 for a new pair, or else 3 (Lipovetzky and Geffner 2017).

    A fact's row is the bitset of the facts seen with it, so pairs are tested a word at a time. Only
    the rows of facts gained over the parent are touched, so a pair can count as new twice.
    """

    def __init__(self, transitions: Transitions) -> None:
        NoveltyMeasure.__init__(self, transitions)
        task, layout, pool = transitions.task, self.layout, self.pool
        self.place_of = pool.ints(task.n_facts, -1)
        count: i32 = 0
        for fact in range(task.n_facts):
            # A negation tells nothing new if its complement is a fact too.
            is_news = not task.negation.data[fact] or task.complement.data[fact] < 0
            if (task.is_basic(fact) and is_news) or task.is_constraint(fact):
                self.place_of[fact] = count
                count += 1
        self.words = bitset_words(count) if count <= MOST_FACTS_FOR_PAIRS else 0
        self.most_rows = MOST_WORDS // (self.words + WORDS_BESIDE_A_ROW)
        self.rows = KeyTable(1, self.words, self.budget)
        self.bitset = pool.words(bitset_words(count))
        self.current = pool.words(layout.words)
        copy_words(self.current, transitions.initial, layout.words)
        for fact in self.facts[: layout.unpack(self.current, self.facts)]:
            if self.place_of[fact] >= 0:
                set_bit(self.bitset, self.place_of[fact])

    def move_to(self, state: u64p) -> cython.void:
        layout = self.layout
        count = layout.difference(self.current, state, self.facts)
        count += layout.difference(state, self.current, self.facts + count)
        for fact in self.facts[:count]:
            if self.place_of[fact] >= 0:
                flip_bit(self.bitset, self.place_of[fact])
        copy_words(self.current, state, layout.words)

    def measure(self, state: u64p, partition: u64, parent: u64p) -> i32:
        if self.rows.size > self.most_rows:
            self.rows.clear()
        self.move_to(state)
        if parent:
            count = self.layout.difference(state, parent, self.facts)
        else:
            count = self.layout.unpack(state, self.facts)
        known = self.rows.size
        bitset, words = self.bitset, self.words
        unseen: u64 = 0
        for fact in self.facts[:count]:
            if self.place_of[fact] >= 0:
                key: u64 = partition << FACT_BITS ^ fact
                number = self.rows.insert(cython.address(key))
                row = self.rows.record(number) + 1
                for word in range(words):
                    unseen |= bitset[word] & ~row[word]
                    row[word] |= bitset[word]
        self.budget.spend(30 + 2 * self.layout.key_words + count * (12 + words // 2))
        return 1 if self.rows.size > known else 2 if unseen else 3
