"""The states that a search has generated. A node is a state's number; node 0 is s0.

Each state is stored with the link that reached it and the engine's own payload, so that one
cache miss serves duplicate detection and bookkeeping alike.
"""

import cython
from cython.cimports.goalward.search.nearest import Nearest
from cython.cimports.goalward.search.pruning.stubborn_sets import StubbornSets
from cython.cimports.goalward.search.pruning.symmetries import Symmetries
from cython.cimports.goalward.search.state_space import NO_NODE, Link
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import (
    copy_words,
    i32,
    i64,
    prefetch,
    same_words,
    u64,
    u64p,
    words_of,
)

# With fewer nodes than this there are no cache misses for an early start to hide.
FITS_IN_CACHE = cython.declare(i32, 20_000)
WORDS_IN_LINE = cython.declare(i64, 8)  # of the cache


def _fibonacci_hash(number: int) -> int:
    """It sends neighbouring numbers far apart: 40503 is 2**16 over the golden ratio."""
    return number * 40503 % 2**16


class StateSpace:
    """A `tree` gives every path a node of its own, and skips only states on that path.

    With `symmetries`, a node stands for all states with its canonical form, which is stored first.
    """

    def __init__(
        self,
        transitions: Transitions,
        payload_bytes: i64,
        tree: bool = False,
        stubborn: StubbornSets | None = None,
        symmetries: Symmetries | None = None,
    ) -> None:
        self.stubborn: StubbornSets = stubborn
        self.symmetries: Symmetries = symmetries
        self.transitions = transitions
        self.nearest = Nearest(transitions.layout)
        self.tree = tree
        self.words = transitions.layout.words
        self.key_words = transitions.layout.key_words
        self.state_offset = self.key_words if symmetries is not None else 0
        self.link_offset = self.state_offset + self.words
        self.scratch = Longs([0] * self.words)
        extra_words = (
            self.link_offset - self.key_words + words_of(cython.sizeof(Link) + payload_bytes)
        )
        self.nodes = KeyTable(self.key_words, extra_words, transitions.budget)
        self.actions = Ints()
        self.children = Ints()
        self.successors = Longs()
        self.next_actions, self.next_successors = Ints(), Longs()
        self.restart(transitions.initial)

    def restart(self, state: u64p) -> cython.int:
        """Forget every node, and make a copy of this state, from elsewhere, node 0."""
        self.nodes.clear()
        self.upcoming = self.prepared = NO_NODE
        key = cython.cast(u64p, self.scratch.data)
        copy_words(key, state, self.key_words)
        if self.symmetries is not None:
            self.symmetries.canonicalize(key, None)
        self.nodes.insert(key)
        copy_words(self.state(0), state, self.words)
        self.link(0)[0] = Link(NO_NODE, -1)
        self.nearest.observe(state)
        return 0

    def __len__(self) -> int:
        return self.size()

    def expand(self, node: i32) -> cython.int:
        """Fill `actions` with those that apply, and `children` with where each leads.

        An engine that can guess its next node sets `upcoming` first. That node's successors are
        then prepared while this one's are on their way from memory.
        """
        if node == self.prepared:
            self.prepared = NO_NODE
            self.actions, self.next_actions = self.next_actions, self.actions
            self.successors, self.next_successors = self.next_successors, self.successors
        else:
            self.list_actions(node, self.actions)
            self.prepare(node, self.actions, self.successors)
        # This pays only for records of several lines. gcc would drop a call that only prefetches.
        if self.nodes.stride > WORDS_IN_LINE:
            for code in self.successors.data[: self.actions.size]:
                record = self.nodes.likely_record(code)
                if record:
                    for line in range((self.nodes.stride - 1) // WORDS_IN_LINE + 1):
                        prefetch(record + line * WORDS_IN_LINE)
                    prefetch(record + self.nodes.stride - 1)
        if self.upcoming != NO_NODE and self.size() > FITS_IN_CACHE:
            self.prepared = self.upcoming
            self.list_actions(self.prepared, self.next_actions)
            self.prepare(self.prepared, self.next_actions, self.next_successors)
        self.upcoming = NO_NODE
        return self.enter(node)

    def generate(self, node: i32) -> cython.int:
        """Fill `children` from `actions`."""
        self.prepare(node, self.actions, self.successors)
        return self.enter(node)

    def list_actions(self, node: i32, actions: Ints) -> cython.int:
        self.transitions.applicable(self.state(node), actions)
        n_applicable = actions.size
        if self.stubborn is not None and self.stubborn.active:
            self.stubborn.prune(self.state(node), actions)
        # An action may go for the sake of its twin only if no other rule has dropped that.
        if self.symmetries is not None and actions.size == n_applicable > 1:
            self.symmetries.prune(self.state(node), actions)
        return 0

    def prepare(self, node: i32, actions: Ints, out: Longs) -> cython.int:
        """Write the successors' hashes, then their keys, and start fetching their slots."""
        count, width = actions.size, self.key_words
        out.clear()
        codes = cython.cast(u64p, out.claim(count * (1 + width)))
        state = self.state(node)
        for i in range(count):
            key = codes + count + i * width
            self.transitions.apply_basic(state, actions.data[i], key)
            if self.symmetries is not None:
                self.symmetries.canonicalize(key, None)
            code: u64 = self.nodes.hash(key)
            codes[i] = code
            self.nodes.prefetch_slot(code)
        return 0

    def enter(self, node: i32) -> cython.int:
        """Number the prepared successors. New nodes take the next numbers, with zero payloads."""
        nodes, transitions = self.nodes, self.transitions
        actions, count, width = self.actions.data, self.actions.size, self.key_words
        codes = cython.cast(u64p, self.successors.data)
        successors = codes + count
        self.children.resize(count, NO_NODE)
        children = self.children.data
        first_new = nodes.size
        kept: i64 = 0
        for i in range(count):
            known = nodes.size
            if not self.tree:
                child = nodes.insert_hashed(successors + i * width, codes[i])
            elif (
                not self.keeps_loops and self.ancestor_with(node, successors + i * width) != NO_NODE
            ):
                continue
            else:
                child = nodes.append(successors + i * width)
            if child == known:
                self.link(child)[0] = Link(node, actions[i])
                if self.symmetries is not None:
                    transitions.apply_basic(self.state(node), actions[i], self.state(child))
            actions[kept] = actions[i]
            children[kept] = child
            kept += 1
        self.actions.truncate(kept)
        self.children.truncate(kept)
        if transitions.arithmetic is not None:
            for child in range(first_new, nodes.size):
                transitions.retest(self.state(node), self.state(child))
        if transitions.axioms is not None and first_new < nodes.size:
            transitions.axioms.derive(self.state(first_new), nodes.stride, nodes.size - first_new)
        for child in range(first_new, nodes.size):
            self.nearest.observe(self.state(child))
        return transitions.budget.spend(count * (20 + 2 * width))

    def child(self, node: i32, action: i32) -> i32:
        """The node that one applicable action leads to. In a tree it may be NO_NODE."""
        assert self.transitions.allows(self.state(node), action)
        self.actions.clear()
        self.actions.push(action)
        self.generate(node)
        return self.children.data[0] if self.children.size else NO_NODE

    def follows(self, parent: i32, action: i32, node: i32) -> cython.bint:
        """Whether the action leads to the node's own state, and not just to a twin of it."""
        if self.symmetries is None:
            return True
        successor = cython.cast(u64p, self.scratch.data)
        self.transitions.apply_basic(self.state(parent), action, successor)
        return same_words(successor, self.state(node), self.key_words)

    def ancestor_with(self, node: i32, state: u64p) -> i32:
        """The node on the path to this one that has the state, or NO_NODE."""
        while node != NO_NODE and not same_words(self.state(node), state, self.key_words):
            node = self.link(node).parent
        return node

    def path_to(self, node: i32) -> list[int]:
        nodes = [node]
        while node > 0:
            node = self.link(node).parent
            nodes.append(node)
        nodes.reverse()
        actions = [self.link(later).action for later in nodes[1:]]
        if self.symmetries is None:
            return actions
        states: Longs = self.copy_of(nodes)
        return self.symmetries.realize(Ints(actions), cython.cast(u64p, states.data))

    def sample_states(self, count: int) -> Longs:
        """s0, and about this many others in mixed order. Half of them were expanded late."""
        size = self.size()
        late = range(size - 1, size // 2, -max(1, size // count))
        spread = range(size - 1, 0, -max(1, 2 * size // count))
        nodes = [self.link(node).parent for node in late] + list(spread)
        return self.copy_of([0, *sorted(nodes, key=_fibonacci_hash)])

    def copy_of(self, nodes: list[int]) -> Longs:
        """Their states, end to end."""
        states: Longs = Longs()
        for node in nodes:
            copy_words(cython.cast(u64p, states.claim(self.words)), self.state(node), self.words)
        return states

    def facts(self, node: i32) -> list[int]:
        if not 0 <= node < self.size():
            raise IndexError(node)
        facts: Ints = Ints()
        facts.resize(self.transitions.task.n_facts + 1, 0)
        facts.truncate(self.transitions.layout.unpack(self.state(node), facts.data))
        return sorted(facts)
