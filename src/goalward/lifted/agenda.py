"""Reaches the goals one at a time, each from where the last one left off.

Of the goals that wait for no other, the nearest is taken. A goal that another undoes is reached
again in the next pass, and then waits for that one. If a goal cannot be reached, the search starts
afresh and takes that goal first.
"""

import math
from collections import deque
from collections.abc import Iterable

from goalward.lifted.approach import Approach, Pausing
from goalward.lifted.goal_order import later_goals
from goalward.lifted.matcher import Matcher
from goalward.lifted.state import State
from goalward.lifted.task import LiftedTask, Step
from goalward.search.engine import Counts
from goalward.support.budget import Budget

# These were found by trial.
CANDIDATES = 32  # goals among which the nearest is looked for
SPARE_PASSES = 3  # over the goals, in a row without fewer being left
ATTEMPTS = 30
PATIENCE = 100  # states in a row that are no nearer to a goal. Each attempt adds as much again
FEWEST_ITEMS, MOST_ITEMS = 1 << 18, 1 << 23  # of one regression. Each attempt doubles it


class Agenda:
    """A goal is known by its place in the task's list."""

    def __init__(self, task: LiftedTask, budget: Budget, counts: Counts) -> None:
        self.goals, self.budget = task.goals, budget
        self.matcher = Matcher(State(task, budget))
        self.approach = Approach(self.matcher, counts)
        self.later = later_goals(task)
        self.by_first_orders = Order(self.later, range(len(self.goals)), []).sequence()
        self.urgent: list[int] = []  # the goals that attempts have failed at, the latest first
        self.patience = 0
        self.plan: list[Step] | None = None
        self._search = self._make_attempts()

    def run(self, work: int) -> bool:
        """Go on for about this much work. True once it has a plan or has given up."""
        self.approach.stop = self.budget.work + work
        return next(self._search, True) is True

    def _make_attempts(self) -> Pausing[None]:
        tree = self.approach.tree
        for attempt in range(ATTEMPTS):
            self.patience += PATIENCE
            self.approach.regression.most_items = min(FEWEST_ITEMS << attempt, MOST_ITEMS)
            fewest, spare = math.inf, SPARE_PASSES
            while spare and (yield from self._make_pass(is_careful=spare < SPARE_PASSES)):
                if self.matcher.is_goal():
                    self.plan = tree.path()
                    return
                spare -= 1
                if self.matcher.state.n_unmet < fewest:
                    fewest, spare = self.matcher.state.n_unmet, SPARE_PASSES
            tree.rewind()

    def _make_pass(self, is_careful: bool) -> Pausing[bool]:
        """Reach each goal once. False if that fails. A careful pass tries to undo none."""
        order = Order(self.later, self.by_first_orders, self.urgent)
        while candidates := order.candidates():
            if met := [goal for goal in candidates if self.matcher.has_goal(self.goals[goal])]:
                order.tick_off(met)
                continue
            if is_careful and not (yield from self._try(candidates, order, protects_goals=True)):
                continue
            if missed := (yield from self._try(candidates, order, protects_goals=False)):
                self.urgent = list(dict.fromkeys(missed + self.urgent))
                return False
        return True

    def _try(
        self, candidates: list[int], order: "Order", protects_goals: bool
    ) -> Pausing[list[int]]:
        """Go to the nearest of the goals. Gives those that it has failed at, if it has."""
        self.approach.regression.protects_goals = protects_goals
        nearest = yield from self.approach.nearest([self.goals[goal] for goal in candidates])
        if nearest is None:
            return candidates
        goal = candidates[nearest]
        if not (yield from self.approach.reach(self.goals[goal], self.patience)):
            return [goal]
        self.later[goal].update(filter(order.is_done, self.approach.tree.undone_goals()))
        return []


class Order:
    """Hands out each goal after those that it waits for. In a cycle, `fallback` decides."""

    def __init__(self, later: list[set[int]], fallback: Iterable[int], urgent: list[int]) -> None:
        self._later = [sorted(others) for others in later]
        self._waits_for = [0] * len(later)
        for others in later:
            for other in others:
                self._waits_for[other] += 1
        self._ready = deque(goal for goal, n in enumerate(self._waits_for) if not n)
        self._left = set(range(len(later)))
        self._fallback = iter(fallback)
        self._urgent = urgent
        self._window: list[int] = []

    def candidates(self) -> list[int]:
        """The goals that may come next. There are none at the end."""
        for goal in self._urgent:
            if goal in self._left and not self._waits_for[goal]:
                return [goal]
        self._window = [goal for goal in self._window if goal in self._left]
        while self._ready and len(self._window) < CANDIDATES:
            if (goal := self._ready.popleft()) in self._left:
                self._window.append(goal)
        if self._left and not self._window:
            self._window.append(next(goal for goal in self._fallback if goal in self._left))
        return self._window

    def tick_off(self, goals: list[int]) -> None:
        for goal in goals:
            self._left.remove(goal)
            for other in self._later[goal]:
                self._waits_for[other] -= 1
                if not self._waits_for[other]:
                    self._ready.append(other)

    def sequence(self) -> list[int]:
        goals: list[int] = []
        while candidates := self.candidates():
            goals += candidates
            self.tick_off(candidates)
        return goals

    def is_done(self, goal: int) -> bool:
        return goal not in self._left
