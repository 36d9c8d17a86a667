"""--top against a brute force that tries every path without a loop."""

import heapq
import math
from fractions import Fraction

import pytest
from command_support import DOMAINS
from hypothesis import assume, given, settings
from oracle import Oracle, TooManyStates
from random_tasks import any_problem, numeric_problem, parse, seeds
from solving import grounded

import goalward
from goalward.explain.why.unprovable import obstacle_to_proof
from goalward.planners import top
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget

N_NUMERIC = settings().max_examples  # tasks, which the tests share as they are slow to make
MOST_PATHS = 3000


def state_key(task):
    """A number that nothing reads is no part of a state."""
    names = {str(name) for name in task.numbers.names} if task.numbers else set()
    return lambda state: frozenset(x for x in state if isinstance(x, str) or x[0] in names)


def brute_force(oracle, key):
    """The least cost of each multiset, and a cost below which that table is complete."""
    keys = {state: key(state) for state in oracle.arcs}
    costs, n_paths = {}, 0
    paths = [(oracle.cost, 0, oracle.base_cost, oracle.initial, (), {keys[oracle.initial]})]
    while paths:
        least, _, cost, state, steps, seen = heapq.heappop(paths)
        if n_paths > MOST_PATHS:
            return costs, least
        if state in oracle.goals:
            costs[tuple(sorted(steps))] = min(cost, costs.get(tuple(sorted(steps)), math.inf))
        for step, (price, after) in oracle.arcs[state].items():
            if keys[after] not in seen and oracle.distance[after] < math.inf:
                n_paths += 1
                least = cost + price + oracle.distance[after]
                path = cost + price, after, (*steps, step), seen | {keys[after]}
                heapq.heappush(paths, (least, n_paths, *path))
    return costs, math.inf


def cheapest(task, count, **options):
    plans = []
    options = SearchOptions(optimal=True, top=count, **options)
    return top.cheapest_plans(task, options, Budget(), Counts(), plans.append), plans


def check(problem, count, **options):
    try:
        oracle = Oracle(problem, 500)
    except TooManyStates:
        assume(False)
    task = grounded(problem)
    assume(not obstacle_to_proof(task, Budget()))
    key = state_key(task)
    table, complete_below = brute_force(oracle, key)
    if (max_cost := options.get("max_cost")) is not None:
        table = {steps: cost for steps, cost in table.items() if cost <= max_cost}
        complete_below = math.inf if max_cost < complete_below else complete_below
    if complete_below < math.inf:  # ask for no more than can be checked, and one tie
        count = min(count, 1 + sum(cost < complete_below for cost in table.values()))
    outcome, plans = cheapest(task, count, **options)

    known = sorted(cost for cost in table.values() if cost < complete_below)[:count]
    assert [plan.cost for plan in plans if plan.cost < complete_below] == known
    assert len({tuple(sorted(plan.lines)) for plan in plans}) == len(plans)
    for plan in plans:
        assert oracle.replay(plan.lines) == plan.cost
        states = [oracle.initial]
        for step in plan.lines:
            states.append(oracle.arcs[states[-1]][step][1])
        assert len(set(map(key, states))) == len(states)
    assert outcome.unsolvable == (not plans)
    if plans:
        assert outcome.plan == plans[0]
        assert plans[0].optimal
        assert (outcome.remark or "").startswith(f"only {len(plans)} plan") == (len(plans) < count)


@given(seeds)
def test_classical_tasks_agree_with_brute_force(seed):
    check(any_problem(seed), [3, 30, 300][seed % 3])


@given(seeds)
def test_numeric_tasks_agree_with_brute_force(seed):
    check(numeric_problem(seed % N_NUMERIC), [3, 30, 300][seed % 3])


@given(seeds)
def test_the_later_searches_agree_too_when_the_graph_grows_a_state_at_a_time(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(top, "FIRST_TURN", 50)
        patch.setattr(top, "LEAST_GROWTH", 1)
        without = frozenset([["patterns"], ["lmcut"], []][seed // 7 % 3])
        problem = any_problem(seed) if seed % 3 else numeric_problem(seed % N_NUMERIC)
        check(problem, 40, without=without)


@given(seeds)
def test_a_named_heuristic_and_a_bound_on_the_cost(seed):
    heuristic = ["hmax", "lmcut", "hplus", "scp"][seed // 5 % 4]
    check(any_problem(seed), 40, heuristic=heuristic, max_cost=Fraction(seed // 20 % 12, 2))


SWITCH = """(define (domain d) (:predicates (on) (done))
  (:action up :precondition (not (on)) :effect (on))
  (:action down :precondition (on) :effect (not (on)))
  (:action work :effect (done)))"""


def test_a_detour_counts_if_some_order_of_it_has_no_loop():
    problem = parse(SWITCH, "(define (problem p) (:domain d) (:init) (:goal (done)))")
    outcome, plans = cheapest(grounded(problem), 10)
    assert [sorted(plan.lines) for plan in plans[:2]] == [["(work)"], ["(up)", "(work)"]]
    assert [plan.lines for plan in plans[2:]] == [["(up)", "(work)", "(down)"]]
    assert outcome.remark.startswith("only 3 plans exist")


def test_the_work_does_not_grow_with_the_number_of_orders():
    names = " ".join(f"o{n}" for n in range(12))
    domain = """(define (domain d) (:predicates (done ?x))
      (:action work :parameters (?x) :effect (done ?x)))"""
    problem = (
        f"(define (problem p) (:domain d) (:objects {names}) (:init)"
        "(:goal (forall (?x) (done ?x))))"
    )
    options, budget = SearchOptions(optimal=True, top=2), Budget().branch(50_000_000)
    outcome = top.cheapest_plans(grounded(parse(domain, problem)), options, budget, Counts(), id)
    assert outcome.remark.startswith("only 1 plan exists")  # in 479,001,600 orders


def test_the_copies_of_an_action_with_a_disjunction_are_one_step():
    task = grounded(goalward.load(DOMAINS / "river" / "food-chain.pddl")._problem)
    assert len(set(task.action_label)) < task.n_actions
    options, plans = SearchOptions(optimal=True, top=100), []
    top.cheapest_plans(task, options, Budget().branch(10_000_000), Counts(), plans.append)
    assert [plan.cost for plan in plans] == [21] * 32 + [23] * 68
