"""Leaps ahead by a short search for the subgoals of a relaxed plan (Fickert 2020).

It is best-first by the number of subgoals that a path has reached, less the goals that it has lost,
and keeps only states with a fact that is new to it. So it finds its own order and its own actions
where the relaxed plan's do not work, and calls no heuristic.
"""

import cython
from cython.cimports.goalward.search.dice import shuffle
from cython.cimports.goalward.search.lookahead import NOT_WANTED, Lookahead
from cython.cimports.goalward.search.tunnels import LONGEST_TUNNEL
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import bitset_words, clear_words, has_bit, set_bit
from cython.cimports.goalward.support.buffers import Ints, Longs, Row, row_at
from cython.cimports.goalward.support.native import copy_words, i32, i64, u8p, u64, u64p, words_of
from cython.cimports.goalward.support.queues import Heap
from cython.cimports.libc.string import memset

# In a node's record, its state follows this, and then the bitset of the subgoals on its path.
Step = cython.struct(parent=i32, action=i32, score=i32, forced=i32)  # `forced` steps in a row

PATIENCE = cython.declare(i64, 100)  # expansions without a better score; found by trial


@cython.final
@cython.cclass
class SubgoalLookahead(Lookahead):
    is_goal: u8p  # by fact
    is_seen: u8p  # by fact
    random: u64
    queue: Heap
    records: Longs
    stride: i64  # words in a record

    def __init__(self, transitions: Transitions, seed: int) -> None:
        Lookahead.__init__(self, transitions)
        self.is_goal = self.pool.flags(self.task.n_facts)
        self.is_seen = self.pool.flags(self.task.n_facts)
        for goal in self.task.goal:
            self.is_goal[goal] = True
        self.random, self.queue, self.records = seed % 2**64, Heap(), Longs()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def step(self, node: i64) -> cython.pointer[Step]:
        return cython.cast(cython.pointer[Step], self.records.data + node * self.stride)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def state_of(self, node: i64) -> u64p:
        return cython.cast(u64p, self.step(node) + 1)

    @cython.cfunc
    def follow(self, state: u64p, plan: Ints, subgoals: Ints) -> Ints:
        self.start(state, subgoals)
        best: i64 = 0
        patience = PATIENCE
        while self.queue.size and patience:
            first_new = self.records.size // self.stride
            self.expand(self.queue.pop())
            patience -= 1
            for child in range(first_new, self.records.size // self.stride):
                if self.step(child).score > self.step(best).score:
                    best, patience = child, PATIENCE
        self.forget_subgoals(subgoals)
        copy_words(self.state, self.state_of(best), self.transitions.layout.words)
        backwards = []
        while best:
            backwards.append(self.step(best).action)
            best = self.step(best).parent
        return Ints(backwards[::-1])

    @cython.cfunc
    def start(self, state: u64p, subgoals: Ints) -> cython.int:
        layout = self.transitions.layout
        self.rank_subgoals(subgoals)
        memset(self.is_seen, False, self.task.n_facts)
        for fact in self.gained[: layout.unpack(state, self.gained)]:
            self.is_seen[fact] = True
        self.stride = words_of(cython.sizeof(Step)) + layout.words + bitset_words(subgoals.size)
        self.records.clear()
        clear_words(cython.cast(u64p, self.records.claim(self.stride)), self.stride)
        copy_words(self.state_of(0), state, layout.words)
        self.queue.clear()
        self.queue.push(0, 0, 0)
        return self.transitions.budget.spend(200 + self.task.n_facts // 8)

    @cython.cfunc
    def expand(self, node: i64) -> cython.int:
        """A step that is forced need not bring anything new."""
        actions = self.ready
        self.transitions.applicable(self.state_of(node), actions)
        shuffle(cython.address(self.random), actions.all())
        forced: i32 = self.step(node).forced + 1 if actions.size == 1 else 0
        is_exempt = 0 < forced <= LONGEST_TUNNEL
        for action in actions.data[: actions.size]:
            if is_exempt or self.may_add_news(action):
                child = self.generate(node, action, forced)
                if self.score(child) or is_exempt:
                    self.queue.push(-self.step(child).score, child, child)
                else:
                    self.records.size -= self.stride
        return self.transitions.budget.spend(50 + 12 * actions.size)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def may_add_news(self, action: i32) -> cython.bint:
        adds = self.task.add.of(action)
        for fact in adds.data[: adds.size]:
            if not self.is_seen[fact]:
                return True
        return self.task.has_effects(action)

    @cython.cfunc
    def generate(self, node: i64, action: i32, forced: i32) -> i64:
        """The child has its parent's score and subgoals so far."""
        child = self.records.size // self.stride
        record = cython.cast(u64p, self.records.claim(self.stride))
        copy_words(record, cython.cast(u64p, self.step(node)), self.stride)
        self.step(child)[0] = Step(node, action, self.step(node).score, forced)
        self.transitions.apply(self.state_of(node), action, self.state_of(child))
        self.transitions.budget.spend(60 + 6 * self.stride + 4 * self.task.n_effects(action))
        return child

    @cython.cfunc
    def score(self, node: i64) -> cython.bint:
        """Add what the node's step has won and lost. True if it has a new fact."""
        step, is_novel = self.step(node), False
        reached = self.state_of(node) + self.transitions.layout.words
        gained = self.only_in(node, step.parent)
        for fact in gained.data[: gained.size]:
            is_novel |= not self.is_seen[fact]
            self.is_seen[fact] = True
            if self.rank[fact] != NOT_WANTED and not has_bit(reached, self.rank[fact]):
                set_bit(reached, self.rank[fact])
                step.score += 1
            else:
                step.score += self.is_goal[fact]
        lost = self.only_in(step.parent, node)
        for fact in lost.data[: lost.size]:
            step.score -= self.is_goal[fact]
        return is_novel

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def only_in(self, node: i64, other: i64) -> Row:
        layout = self.transitions.layout
        count = layout.difference(self.state_of(node), self.state_of(other), self.gained)
        return row_at(self.gained, count)
