"""Sifting finds small orders, and keeps count of the size as it goes."""

import random

from hypothesis import given
from random_tasks import parse, seeds
from solving import grounded

from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.symbolic.bdd.diagrams import Manager
from goalward.symbolic.courses import Course
from goalward.symbolic.encoding import Encoding
from goalward.symbolic.merging import union_of
from goalward.symbolic.model import Model
from goalward.symbolic.sifting import sifted_order
from goalward.symbolic.tiers import Tiers

# Six tokens, each in one of three places.
TASK = grounded(
    parse(
        "(define (domain d) (:types token place) (:predicates (at ?t - token ?p - place))"
        " (:action move :parameters (?t - token ?p ?q - place) :precondition (at ?t ?p)"
        " :effect (and (not (at ?t ?p)) (at ?t ?q))))",
        "(define (problem p) (:domain d) (:objects a b c d e f - token x y z - place)"
        f" (:init {' '.join(f'(at {token} x)' for token in 'abcdef')})"
        " (:goal (forall (?t - token) (at ?t z))))",
    )
)


def finish(begin):
    course = Course(begin, Budget())
    while not course.has_ended:
        course.advance()
    return course.result


def encoded(states, order):
    model = Model(Transitions(TASK, Budget()), None)
    encoding = Encoding(model, order, Manager(model.budget))
    singles = [encoding.state(map(list.__getitem__, model.domains, state)) for state in states]
    return encoding, finish(lambda: union_of(singles))


def tiers_of(states, order):
    encoding, diagram = encoded(states, order)
    tiers = Tiers(encoding.manager.nodes, [diagram.root], 10**9)
    assert all(tiers.add(variable, encoding.level_of(variable), 3) for variable in order)
    return tiers


@given(seeds)
def test_after_swaps_the_sets_are_as_large_as_if_made_in_that_order(seed):
    rng = random.Random(seed)
    states = [rng.choices(range(3), k=6) for _ in range(30)]
    tiers = tiers_of(states, list(range(6)))
    for _ in range(10):
        tiers.swap(rng.randrange(5))
    assert tiers.size == tiers_of(states, tiers.order()).size


def test_variables_that_agree_come_together():
    states = [[a, b, c, a, b, c] for a in range(3) for b in range(3) for c in range(3)]

    def sifted(order, work):
        encoding, diagram = encoded(states, order)
        return finish(lambda: sifted_order(encoding, [diagram], work))

    order = sifted(list(range(6)), 10**9)
    assert [abs(order.index(v) - order.index(v + 3)) for v in range(3)] == [1, 1, 1]
    assert sifted(order, 10**9) is None
    assert sifted(list(range(6)), 100) is None
