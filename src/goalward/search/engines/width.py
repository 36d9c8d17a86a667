"""Best-first width search (Lipovetzky and Geffner 2017): most novel first, then fewest goals left.

Novelty is judged among states with as many goals left and as many subgoals reached of the last
relaxed plan. The heuristic is asked for that plan only when a goal is gained, so most states cost
very little. Nothing is pruned but its dead ends, so the search is complete.
"""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.engine import NO_H, Counts
from cython.cimports.goalward.search.observed import ObservedEngine
from cython.cimports.goalward.search.open_lists.frontier import NO_ITEM, Frontier
from cython.cimports.goalward.search.open_lists.novelty import Novelty, NoveltyMeasure, Rarity
from cython.cimports.goalward.search.state_space import NO_NODE, StateSpace
from cython.cimports.goalward.search.tunnels import LONGEST_TUNNEL
from cython.cimports.goalward.support.bitsets import (
    bitset_words,
    clear_bit,
    clear_words,
    has_bit,
    set_bit,
)
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, Row, row_at
from cython.cimports.goalward.support.native import INFINITE, copy_words, i32, i32p, i64, u64, u64p

# `subgoals` numbers a bitset of those still open: the parent's, until the node is expanded.
# `origin` is the node whose expansion made it: its parent, or the one before its tunnel.
WidthNode = cython.struct(goals_left=i32, reached=i32, subgoals=i32, origin=i32)
RENEW = cython.declare(i32, -1)  # in place of `subgoals`: it needs a relaxed plan of its own
FREE_WORK = cython.declare(i64, 20_000_000)  # for relaxed plans, beyond half of all; by trial
REACHED_BITS = cython.declare(i32, 16)  # of a partition. A clash can only make a state seem older


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def partition(node: cython.pointer[WidthNode]) -> u64:
    return cython.cast(u64, node.goals_left) << REACHED_BITS ^ node.reached


@cython.final
@cython.cclass
class WidthSearch(ObservedEngine):
    novelty: NoveltyMeasure
    is_swift: cython.bint
    heuristic_work: i64
    fewest_left: i64  # of the goals, in a node that was given a relaxed plan
    frontier: Frontier
    bitsets: Longs
    words: i64  # of one of those
    pool: Pool
    facts: i32p  # scratch
    relaxed_plan: Ints
    subgoals: Ints

    def __init__(
        self,
        heuristic: Heuristic,
        counts: Counts,
        tree: bool = False,
        *,
        by_rarity: bool = False,
        is_swift: bool = False,
    ) -> None:
        """A swift search skips tunnels, and keeps an old relaxed plan where a new is too dear."""
        assert not (is_swift and tree)
        space = StateSpace(heuristic.transitions, cython.sizeof(WidthNode), tree)
        ObservedEngine.__init__(self, space, heuristic, counts)
        self.novelty = Rarity(self.transitions) if by_rarity else Novelty(self.transitions)
        self.is_swift, self.fewest_left = is_swift, INFINITE
        self.frontier = Frontier(self.budget)
        self.bitsets, self.words = Longs(), bitset_words(self.task.n_facts)
        self.pool = Pool()
        self.facts = self.pool.ints(self.task.n_facts + 1, 0)
        self.relaxed_plan, self.subgoals = Ints(), Ints()
        self.node(0)[0] = WidthNode(self.count_goals(0), 0, RENEW, NO_NODE)
        self.novelty.measure(self.space.state(0), partition(self.node(0)), cython.NULL)
        self.frontier.push(0, 0, 0)

    def waiting(self) -> list[int]:
        return [number for _, number in self.frontier.in_order()]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i32) -> cython.pointer[WidthNode]:
        return cython.cast(cython.pointer[WidthNode], self.space.payload(number))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def bitset(self, number: i64) -> u64p:
        return cython.cast(u64p, self.bitsets.data) + number * self.words

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        space = self.space
        number = self.frontier.pop()
        if number == NO_ITEM:
            return True
        h = self.update_subgoals(number) if self.node(number).goals_left else 0
        if not self.enter(number, h):
            return self.plan is not None
        first_new = space.size()
        self.expand(number)
        if self.is_swift and space.children.size == 1:
            first_new = self.end_of_tunnel(first_new)
        self.counts.evaluated += space.size() - first_new
        if self.observer is not None:
            self.tell_of_children(first_new)
        for child in range(first_new, space.size()):
            self.node(child)[0] = WidthNode(self.count_goals(child), 0, RENEW, number)
            if not self.node(child).goals_left:
                return self.succeed(child)
            self.frontier.push(self.measure(number, child), self.node(child).goals_left, child)
        return False

    @cython.cfunc
    def end_of_tunnel(self, number: i32) -> i32:
        """Go on from the newest node while there is no choice. Past all nodes if nothing is new."""
        space = self.space
        for _ in range(LONGEST_TUNNEL):
            if number == space.size() or self.transitions.is_goal(space.state(number)):
                break
            space.list_actions(number, space.actions)
            if space.actions.size > 1:
                break
            self.generate(number)
            number += 1
        return number

    @cython.cfunc
    def count_goals(self, number: i32) -> i32:
        state, goal = self.space.state(number), self.task.goal
        left: i32 = 0
        for fact in goal.data[: goal.size]:
            left += not self.transitions.layout.holds(state, fact)
        self.budget.spend(goal.size)
        return left

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def gained(self, parent: i32, child: i32) -> Row:
        layout, space = self.transitions.layout, self.space
        return row_at(
            self.facts, layout.difference(space.state(child), space.state(parent), self.facts)
        )

    @cython.cfunc
    def measure(self, parent: i32, child: i32) -> i32:
        """The child's novelty. Unless it has gained a goal, it keeps its parent's subgoals."""
        above, node = self.node(parent), self.node(child)
        if node.goals_left >= above.goals_left:
            node.subgoals, node.reached = above.subgoals, above.reached
            gained, subgoals = self.gained(parent, child), self.bitset(above.subgoals)
            for fact in gained.data[: gained.size]:
                node.reached += has_bit(subgoals, fact)
        is_alike = partition(node) == partition(above)
        parent_state = self.space.state(parent) if is_alike else cython.NULL
        return self.novelty.measure(self.space.state(child), partition(node), parent_state)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_heuristic_too_dear(self) -> cython.bint:
        return self.is_swift and self.heuristic_work > self.budget.work // 2 + FREE_WORK

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def update_subgoals(self, number: i32) -> i64:
        """Give the node its own open subgoals. Returns h, if the heuristic had to be asked."""
        node, parent = self.node(number), self.node(number).origin
        if node.subgoals == RENEW:
            if node.goals_left < self.fewest_left or not self.is_heuristic_too_dear():
                return self.renew_subgoals(number)
            node.subgoals = self.node(parent).subgoals
            return NO_H
        if node.reached != self.node(parent).reached:
            inherited = node.subgoals
            own = self.new_bitset(number)
            copy_words(own, self.bitset(inherited), self.words)
            gained = self.gained(parent, number)
            for fact in gained.data[: gained.size]:
                clear_bit(own, fact)
        return NO_H

    @cython.cfunc
    def renew_subgoals(self, number: i32) -> i64:
        before = self.budget.work
        h = self.heuristic.advise(self.space.state(number), self.relaxed_plan, self.subgoals)
        self.heuristic_work += self.budget.work - before
        self.note_h(number, h)
        if h != INFINITE:
            self.fewest_left = min(self.fewest_left, self.node(number).goals_left)
            own = self.new_bitset(number)
            clear_words(own, self.words)
            for fact in self.subgoals.data[: self.subgoals.size]:
                if fact < self.task.n_facts:
                    set_bit(own, fact)
        return h

    @cython.cfunc
    def new_bitset(self, number: i32) -> u64p:
        self.node(number).subgoals = self.bitsets.size // self.words
        return cython.cast(u64p, self.bitsets.claim(self.words))
