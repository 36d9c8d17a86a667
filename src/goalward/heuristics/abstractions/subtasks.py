"""Chooses what Cartesian abstractions aim at: a goal, a landmark, or all goals.

A landmark's subtask is to reach its *zone*: a goal, and the facts that come between the landmark
and that goal. Every goal state is in the zone, so the subtask is an abstraction whether or not the
landmark is a true one.
"""

import random
from collections.abc import Iterator

import cython
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.simplify.h2 import FactPairs
from cython.cimports.goalward.support.bitsets import clear_words, has_bit, set_bit
from cython.cimports.goalward.support.buffers import Ints, Pool, Row
from cython.cimports.goalward.support.native import ALL_BITS, bit, i32, i64, i64p, u64, u64p
from cython.cimports.goalward.task.task import Task

from goalward.heuristics.abstractions.cartesian import CartesianAbstraction
from goalward.heuristics.abstractions.refinement import Refiner

MOST_FACTS = 10_000  # for landmarks, whose table has this many bits squared
WORK_PER_ARC = 400  # about what refining and labelling take
LEAST_WORK_PER_ACTION = 100  # of one abstraction
N_OTHER_STARTS = (0, 0, 30)  # each is refined for s0 and one of these many samples; found by trial


@cython.final
@cython.cclass
class Landmarks:
    """For each basic fact, those that every relaxed path to it reaches (Zhu and Givan 2003)."""

    domain: FiniteDomain
    task: Task
    before: FactPairs  # a fact is among its own, unless it is initial
    pool: Pool
    needed: u64p  # the landmarks of the effect at hand
    clock: i64  # ticks whenever a fact loses landmarks
    changed_at: i64p  # by fact; 0 until it is reached
    tried_at: i64p  # by action

    def __init__(self, domain: FiniteDomain) -> None:
        task = self.task = domain.task
        self.domain, self.before, self.pool = domain, FactPairs(task.n_basic), Pool()
        self.needed = self.pool.words(self.before.words)
        self.changed_at = self.pool.longs(task.n_facts, 0)
        self.tried_at = self.pool.longs(task.n_actions, 0)
        self.clock = 1
        for fact in [*task.init, *range(task.n_basic, task.n_facts)]:
            self.changed_at[fact] = 1

    @cython.cfunc
    def settle(self, stop: i64) -> cython.bint:
        """False if the budget's work passed `stop` first. A later call then goes on."""
        task = self.task
        last_sweep: i64 = 0
        while last_sweep < self.clock:
            if self.domain.budget.work > stop:
                return False
            last_sweep = self.clock
            for action in range(task.n_actions):
                self.domain.budget.spend(3 + task.pre.length(action))
                last_change = self.last_change(task.pre.of(action))
                if last_change > self.tried_at[action] or (
                    last_change and task.has_effects(action)
                ):
                    self.tried_at[action] = self.clock
                    self.propagate(action)
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def last_change(self, facts: Row) -> i64:
        """0 if one has not been reached."""
        last: i64 = 1
        for fact in facts.data[: facts.size]:
            if not self.changed_at[fact]:
                return 0
            last = max(last, self.changed_at[fact])
        return last

    @cython.cfunc
    def propagate(self, action: i32) -> cython.int:
        for index in range(self.task.n_effects(action)):
            effect = self.task.effect(action, index)
            if effect.add.size and self.last_change(effect.condition):
                clear_words(self.needed, self.before.words)
                self.need(self.task.pre.of(action))
                self.need(effect.condition)
                for fact in effect.add.data[: effect.add.size]:
                    self.reach(fact)
        return 0

    @cython.cfunc
    def need(self, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            if self.task.is_basic(fact):
                for word in range(self.before.words):
                    self.needed[word] |= self.before.partners(fact)[word]
        return self.domain.budget.spend(facts.size * (2 + self.before.words))

    @cython.cfunc
    def reach(self, fact: i32) -> cython.int:
        own, is_new = self.before.partners(fact), not self.changed_at[fact]
        lost: u64 = is_new
        for word in range(self.before.words):
            old: u64 = ALL_BITS if is_new else own[word]
            own[word] = old & (self.needed[word] | (bit(fact) if word == fact // 64 else 0))
            lost |= old ^ own[word]
        if lost:
            self.clock += 1
            self.changed_at[fact] = self.clock
        return self.domain.budget.spend(4 + 2 * self.before.words)

    @cython.cfunc
    def of(self, goal: i32) -> list[int]:
        self.domain.budget.spend(self.task.n_basic)
        return [fact for fact in range(self.task.n_basic) if self.before.has(goal, fact)]

    @cython.cfunc
    def zone(self, landmark: i32, goal: i32) -> list[int]:
        """Few facts, such that each action into the zone from outside reaches the landmark."""
        pool: Pool = Pool()
        task, members = self.task, pool.words(self.before.words)
        set_bit(members, goal)
        zone: Ints = Ints([goal])
        done: i64 = 0
        while done < zone.size:
            fact = zone.data[done]
            done += 1
            if fact == landmark:
                continue
            actions, effects = task.adders().of(fact), task.effect_adders().of(fact)
            self.domain.budget.spend(20 * (actions.size + effects.size))
            for action in actions.data[: actions.size]:
                self.close_off(task.pre.of(action), landmark, zone, members)
            for effect in effects.data[: effects.size]:
                pre = task.pre.of(task.effect_action.data[effect])
                if not self.close_off(task.effect_condition.of(effect), landmark, zone, members):
                    self.close_off(pre, landmark, zone, members)
        return list(zone)

    @cython.cfunc
    def close_off(self, facts: Row, landmark: i32, zone: Ints, members: u64p) -> cython.bint:
        """See that the zone has one of the facts. False if they all come before the landmark."""
        later: i32 = -1
        for fact in facts.data[: facts.size]:
            if self.task.is_basic(fact) and self.before.has(fact, landmark):
                if has_bit(members, fact):
                    return True
                if later < 0 or fact == landmark:
                    later = fact
        if later >= 0:
            set_bit(members, later)
            zone.push(later)
        return later >= 0


@cython.final
@cython.cclass
class SubtaskSelector:
    domain: FiniteDomain
    rng: random.Random
    goals: list[int]  # the basic ones
    landmarks: Landmarks  # None if the task is too large
    goals_after: dict[int, list[int]]  # by landmark that is no goal; None until they are known
    waiting: list[int]  # the landmarks and goals that are next

    def __init__(self, domain: FiniteDomain, rng: random.Random) -> None:
        self.domain, self.rng, self.waiting = domain, rng, []
        self.goals = [goal for goal in domain.task.goal if domain.task.is_basic(goal)]
        if domain.task.n_basic <= MOST_FACTS:
            self.landmarks = Landmarks(domain)

    def for_each_landmark(self, work: i64, samples: list[Ints]) -> Iterator[CartesianAbstraction]:
        """The goals are among the landmarks. Those left out come first in the next call."""
        budget = self.domain.budget
        stop = budget.work + work
        if self.goals_after is None and self.landmarks is not None and self.landmarks.settle(stop):
            self.list_landmarks()
        landmarks = [*self.goals, *(self.goals_after or ())]
        least: i64 = LEAST_WORK_PER_ACTION * self.domain.task.n_actions
        for n_left in range(len(landmarks), 0, -1):
            if budget.work >= stop:
                break
            self.waiting = self.waiting or self.rng.sample(landmarks, len(landmarks))
            own_stop = budget.work + max((stop - budget.work) // n_left, least)
            refiner = Refiner(self.domain, self.rng.getrandbits(32))
            refiner.aim_at_any(self.zone_of(self.waiting.pop()))
            yield self.refined(refiner, own_stop, samples)

    def for_all_goals(self, work: i64, samples: list[Ints]) -> Iterator[CartesianAbstraction]:
        stop = self.domain.budget.work + work
        by_variable = {self.domain.variables.variable_of[goal]: goal for goal in self.goals}
        if len(by_variable) > 1:
            refiner = Refiner(self.domain, self.rng.getrandbits(32))
            goals = self.rng.sample(list(by_variable.values()), len(by_variable))
            refiner.aim_at_all(goals, work // WORK_PER_ARC // 2)
            yield self.refined(refiner, stop, samples)

    @cython.cfunc
    def list_landmarks(self) -> cython.int:
        self.goals_after = {}
        for goal in self.goals:
            for landmark in self.landmarks.of(goal):
                self.goals_after.setdefault(landmark, []).append(goal)
        for goal in self.goals:
            self.goals_after.pop(goal, None)
        return 0

    @cython.cfunc
    def zone_of(self, landmark: i32) -> list[int]:
        if self.goals_after is None or landmark not in self.goals_after:
            return [landmark]
        return self.landmarks.zone(landmark, self.rng.choice(self.goals_after[landmark]))

    def refined(self, refiner: Refiner, stop: i64, samples: list[Ints]) -> CartesianAbstraction:
        n_starts = min(self.rng.choice(N_OTHER_STARTS), len(samples))
        starts = [samples[0], *self.rng.sample(samples, n_starts)]
        most_arcs = max(stop - self.domain.budget.work, 0) // WORK_PER_ARC
        from_last = self.rng.random() < 0.5
        refiner.refine(self.domain.costs, starts, most_arcs, stop, from_last)
        return CartesianAbstraction(refiner.graph)
