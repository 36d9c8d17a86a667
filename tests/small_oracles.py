"""Keeps random tests quick where each case visits every state from Python."""

from hypothesis import assume, settings
from oracle import Oracle, TooManyStates
from random_tasks import any_problem

MOST_STATES = 100

half_as_many = settings(max_examples=settings().max_examples // 2)


def small_oracle(seed):
    try:
        return Oracle(any_problem(seed), MOST_STATES)
    except TooManyStates:
        assume(False)
