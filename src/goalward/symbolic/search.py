"""Symbolic search as a portfolio sees it: it takes turns, proves bounds and gives a plan."""

import math
from typing import Any, NamedTuple

from goalward.search.engine import DEAD_END, Counts, Ending
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.symbolic.bidirectional import Step
from goalward.symbolic.contest import Contest
from goalward.symbolic.courses import Course
from goalward.symbolic.encoding import n_bits
from goalward.symbolic.model import Model
from goalward.task.features import Features, Preserves
from goalward.task.task import Task

SUPPORTS = Features.CLASSICAL
MOST_FACTS = 20_000  # basic ones. Their mutexes take a bit for each pair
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
        self._model = Model(transitions, mutexes)
        self._contest = Contest(self._model, seed)
        self._course = Course(self._contest.hold, self._budget)

    def run(self, work: int = 0) -> Ending | None:
        """Search to the end, or for about this much work. None if it has not ended."""
        model, contest = self._model, self._contest
        if not _can_take(model):
            return Ending(self._transitions)
        contest.stop = self._budget.work + work if work else DEAD_END
        while not self._course.has_ended:
            if self._budget.work >= contest.stop:
                return None
            try:
                self._course.advance()
            except MemoryError:
                return Ending(self._transitions)
            if model.task.preserves >= Preserves.A_CHEAPEST_PLAN:
                self._counts.lower_bound = contest.bound
        path = self._course.result
        plan = None if path is None else _plan_along(path, self._transitions)
        return Ending(self._transitions, plan, optimal=True, exhaustive=True)

    def outlook(self) -> Outlook:
        return Outlook(self._budget.work, self._contest.bound, self._contest.gain())


def _can_take(model: Model) -> bool:
    task, size = model.task, sum(map(n_bits, model.domains))
    return task.features in SUPPORTS and task.n_basic <= MOST_FACTS and size <= MOST_BITS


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
