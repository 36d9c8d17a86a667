"""Symbolic search as a portfolio sees it: it takes turns, proves bounds and gives a plan."""

import math
from functools import partial
from typing import Any, NamedTuple

from goalward.search.engine import DEAD_END, Counts, Ending
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.symbolic.bidirectional import Step
from goalward.symbolic.contest import Contest
from goalward.symbolic.courses import Course
from goalward.symbolic.encoding import n_bits
from goalward.symbolic.model import Model
from goalward.symbolic.orders import candidate_orders
from goalward.task.features import Features, Preserves
from goalward.task.task import Task

SUPPORTS = Features.CLASSICAL
MOST_BITS = 2_000  # in a state. Operations recurse once for each, on the machine's stack
SUCCESSOR_WORK = 1_000  # of the interpreter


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


class SymbolicSearch:
    """It gives up on a task that it cannot take, and when memory runs out."""

    def __init__(
        self, transitions: Transitions, counts: Counts, mutexes: Any = None, seed: int = 0
    ) -> None:
        self._transitions, self._counts, self._budget = transitions, counts, transitions.budget
        self._model = model = Model(transitions, mutexes)
        self._ordering = Course(partial(candidate_orders, model, seed), self._budget)
        self._contest: Contest | None = None

    def run(self, work: int = 0) -> Ending | None:
        """Search to the end, or for about this much work. None if it has not ended."""
        stop = self._budget.work + work if work else DEAD_END
        model = self._model
        if model.task.features not in SUPPORTS or sum(map(n_bits, model.domains)) > MOST_BITS:
            return Ending(self._transitions)
        try:
            while self._budget.work < stop:
                if ending := self._advance(stop):
                    return ending
        except MemoryError:
            self._contest = None
            return Ending(self._transitions)
        return None

    def outlook(self) -> Outlook:
        if self._contest is None:
            return Outlook(self._budget.work, 0, 0)
        farthest = self._contest.farthest()
        return Outlook(self._budget.work, farthest.bound, farthest.gain())

    def _advance(self, stop: int) -> Ending | None:
        if not self._ordering.has_ended:
            self._ordering.advance()
            return None
        self._contest = self._contest or Contest(self._model, self._ordering.result)
        contender = self._contest.advance(stop)
        if self._model.task.preserves >= Preserves.A_CHEAPEST_PLAN:
            self._counts.lower_bound = max(self._counts.lower_bound, contender.bound)
        if not contender.course.has_ended:
            return None
        path = contender.course.result
        plan = None if path is None else _plan_along(path, self._transitions)
        return Ending(self._transitions, plan, optimal=True, exhaustive=True)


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
