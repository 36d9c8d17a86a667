"""Each kind of abstraction, and each way to share the costs out, against the true distances."""

import pickle
import random
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from middling_tasks import middling
from oracle import Oracle, TooManyStates
from random_tasks import any_problem, parse, seeds, variables_text
from solving import grounded, value

from goalward.heuristics.abstractions.lookup_tables import TableLookup
from goalward.heuristics.abstractions.saturated_costs import TableBuilder
from goalward.search.engine import Counts
from goalward.search.engines.best_first import BestFirst
from goalward.simplify.h2 import find_mutexes
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

PARTS = frozenset({"projections", "cartesian", "trades"})


def lookup(task, parts=PARTS, mutexes=None, work=300_000, seed=0):
    """Its tables are from a second round, on the states that a short search has met."""
    transitions = Transitions(task, Budget())
    builder = TableBuilder(transitions, mutexes, seed, PARTS - set(parts))
    builder.improve(work // 4)
    engine = BestFirst(transitions, None, Counts())
    engine.run(10_000)
    heuristic = TableLookup(transitions)
    tables = builder.improve(work, engine.space.sample_states(20))
    heuristic.adopt(pickle.loads(pickle.dumps(tables)))
    return heuristic


def check_admissible(problem, oracle, seed, work):
    task = grounded(problem)
    states = list(oracle.arcs)[:: 1 + len(oracle.arcs) // 100]
    facts = {state: oracle.facts_in(task, state) for state in states}
    for parts in (["projections"], ["cartesian"], ["cartesian", "trades"], PARTS):
        mutexes = find_mutexes(task, Budget(), 10**9) if seed % 3 else None
        heuristic = lookup(task, parts, mutexes, work, seed)
        h = {state: value(heuristic, facts[state]) for state in states}
        assert all(h[state] * task.cost_unit <= oracle.distance[state] for state in states)
        # A lookup starts from the last one, and must not depend on it.
        random.Random(seed).shuffle(states)
        assert all(value(heuristic, facts[state]) == h[state] for state in states)


@given(seeds)
def test_no_value_is_above_the_true_distance(seed):
    problem = any_problem(seed)
    with suppress(TooManyStates):
        check_admissible(problem, Oracle(problem, 100), seed, [30_000, 500_000][seed // 20 % 2])


@pytest.mark.parametrize("number", range(0, 10, 2))
def test_nor_where_the_abstractions_are_far_smaller_than_the_task(number):
    check_admissible(*middling(number), number, 1_000_000)


@pytest.mark.parametrize("kind", ["projections", "cartesian"])
def test_with_enough_work_refinement_reaches_the_true_cost(kind):
    n_solvable = 0
    for seed in range(20):
        problem = parse(*variables_text(seed))
        task, cost = grounded(problem), Oracle(problem).cost
        if 0 < cost < 1000:
            n_solvable += 1
            assert value(lookup(task, [kind], work=3_000_000), task.init) * task.cost_unit == cost
    assert n_solvable >= 5


ALARM = """
(define (domain alarm) (:predicates (cut) (armed) (key) (rings) (safe) (inside) (loot))
  (:derived (rings) (and (armed) (not (cut))))
  (:derived (safe) (and (inside) (loot)))
  (:action find-key :effect (key))
  (:action disarm :precondition (key) :effect (not (armed)))
  (:action cut :precondition (and (key) (inside)) :effect (cut))
  (:action enter :precondition (not (rings)) :effect (inside))
  (:action grab :effect (when (not (rings)) (loot))))
"""


@pytest.mark.parametrize(("goal", "cost"), [("(inside)", 3), ("(loot)", 3), ("(safe)", 4)])
def test_projections_see_derived_conditions(goal, cost):
    task = grounded(
        parse(ALARM, f"(define (problem p) (:domain alarm) (:init (armed)) (:goal {goal}))")
    )
    assert value(lookup(task, ["projections"], work=3_000_000), task.init) == cost


@pytest.mark.parametrize("length", [63, 64, 65, 130])
@pytest.mark.parametrize("kind", ["projections", "cartesian"])
def test_a_variable_may_have_more_values_than_a_word_has_bits(kind, length):
    domain = """
    (define (domain fetch) (:predicates (at ?p) (next ?p ?q) (far ?p) (has))
      (:action go :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q))
        :effect (and (not (at ?p)) (at ?q)))
      (:action take :parameters (?p) :precondition (and (at ?p) (far ?p)) :effect (has)))
    """
    places = [f"p{n}" for n in range(length)]
    roads = [f"(next {p} {q}) (next {q} {p})" for p, q in pairwise(places)]
    problem = f"""(define (problem p) (:domain fetch) (:objects {" ".join(places)})
        (:init (at p0) (far {places[-1]}) {" ".join(roads)}) (:goal (and (has) (at p0))))"""
    task = grounded(parse(domain, problem))
    heuristic = lookup(task, [kind], find_mutexes(task, Budget(), 10**9), 30_000_000)
    assert value(heuristic, task.init) == 2 * length - 1
