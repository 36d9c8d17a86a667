"""Symbolic search as a portfolio sees it: it takes turns, proves bounds and gives a plan.

One order of the variables can make the search a hundred times slower than another, and nothing
cheap foretells which. So several start, and whenever their work has doubled the slowest leaves.
"""

import math
from functools import partial
from typing import Any, NamedTuple

from goalward.search.engine import DEAD_END, Counts, Ending
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.symbolic.bidirectional import Bidirectional, Step
from goalward.symbolic.courses import Course
from goalward.symbolic.encoding import n_bits
from goalward.symbolic.model import Model
from goalward.symbolic.orders import candidate_orders
from goalward.task.features import Features, Preserves
from goalward.task.task import Task

SUPPORTS = Features.CLASSICAL
MOST_BITS = 2_000  # in a state. Operations recurse once for each, on the machine's stack
# Each order's first trial, in work. Most of an action's goes on its relations. Found by trial.
FIRST_TRIAL, TRIAL_PER_ACTION = 30_000_000, 50_000
SUCCESSOR_WORK = 1_000  # of the interpreter


class Milestone(NamedTuple):
    bound: int  # in the task's cost units
    n_steps: int
    work: int


class Outlook(NamedTuple):
    """How the search is getting on."""

    work: int  # so far, under all orders
    bound: int
    gain: float  # in the bound, lately, each time that the work doubled

    def doublings_to(self, bound: int) -> float:
        """How often its work would have to double for it to pass this bound."""
        if bound < self.bound:
            return 0
        return (bound + 1 - self.bound) / self.gain if self.gain else math.inf


class Contender:
    """The search under one order, and how far it has come."""

    def __init__(self, model: Model, order: list[int]) -> None:
        self._search, self._parts = Bidirectional(model, order), model.task.scale.parts
        self.course = Course(self._search.cheapest_path, model.budget)
        self.work = 0
        self.milestones = [Milestone(0, 0, 0)]

    def advance(self, stop: int) -> None:
        self._search.manager.stop = stop
        self.work += self.course.advance()
        progress = min(self._search.bound // self._parts, DEAD_END // 2), self._search.n_steps
        if progress > self.milestones[-1][:2]:
            self.milestones.append(Milestone(*progress, self.work))

    def rank(self) -> tuple[int, int, int]:
        bound, n_steps, work = self.milestones[-1]
        return bound, n_steps, -work

    def gain(self) -> float:
        """Over the last two doublings of its work."""
        earlier = max(each.bound for each in self.milestones if each.work <= self.work // 4)
        return (self.milestones[-1].bound - earlier) / 2


class SymbolicSearch:
    """It gives up on a task that it cannot take, and when memory runs out."""

    def __init__(
        self, transitions: Transitions, counts: Counts, mutexes: Any = None, seed: int = 0
    ) -> None:
        self._transitions, self._counts, self._budget = transitions, counts, transitions.budget
        self._model = model = Model(transitions, mutexes)
        self._ordering = Course(partial(candidate_orders, model, seed), self._budget)
        self._contenders: list[Contender] = []
        self._trial = FIRST_TRIAL + TRIAL_PER_ACTION * transitions.task.n_actions

    def run(self, work: int = 0) -> Ending | None:
        """Search to the end, or for about this much work. None if it has not ended."""
        stop = self._budget.work + work if work else DEAD_END
        model = self._model
        if model.task.features not in SUPPORTS or sum(map(n_bits, model.domains)) > MOST_BITS:
            return Ending(self._transitions)
        try:
            while self._budget.work < stop:
                if not self._ordering.has_ended:
                    self._ordering.advance()
                elif ending := self._advance(stop):
                    return ending
        except MemoryError:
            self._contenders = []
            return Ending(self._transitions)
        return None

    def outlook(self) -> Outlook:
        if not self._contenders:
            return Outlook(self._budget.work, 0, 0)
        leader = max(self._contenders, key=Contender.rank)
        return Outlook(self._budget.work, leader.milestones[-1].bound, leader.gain())

    def _advance(self, stop: int) -> Ending | None:
        contender = self._next_contender()
        if len(self._contenders) > 1:
            stop = min(stop, self._budget.work + self._trial - contender.work)
        contender.advance(stop)
        if self._model.task.preserves >= Preserves.A_CHEAPEST_PLAN:
            bound = contender.milestones[-1].bound
            self._counts.lower_bound = max(self._counts.lower_bound, bound)
        if not contender.course.has_ended:
            return None
        path = contender.course.result
        plan = None if path is None else _plan_along(path, self._transitions)
        return Ending(self._transitions, plan, optimal=True, exhaustive=True)

    def _next_contender(self) -> Contender:
        if not self._contenders:
            self._contenders = [Contender(self._model, order) for order in self._ordering.result]
        while len(self._contenders) > 1:
            for contender in self._contenders:
                if contender.work < self._trial:
                    return contender
            self._contenders.sort(key=Contender.rank, reverse=True)
            self._contenders.pop()
            self._trial *= 2
        return self._contenders[0]


def _plan_along(path: list[Step], transitions: Transitions) -> list[int]:
    """The actions come from the explicit successor function, which thus checks every step."""
    task, stepper = transitions.task, Stepper(transitions)
    state, plan = stepper.initial(), []
    for step in path:
        successors = stepper.successors(state)
        transitions.budget.charge(len(successors) * (SUCCESSOR_WORK + 20 * len(step.facts)))
        action, state = next(
            (action, successor)
            for action, successor in successors
            if task.exact_cost(action) == step.cost
            and _basic(task, stepper.facts(successor)) == step.facts
        )
        plan.append(action)
    assert stepper.is_goal(state)
    return plan


def _basic(task: Task, facts: list[int]) -> set[int]:
    return {fact for fact in facts if fact < task.n_basic}
