"""Reaches the goals one at a time, each from where the last one left off.

Of the goals that wait for no other, the nearest is taken. If there is no way to it but to undo
another, that one is reached again in the next pass, and then waits for it. If a goal cannot be
reached, the search starts afresh and takes that goal, and those like it, first.
"""

import math
from collections.abc import Iterator
from random import Random

from goalward.lifted.approach import Approach, Pausing
from goalward.lifted.goal_order import later_goals
from goalward.lifted.goal_queue import GoalQueue
from goalward.lifted.matcher import Matcher
from goalward.lifted.state import State
from goalward.lifted.task import LiftedTask, Step
from goalward.search.engine import Counts
from goalward.support.budget import Budget

# These were found by trial.
SPARE_PASSES = 3  # over the goals, in a row without fewer being left
ATTEMPTS = 30
SHORTEST_TURNS = 4  # to one whole turn
PATIENCE = 100  # states in a row that are no nearer to a goal. Each attempt adds as much again
FEWEST_ITEMS, MOST_ITEMS = 1 << 20, 1 << 23  # of one regression. Each attempt doubles it


def agenda_search(
    task: LiftedTask, budget: Budget, counts: Counts, turn: int, seed: int
) -> Iterator[list[Step] | None]:
    """Yields each plan, and None after each turn. Turns shorten while attempts get no further."""
    approach = Approach(Matcher(State(task, budget)), counts)
    agenda, dice = Agenda(task, approach), Random(seed)
    fewest, setbacks = math.inf, 0
    for attempt in range(ATTEMPTS):
        approach.turn = turn // min(setbacks + 1, SHORTEST_TURNS)
        approach.keeps_turn = not setbacks
        approach.patience = PATIENCE * (attempt + 1)
        approach.regression.most_items = min(FEWEST_ITEMS << attempt, MOST_ITEMS)
        if (yield from agenda.make_passes()):
            yield approach.tree.path()
            if not task.goals:
                return
            agenda.hurry([dice.randrange(len(task.goals))])  # for another plan
        unmet = approach.matcher.state.n_unmet
        fewest, setbacks = (unmet, 0) if unmet < fewest else (fewest, setbacks + 1)
        approach.tree.rewind()


class Agenda:
    """A goal is known by its place in the task's list."""

    def __init__(self, task: LiftedTask, approach: Approach) -> None:
        self.goals, self.approach, self.matcher = task.goals, approach, approach.matcher
        self.task = task
        self.later = later_goals(task, approach.budget.poll)
        self.by_first_orders = GoalQueue(self.later, range(len(self.goals)), {}).sequence()
        self.urgency: dict[int, int] = {}
        self._hurried_kinds: set[object] = set()

    def hurry(self, goals: list[int]) -> None:
        """Put the goals before all others. The first of a kind takes its like along."""
        kinds = {self.task.kind_of(self.goals[goal]) for goal in goals} - self._hurried_kinds
        self._hurried_kinds |= kinds
        alike = [n for n, goal in enumerate(self.goals) if self.task.kind_of(goal) in kinds]
        self.urgency |= dict.fromkeys(goals + alike, max(self.urgency.values(), default=0) + 1)

    def make_passes(self) -> Pausing[bool]:
        """Whether they end with all goals met."""
        fewest, spare = math.inf, SPARE_PASSES
        while spare and (yield from self._make_pass()):
            if self.matcher.is_goal():
                return True
            spare -= 1
            if self.matcher.state.n_unmet < fewest:
                fewest, spare = self.matcher.state.n_unmet, SPARE_PASSES
        return False

    def _make_pass(self) -> Pausing[bool]:
        """Reach each goal once, if possible without undoing another. False if that fails."""
        queue = GoalQueue(self.later, self.by_first_orders, self.urgency)
        while candidates := queue.candidates():
            self.approach.budget.poll()
            if met := [goal for goal in candidates if self.matcher.has_goal(self.goals[goal])]:
                queue.tick_off(met)
                continue
            goal = yield from self._reach_one(candidates, protected=queue.done)
            if self._has_failed(goal) and queue.done:
                goal = yield from self._reach_one(candidates, protected=set())
            if goal is None or self._has_failed(goal):
                self.hurry(candidates if goal is None else [goal])
                return False
            self.later[goal] |= queue.done.intersection(self.approach.tree.undone_goals())
        return True

    def _reach_one(self, candidates: list[int], protected: set[int]) -> Pausing[int | None]:
        """Set out for the nearest of the goals, and give that. None if all are out of reach."""
        self.approach.regression.protected = protected
        nearest = yield from self.approach.nearest([self.goals[goal] for goal in candidates])
        if nearest is None:
            return None
        yield from self.approach.reach(self.goals[candidates[nearest]])
        return candidates[nearest]

    def _has_failed(self, goal: int | None) -> bool:
        return goal is None or not self.matcher.has_goal(self.goals[goal])
