"""The states that a search has generated. A node is a state's number; node 0 is s0.

Each state is stored with the link that reached it and the engine's own payload, so that one
cache miss serves duplicate detection and bookkeeping alike.
"""

import cython
from cython.cimports.goalward.core.buffers import Ints, Longs
from cython.cimports.goalward.core.native import copy_words, i32, i64, same_words, u64, u64p
from cython.cimports.goalward.core.registry import Registry
from cython.cimports.goalward.core.space import Link
from cython.cimports.goalward.core.transitions import Transitions


class StateSpace:
    """A `tree` gives every path a node of its own, and skips only states on that path."""

    def __init__(self, transitions: Transitions, payload_words: i64, tree: bool = False) -> None:
        self.transitions = transitions
        self.tree = tree
        self.words = transitions.layout.words
        self.key_words = transitions.layout.key_words
        extra_words = self.words - self.key_words + 1 + payload_words
        self.registry = Registry(self.key_words, extra_words, transitions.budget)
        self.actions = Ints()
        self.children = Ints()
        self.successors = Longs()
        self.codes = Longs()
        self.restart(transitions.initial)

    def restart(self, state: u64p) -> cython.int:
        """Forget every node, and make a copy of this state, from elsewhere, node 0."""
        self.registry.clear()
        self.registry.insert(state)
        copy_words(self.state(0), state, self.words)
        self.link(0)[0] = Link(-1, -1)
        return 0

    def __len__(self) -> int:
        return self.registry.size

    def expand(self, node: i32) -> cython.int:
        """Fill `actions` with those that apply, and `children` with where each leads."""
        self.transitions.applicable(self.state(node), self.actions)
        return self.generate(node)

    def generate(self, node: i32) -> cython.int:
        """Fill `children` from `actions`. New nodes take the next numbers, with zero payloads."""
        registry = self.registry
        transitions = self.transitions
        count = self.actions.size
        actions = self.actions.data
        width = self.key_words
        self.successors.size = self.codes.size = 0
        successors = cython.cast(u64p, self.successors.claim(count * width))
        codes = cython.cast(u64p, self.codes.claim(count))
        self.children.reserve(count)
        children = self.children.data
        state = self.state(node)
        # Three passes, so that the cache misses of all successors overlap.
        for i in range(count):
            transitions.apply_basic(state, actions[i], successors + i * width)
            code: u64 = registry.hash(successors + i * width)
            codes[i] = code
            registry.prefetch_slot(code)
        for i in range(count):
            registry.prefetch_record(codes[i])
        first_new = registry.size
        kept: i64 = 0
        for i in range(count):
            known = registry.size
            if not self.tree:
                child = registry.insert_hashed(successors + i * width, codes[i])
            elif self.on_path(node, successors + i * width):
                continue
            else:
                child = registry.append(successors + i * width)
            if child == known:
                self.link(child)[0] = Link(node, actions[i])
            actions[kept] = actions[i]
            children[kept] = child
            kept += 1
        self.actions.size = self.children.size = kept
        if transitions.axioms is not None:
            transitions.axioms.derive(
                self.state(first_new), registry.stride, registry.size - first_new
            )
        return transitions.budget.spend(count * (20 + 2 * width))

    def child(self, node: i32, action: i32) -> i32:
        """The node that one applicable action leads to. Not for a tree."""
        self.actions.size = 0
        self.actions.push(action)
        self.generate(node)
        return self.children.data[0]

    def on_path(self, node: i32, state: u64p) -> cython.bint:
        while node >= 0 and not same_words(self.state(node), state, self.key_words):
            node = self.link(node).parent
        return node >= 0

    def path_to(self, node: i32) -> list[int]:
        actions = []
        while node > 0:
            actions.append(self.link(node).action)
            node = self.link(node).parent
        return actions[::-1]

    def facts(self, node: i32) -> list[int]:
        if not 0 <= node < self.registry.size:
            raise IndexError(node)
        facts: Ints = Ints()
        facts.reserve(self.transitions.task.n_facts + 1)
        facts.size = self.transitions.layout.unpack(self.state(node), facts.data)
        return sorted(facts)
