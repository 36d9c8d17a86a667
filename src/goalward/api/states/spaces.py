"""Picks the kind of states that a problem has."""

from goalward.api.states.state import Space
from goalward.frontend.model import Problem
from goalward.grounding.classical import is_classical
from goalward.task.task import Task


def space_of(problem: Problem, task: Task) -> Space:
    if is_classical(problem):
        return Space(problem, task)
    from goalward.api.states.numeric_states import NumericSpace  # it loads the validator

    return NumericSpace(problem, task)
