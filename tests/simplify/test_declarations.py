"""The passes and pruning rules keep to what they declare, and can be switched off."""

from itertools import combinations_with_replacement

import pytest
from hypothesis import given
from oracle import Oracle
from random_tasks import any_problem, moving_text, parse, seeds, variables_text
from solving import grounded

from goalward.search.pruning import automorphisms, stubborn_sets
from goalward.simplify import h2
from goalward.simplify.dominance import without_dominated
from goalward.simplify.pipeline import pruned
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.task.features import Features, Preserves

PLENTY = 10**9
# The door can be locked for good, so (locked) is reachable but on no plan's path.
DOOR = (
    """(define (domain d) (:predicates (open) (locked) (out))
      (:action lock :precondition (open) :effect (and (locked) (not (open))))
      (:action leave :precondition (open) :effect (out)))""",
    "(define (problem p) (:domain d) (:init (open)) (:goal (and (out) (open))))",
)
LAMPS = (
    """(define (domain d) (:predicates (on ?x) (wired ?x))
      (:action wire :parameters (?x) :effect (wired ?x))
      (:action press :parameters (?x) :effect (when (wired ?x) (on ?x))))""",
    "(define (problem p) (:domain d) (:objects a b) (:init) (:goal (and (on a) (on b))))",
)


def moving_tasks():
    return [grounded(parse(*moving_text(seed))) for seed in range(12)]


@given(seeds)
def test_forward_mutexes_hold_in_every_reachable_state(seed):
    problem = any_problem(seed)
    oracle, task = Oracle(problem), grounded(problem)
    mutexes = h2.find_mutexes(task, Budget(), PLENTY, forwards_only=True)
    for state in oracle.arcs:
        for pair in combinations_with_replacement(oracle.facts_in(task, state), 2):
            assert not mutexes.are_mutex(*pair)


def test_only_the_backward_direction_rules_out_a_dead_end():
    task = grounded(parse(*DOOR))
    fact = {task.fact_name(number): number for number in range(task.n_facts)}
    forwards = h2.find_mutexes(task, Budget(), PLENTY, forwards_only=True)
    both = h2.find_mutexes(task, Budget(), PLENTY)
    assert forwards.are_mutex(fact["(open)"], fact["(locked)"])
    assert not forwards.are_mutex(fact["(locked)"], fact["(locked)"])
    assert both.are_mutex(fact["(locked)"], fact["(locked)"])
    smaller = h2.without_dead_actions(task, Budget(), both)
    assert [smaller.action_name(action) for action in range(smaller.n_actions)] == ["(leave)"]
    assert smaller.preserves == Preserves.ALL_PLANS


def test_h2_that_is_cut_short_rules_out_nothing():
    task = grounded(parse(*DOOR))
    mutexes = h2.find_mutexes(task, Budget(), 0)
    pairs = combinations_with_replacement(range(task.n_facts), 2)
    assert not any(mutexes.are_mutex(*pair) for pair in pairs)
    assert h2.without_dead_actions(task, Budget(), mutexes) is task


def test_a_task_that_dominance_has_changed_keeps_only_a_cheapest_plan():
    results = [(task, without_dominated(task, Budget(), PLENTY)) for task in moving_tasks()]
    kept = {smaller.preserves for task, smaller in results if smaller is not task}
    assert kept == {Preserves.A_CHEAPEST_PLAN}


@pytest.mark.parametrize("name", ["h2", "dominance"])
def test_a_pass_that_is_switched_off_leaves_more_actions(name):
    tasks = moving_tasks() + [grounded(parse(*variables_text(seed))) for seed in range(30)]

    def n_actions(*without):
        left = [pruned(task, Budget(), PLENTY, without=frozenset(without))[0] for task in tasks]
        return sum(task.n_actions for task in left)

    assert n_actions() < n_actions(name)
    assert n_actions("h2", "dominance") == sum(task.n_actions for task in tasks)


def test_what_does_not_support_a_feature_stays_out(monkeypatch):
    task = grounded(parse(*LAMPS))
    assert task.features == Features.CONDITIONAL_EFFECTS
    assert stubborn_sets.StubbornSets(Transitions(task, Budget())).active
    assert automorphisms.find_symmetries(Transitions(task, Budget())) is not None
    assert pruned(task, Budget(), PLENTY)[1] is not None
    monkeypatch.setattr(automorphisms, "SUPPORTS", Features.STRIPS)
    monkeypatch.setattr(h2, "SUPPORTS", Features.STRIPS)
    monkeypatch.setattr(stubborn_sets, "SUPPORTS", Features.STRIPS)
    assert not stubborn_sets.StubbornSets(Transitions(task, Budget())).active
    assert automorphisms.find_symmetries(Transitions(task, Budget())) is None
    assert pruned(task, Budget(), PLENTY)[1] is None
