"""Reaches the goals one at a time, each by a greedy search along relaxed plans.

Of the goals that wait for no other, the nearest is taken. Nothing protects a goal: one that is
undone is reached again in the next pass. It gives up soon where that leads nowhere.
"""

import math
from collections import deque
from collections.abc import Generator
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

import cython
from cython.cimports.goalward.support.budget import Budget

from goalward.lifted.goal_order import later_goals
from goalward.lifted.matcher import Matcher
from goalward.lifted.regression import Regression
from goalward.lifted.relaxed_plan import RelaxedPlan
from goalward.lifted.rules import Literal
from goalward.lifted.state import State
from goalward.lifted.task import LiftedTask, Step
from goalward.lifted.tree import Tree
from goalward.search.engine import Counts

# These were found by trial.
CANDIDATES = 32  # goals among which the nearest is looked for
SPARE_PASSES = 2  # over the goals, in a row without fewer being left
SPARE_EVALUATIONS = 100  # in a row without getting nearer to one goal
STEPS_PER_SCHEMA = 50  # that are tried where the relaxed plan's own lead nowhere

T = TypeVar("T")
Pausing = Generator[None, None, T]  # it yields when its turn is over


@cython.cfunc
def spend(budget: Budget, work: cython.long) -> cython.int:
    return budget.spend(work)


class Agenda:
    def __init__(self, task: LiftedTask, budget: Budget, counts: Counts) -> None:
        self.goals, self.budget, self.counts = task.goals, budget, counts
        self.later = later_goals(task)
        self.state = State(task, budget)
        self.matcher = Matcher(self.state)
        self.tree = Tree(self.matcher)
        self.regression = Regression(self.matcher)
        self.relaxed_plan = RelaxedPlan(self.regression, self.tree)
        self.steps: list[Step] = []
        self.plan: list[Step] | None = None
        self._stop = 0
        self._search = self._make_passes()

    def run(self, work: int) -> bool:
        """Go on for about this much work. True once it has a plan or has given up."""
        self._stop = self.budget.work + work
        return next(self._search, True) is True

    def _make_passes(self) -> Pausing[None]:
        fewest, spare = math.inf, SPARE_PASSES
        while spare and not self.matcher.is_goal():
            if not (yield from self._make_pass()):
                return
            spare -= 1
            if self.state.n_unmet < fewest:
                fewest, spare = self.state.n_unmet, SPARE_PASSES
        if self.matcher.is_goal():
            self.plan = self.steps

    def _make_pass(self) -> Pausing[bool]:
        """Reach each goal once. False if one is out of reach."""
        waits_for = [0] * len(self.goals)
        for others in self.later:
            for other in others:
                waits_for[other] += 1
        ready = deque(place for place, n in enumerate(waits_for) if not n)
        left = set(range(len(self.goals)))
        by_place = iter(range(len(self.goals)))
        candidates: list[int] = []
        while left:
            while ready and len(candidates) < CANDIDATES:
                candidates.append(ready.popleft())
            if not candidates:  # the orders form a cycle
                candidates.append(next(place for place in by_place if place in left))
            goals = [self.goals[place] for place in candidates]
            met = [place for place, goal in enumerate(goals) if self.matcher.has_goal(goal)]
            if not met and not (yield from self._reach_nearest(goals)):
                return False
            for place in reversed(met):
                done = candidates.pop(place)
                left.remove(done)
                for other in self.later[done]:
                    waits_for[other] -= 1
                    if not waits_for[other] and other in left:
                        ready.append(other)
            spend(self.budget, 200 * len(goals))
        return True

    def _reach_nearest(self, goals: list[Literal]) -> Pausing[bool]:
        if not (yield from self._regress(goals)):
            return False
        if not (yield from self._approach(goals[self.regression.reached])):
            return False
        self.steps += self.tree.path()
        self.tree.restart()
        return True

    def _approach(self, goal: Literal) -> Pausing[bool]:
        """Lazy greedy search from the root, for which the regression has been run.

        The end of a followed relaxed plan comes first, then its single steps, then all others.
        """
        tree, order = self.tree, count()
        queue: list[tuple[bool, int, int, int, bool]] = []
        visited = {tree.here}
        best, spare = math.inf, SPARE_EVALUATIONS
        is_alive = True

        def push(nodes: list[int], h: int, is_preferred: bool, to_expand: bool = False) -> None:
            for node in nodes:
                heappush(queue, (not is_preferred, h, next(order), node, to_expand))
            self.counts.generated += len(nodes)
            spend(self.budget, 1000 * len(nodes))

        while spare:
            spare -= 1
            if is_alive:
                node, h = tree.here, self.relaxed_plan.extract()
                self.counts.expanded += 1
                if h < best:
                    best, spare = h, SPARE_EVALUATIONS
                preferred = self.relaxed_plan.preferred()
                if self.relaxed_plan.follow() and tree.here not in visited:
                    # All of it worked, so that is progress even if the goal needs more like it.
                    queue.clear()
                    best = math.inf
                push([tree.here, *preferred], h, is_preferred=True)
                push([node], h, is_preferred=False, to_expand=True)
            while True:
                if not queue:
                    return False
                _, h, _, node, to_expand = heappop(queue)
                if to_expand:
                    tree.move_to(node)
                    push(tree.children(STEPS_PER_SCHEMA), h, is_preferred=False)
                elif node not in visited:
                    break
            visited.add(node)
            tree.move_to(node)
            if self.matcher.has_goal(goal):
                return True
            is_alive = yield from self._regress([goal])
        return False

    def _regress(self, goals: list[Literal]) -> Pausing[bool]:
        """Whether one of the goals has a relaxed plan."""
        self.counts.evaluated += 1
        spend(self.budget, 10_000)
        self.regression.start(goals)
        while not self.regression.run(self._stop):
            yield
        return self.regression.reached >= 0
