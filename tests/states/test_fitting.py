"""Successor tables that are fitted to some states list the same actions, in any state."""

import random

from random_tasks import parse
from solving import grounded

from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

# In the end all lamps are lit and one is marked, though s0 suggests the opposite.
LAMPS = " ".join(f"o{n}" for n in range(30))
DOMAIN = """(define (domain d) (:predicates (lit ?a) (marked ?a) (paired))
  (:action flip :parameters (?a) :precondition (not (lit ?a))
    :effect (and (lit ?a) (not (marked ?a))))
  (:action pair :parameters (?a ?b ?c) :precondition (and (lit ?a) (lit ?b) (marked ?c))
    :effect (and (paired) (not (lit ?a)))))"""
PROBLEM = f"""(define (problem p) (:domain d) (:objects {LAMPS})
  (:init {" ".join(f"(marked {lamp})" for lamp in LAMPS.split())}) (:goal (paired)))"""


def work_of(transitions, state):
    before = transitions.budget.work
    Stepper(transitions).successors(state)
    return transitions.budget.work - before


def test_fitted_tables_test_fewer_actions_and_list_the_same():
    plain = Transitions(grounded(parse(DOMAIN, PROBLEM)), Budget())
    fitted, stepper, rng = plain.fork(Budget()), Stepper(plain), random.Random(0)
    states = [stepper.initial()]
    for _ in range(29):
        successors = stepper.successors(states[-1])
        states.append(rng.choice([state for action, state in successors if action < 30]))
    fitted.fit_to(states[-1:])
    assert work_of(fitted, states[-1]) < work_of(plain, states[-1]) / 2
    for state in states[::4]:
        assert sorted(Stepper(fitted).successors(state)) == sorted(stepper.successors(state))
