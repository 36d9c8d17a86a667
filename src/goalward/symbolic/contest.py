"""The same search under several orders of the variables, of which the quickest stays.

One order can make it a hundred times slower than another, and nothing cheap foretells which.
"""

import math
from typing import NamedTuple

from goalward.search.engine import DEAD_END
from goalward.symbolic.bidirectional import Bidirectional
from goalward.symbolic.courses import Course
from goalward.symbolic.model import Model

# Each order's first trial, in work. Most of an action's goes on its relations. Found by trial.
FIRST_TRIAL, TRIAL_PER_ACTION = 25_000_000, 40_000
LARGEST_BOUND = DEAD_END // 2


class Milestone(NamedTuple):
    bound: int  # in the task's cost units
    n_steps: int
    work: int


class Contender:
    """The search under one order, and how it has got on."""

    def __init__(self, model: Model, order: list[int]) -> None:
        self._search, self._parts = Bidirectional(model, order), model.task.scale.parts
        self.course = Course(self._search.cheapest_path, model.budget)
        self.work = self.bound = 0
        self._milestones = [Milestone(0, 0, 0)]

    def advance(self, stop: int) -> None:
        self._search.manager.stop = stop
        self.work += self.course.advance()
        self.bound = min(self._search.bound // self._parts, LARGEST_BOUND)
        if (self.bound, self._search.n_steps) > self._milestones[-1][:2]:
            self._milestones.append(Milestone(self.bound, self._search.n_steps, self.work))

    def rank_at(self, work: float) -> tuple[int, int, int]:
        """How far it had come with this much work, and how early."""
        bound, n_steps, reached_at = max(each for each in self._milestones if each.work <= work)
        return bound, n_steps, -reached_at

    def gain(self) -> float:
        """What its bound has gained from each of the last two doublings of its work."""
        return (self.bound - self.rank_at(self.work // 4)[0]) / 2


class Contest:
    """After each round the slowest leaves, and the work of a trial doubles."""

    def __init__(self, model: Model, orders: list[list[int]]) -> None:
        self._budget = model.budget
        self._contenders = [Contender(model, order) for order in orders]  # the favourite first
        self._trial = FIRST_TRIAL + TRIAL_PER_ACTION * model.task.n_actions

    def farthest(self) -> Contender:
        return max(self._contenders, key=lambda contender: contender.rank_at(math.inf))

    def advance(self, stop: int) -> Contender:
        """Take one of them to its next pause, and give it."""
        contender, due = self._next()
        contender.advance(int(min(stop, self._budget.work + due)))
        return contender

    def _next(self) -> tuple[Contender, float]:
        """With the work that is still due to it."""
        while len(self._contenders) > 1:
            for place, contender in enumerate(self._contenders):
                # The favourite is a round ahead, as its work is the least likely to be wasted.
                if (due := self._trial * (1 if place else 2) - contender.work) > 0:
                    return contender, due
            self._contenders.sort(key=lambda each: each.rank_at(self._trial), reverse=True)
            self._contenders.pop()
            self._trial *= 2
        return self._contenders[0], math.inf
