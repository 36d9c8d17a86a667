"""Evens out a schedule: a stretch of one object's steps goes to another of its type.

It needs no heuristic, so it also works where the dispatcher would run robots out of fuel.
"""

from collections import Counter
from typing import Any

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import copy_words, i32, i64, u64p
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

from goalward.task.names import Call
from goalward.temporal.scheduling.sequences import Sequence, scheduled

# All were found by trial.
IMBALANCE = 1.25  # the giver must be this many times as busy as the taker
GIVERS = 2  # the busiest of the last step's objects
TAKERS = 3  # the idlest of their type
MOST_TRIES = 12  # stretches that are scheduled, for one giver and taker
NO_ACTION = cython.declare(i32, -1)


@cython.final
@cython.cclass
class Handover:
    timeline: Timeline
    transitions: Transitions
    numbers: dict[Call, int]  # of all actions, made when first needed
    calls: dict[int, Call]
    pool: Pool
    state: u64p  # before the stretch
    renamed: u64p  # within it
    rest: u64p  # after it
    scratch: u64p

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.transitions = timeline, timeline.events.transitions
        self.numbers, self.calls, self.pool = {}, {}, Pool()
        words = self.transitions.layout.words
        self.state, self.renamed = self.pool.words(words), self.pool.words(words)
        self.rest, self.scratch = self.pool.words(words), self.pool.words(words)

    def improved(self, sequence: Sequence) -> Sequence | None:
        """One that ends sooner or, failing that, whose steps do. None if it finds none."""
        sequence = self.in_order_of_time(sequence)
        calls = [self.call(action) for action in sequence.actions]
        for giver, taker in self.pairs(sequence, calls):
            substitutes = [self.substitute(call, giver, taker) for call in calls]
            if better := self.best_stretch(sequence, Ints(sequence.actions), Ints(substitutes)):
                return better
        return None

    def in_order_of_time(self, sequence: Sequence) -> Sequence:
        """If that is a plan too. An object that is idle then is also idle at that place in it."""
        places = sorted(range(len(sequence.actions)), key=sequence.starts.__getitem__)
        actions = [sequence.actions[place] for place in places]
        other = scheduled(self.timeline, actions)
        return other if other and _strain(other) <= _strain(sequence) else sequence

    def call(self, action: int) -> Call:
        if action not in self.calls:
            self.calls[action] = self.transitions.task.action(action)
        return self.calls[action]

    def pairs(self, sequence: Sequence, calls: list[Call]) -> list[tuple[str, str]]:
        self.transitions.budget.spend(3000 * len(calls))
        busy: Any = Counter()
        for call, start, end in zip(calls, sequence.starts, sequence.ends, strict=True):
            for name in set(call.arguments):
                busy[name] += end - start
        objects = self.timeline.events.compilation.temporal.objects
        last = calls[sequence.ends.index(sequence.makespan)].arguments if sequence.makespan else ()
        pairs = []
        for giver in sorted(dict.fromkeys(last), key=busy.get, reverse=True)[:GIVERS]:
            peers = [name for name, types in objects.items() if types == objects[giver]]
            idlest = sorted(peers, key=busy.__getitem__)[:TAKERS]
            pairs += [(giver, name) for name in idlest if IMBALANCE * busy[name] < busy[giver]]
        return pairs

    def substitute(self, call: Call, giver: str, taker: str) -> int:
        task = self.transitions.task
        self.transitions.budget.spend(1000)
        if not self.numbers:
            for action in range(task.n_actions):
                self.transitions.budget.spend(2500)
                self.numbers[task.action(action)] = action
        arguments = tuple([taker if name == giver else name for name in call.arguments])
        return self.numbers.get(Call(call.name, arguments), NO_ACTION)

    @cython.cfunc
    def best_stretch(self, sequence: Any, plan: Ints, substitutes: Ints) -> Any:
        """Each stretch is the shortest from its first step that leaves a plan."""
        best, tries = sequence, 0
        copy_words(self.state, self.transitions.initial, self.transitions.layout.words)
        for first in range(plan.size):
            end = self.stretch_end(plan, substitutes, first)
            if end > first:
                actions = (
                    sequence.actions[:first] + list(substitutes)[first:end] + sequence.actions[end:]
                )
                other = scheduled(self.timeline, actions)
                self.transitions.budget.spend(300 * plan.size)
                if other and _strain(other) < _strain(best):
                    best = other
                tries += 1
                if tries == MOST_TRIES:
                    break
            self.advance(self.state, plan.data[first])
        return None if best is sequence else best

    @cython.cfunc
    def stretch_end(self, plan: Ints, substitutes: Ints, first: i64) -> i64:
        """0 if there is no stretch from this step."""
        if substitutes.data[first] == plan.data[first]:
            return 0
        copy_words(self.renamed, self.state, self.transitions.layout.words)
        for place in range(first, plan.size):
            action = substitutes.data[place]
            if action == NO_ACTION or not self.advance(self.renamed, action):
                return 0
            if action != plan.data[place] and self.reaches_goal(plan, place + 1):
                return place + 1
        return 0

    @cython.cfunc
    def reaches_goal(self, plan: Ints, first: i64) -> cython.bint:
        copy_words(self.rest, self.renamed, self.transitions.layout.words)
        for action in plan.data[first : plan.size]:
            if not self.advance(self.rest, action):
                return False
        return self.transitions.is_goal(self.rest)

    @cython.cfunc
    def advance(self, state: u64p, action: i32) -> cython.bint:
        """False, with no change, if the action does not apply."""
        words = self.transitions.layout.words
        self.transitions.budget.spend(10 + words)
        if not self.transitions.allows(state, action):
            return False
        self.transitions.apply(state, action, self.scratch)
        copy_words(state, self.scratch, words)
        return True


def _strain(sequence: Sequence) -> tuple[int, int, int]:
    return sequence.tardiness, sequence.makespan, sum(sequence.ends)
