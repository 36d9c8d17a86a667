"""Executes as much of a relaxed plan as really works, to leap ahead (Vidal 2004)."""

import cython
from cython.cimports.goalward.search.lookahead import NOT_WANTED
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool, has
from cython.cimports.goalward.support.native import copy_words, i32, i64, u64p


class Lookahead:
    def __init__(self, transitions: Transitions) -> None:
        self.transitions = transitions
        task = self.task = transitions.task
        pool = self.pool = Pool()
        self.state = pool.words(transitions.layout.words)
        self.successor = pool.words(transitions.layout.words)
        self.rank = pool.ints(task.n_facts, NOT_WANTED)
        self.demand = pool.ints(task.n_facts, 0)
        self.gained = pool.ints(task.n_facts + 1, 0)
        self.first_waiting = pool.ints(task.n_facts, -1)
        self.next_waiting, self.awaited = Ints(), Ints()
        self.plan, self.steps, self.pending, self.ready = Ints(), Ints(), Ints(), Ints()

    def follow(self, state: u64p, plan: Ints, subgoals: Ints) -> Ints:
        """Actions that apply in turn from the state, given its relaxed plan."""
        copy_words(self.state, state, self.transitions.layout.words)
        self.plan = plan
        self.steps.clear()
        self.pending.clear()
        self.next_waiting.resize(plan.size, -1)
        for place in range(plan.size):
            self.pending.push(place)
        self.rank_subgoals(subgoals)
        # Repairs may add steps, but must not wander.
        while self.steps.size < 2 * plan.size and (self.apply_ready() or self.repair()):
            if self.transitions.is_goal(self.state):
                break
        self.forget_subgoals(subgoals)
        while self.awaited.size:
            self.first_waiting[self.awaited.pop()] = -1
        return self.steps

    def rank_subgoals(self, subgoals: Ints) -> cython.void:
        for place in range(subgoals.size):
            if self.task.is_basic(subgoals.data[place]):
                self.rank[subgoals.data[place]] = place

    def forget_subgoals(self, subgoals: Ints) -> cython.void:
        for fact in subgoals.data[: subgoals.size]:
            if self.task.is_basic(fact):
                self.rank[fact] = NOT_WANTED

    def apply_ready(self) -> cython.bint:
        """Take the applicable actions that disable no other, or failing that the first."""
        pending, ready = self.pending, self.ready
        self.transitions.budget.spend(20 * pending.size)
        pending.sort_unique()
        ready.clear()
        kept: i64 = 0
        for place in pending.data[: pending.size]:
            action = self.plan.data[place]
            if self.urgency(action) != NOT_WANTED and not self.wait(place):
                pending.data[kept] = place
                kept += 1
                if self.transitions.allows(self.state, action):
                    ready.push(action)
                    self.change_demand(action, 1)
        pending.truncate(kept)
        before = self.steps.size
        for action in ready.data[: ready.size]:
            if (
                self.is_harmless(action)
                and self.transitions.allows(self.state, action)
                and self.urgency(action) != NOT_WANTED
            ):
                self.take(action)
        for action in ready.data[: ready.size]:
            self.change_demand(action, -1)
        if ready.size and self.steps.size == before:
            self.take(ready.data[0])
        return ready.size > 0

    def wait(self, place: i32) -> cython.bint:
        """Set the action aside until a basic fact that it lacks is gained, if it lacks one."""
        pre = self.task.pre.of(self.plan.data[place])
        for fact in pre.data[: pre.size]:
            if self.task.is_basic(fact) and not self.transitions.layout.holds(self.state, fact):
                if self.first_waiting[fact] < 0:
                    self.awaited.push(fact)
                self.next_waiting.data[place] = self.first_waiting[fact]
                self.first_waiting[fact] = place
                return True
        return False

    def repair(self) -> cython.bint:
        """Reach the earliest subgoal that some action outside the relaxed plan can."""
        self.transitions.applicable(self.state, self.ready)
        self.transitions.budget.spend(4 * self.ready.size)
        best: i32 = -1
        earliest: i32 = NOT_WANTED
        for action in self.ready.data[: self.ready.size]:
            urgency = self.urgency(action)
            if urgency < earliest:
                best, earliest = action, urgency
        if best >= 0:
            self.take(best)
        return best >= 0

    def urgency(self, action: i32) -> i32:
        """The rank of the earliest open subgoal that the action may add."""
        earliest: i32 = NOT_WANTED
        for index in range(self.task.n_effects(action)):
            effect = self.task.effect(action, index)
            for fact in effect.add.data[: effect.add.size]:
                if self.rank[fact] < earliest and all_hold(
                    self.transitions.layout, self.state, effect.condition
                ):
                    earliest = self.rank[fact]
        return earliest

    def is_harmless(self, action: i32) -> cython.bint:
        """Whether it deletes nothing that another ready action needs."""
        deletes = self.task.delete.of(action)
        for fact in deletes.data[: deletes.size]:
            if self.demand[fact] > has(self.task.pre.of(action), fact):
                return False
        return True

    def change_demand(self, action: i32, change: i32) -> cython.void:
        pre = self.task.pre.of(action)
        for fact in pre.data[: pre.size]:
            self.demand[fact] += change

    def take(self, action: i32) -> cython.int:
        self.transitions.apply(self.state, action, self.successor)
        count = self.transitions.layout.difference(self.successor, self.state, self.gained)
        for fact in self.gained[:count]:
            self.rank[fact] = NOT_WANTED
            while self.first_waiting[fact] >= 0:
                self.pending.push(self.first_waiting[fact])
                self.first_waiting[fact] = self.next_waiting.data[self.first_waiting[fact]]
        self.state, self.successor = self.successor, self.state
        return self.steps.push(action)
