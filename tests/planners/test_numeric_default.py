"""The default for numeric tasks, each of its members, and the heuristics that they use."""

import math
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis.strategies import sampled_from
from oracle import Oracle
from random_tasks import numeric_problem, parse, seeds
from solving import grounded, heuristic, search

from goalward.planners.numeric import NUMERIC
from goalward.planners.portfolio import Setting
from goalward.planners.race import Race
from goalward.planners.solver import find_plan
from goalward.plans.plan import outcome_of
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.simplify.relevance import without_irrelevant
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, WorkLimitError
from goalward.task.resources import goal_resources, resources

# A metric that is read off the final state can make the states infinite.
WORK = 30_000_000
MEMBERS = {member.name: member for member in NUMERIC.members}


def problem_with(actions, init, goal):
    return parse(
        f"(define (domain d) (:predicates (p) (q)) (:functions (x) (y) (z)) {actions})",
        f"(define (problem p) (:domain d) (:init {init}) (:goal {goal}))",
    )


def run_alone(name, task, work=WORK):
    """Its outcome, or None if the work ran out."""
    portfolio = NUMERIC._replace(members=(MEMBERS[name]._replace(start=0),))
    setting = Setting(Transitions(task, Budget().branch(work)), Counts(), SearchOptions())
    with suppress(WorkLimitError):
        return outcome_of(Race(portfolio, setting).finish())


def numeric_case(seed):
    problem = numeric_problem(seed)
    task = without_irrelevant(grounded(problem), Budget())
    assume(task.numbers is not None)
    return task, Oracle(problem)


@given(seeds)
def test_the_default_agrees_with_the_oracle(seed):
    task, oracle = numeric_case(seed)
    assume(oracle.cost < math.inf or not task.numbers.objective)
    outcome, _ = search(task)
    if oracle.cost < math.inf or outcome.plan or outcome.unsolvable:
        oracle.check(outcome)


@given(seeds)
def test_each_member_claims_only_what_is_true(seed):
    task, oracle = numeric_case(seed)
    for name in MEMBERS:
        outcome = run_alone(name, task, work=3_000_000)
        if outcome and (outcome.plan or outcome.unsolvable):
            oracle.check(outcome)
        elif (
            name not in ("probes", "serial") and not task.numbers.objective
        ):  # it has searched to the end
            assert outcome
            assert not Transitions(task, Budget()).is_exact


@given(seeds, sampled_from(["greedy", "lazy", "width"]), sampled_from(["hadd", "hff"]))
def test_no_plan_is_lost_to_a_dead_end_of_a_numeric_heuristic(seed, engine, name):
    task, oracle = numeric_case(seed)
    assume(oracle.cost < math.inf and not task.numbers.objective)
    oracle.check(search(task, search=engine, heuristic=name)[0])


COUNT_UP = "(:action up :effect (increase (x) 3))"


@pytest.mark.parametrize(
    ("name", "actions", "goal", "expected"),
    [
        ("hadd", COUNT_UP, "(>= (x) 10)", 4),
        ("hadd", COUNT_UP, "(> (x) 9)", 4),
        ("hadd", COUNT_UP, "(and (>= (x) 9) (>= (+ (x) (x)) 7))", 5),
        ("hff", COUNT_UP, "(and (>= (x) 9) (>= (+ (x) (x)) 7))", 3),
        ("hadd", "(:action set :effect (assign (x) 50))", "(>= (x) 10)", 1),
        (
            "hadd",
            f"{COUNT_UP} (:action buy :precondition (>= (x) 7) :effect (p))",
            "(p)",
            4,
        ),
    ],
)
def test_numeric_heuristics_count_repetitions(name, actions, goal, expected):
    task = grounded(problem_with(actions, "(= (x) 0)", goal))
    assert heuristic(task, name).of_facts(list(task.init)) == expected


def test_probes_gather_what_a_long_run_will_use_up():
    actions = """
        (:action go :precondition (not (p)) :effect (p))
        (:action back :precondition (p) :effect (not (p)))
        (:action chop :precondition (p) :effect (increase (x) 1))
        (:action build :precondition (and (not (p)) (>= (x) 3))
          :effect (and (decrease (x) 3) (increase (y) 1)))"""
    task = grounded(problem_with(actions, "(= (x) 0) (= (y) 0)", "(>= (y) 500)"))
    assert len(run_alone("probes", task).plan.lines) == 2002


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ("(:action a :precondition (>= (x) 1) :effect (and (p) (decrease (x) 1)))", {"x": 1}),
        ("(:action a :precondition (< (x) 9) :effect (and (p) (increase (x) 1)))", {"x": -1}),
        ("(:action a :precondition (= (x) 5) :effect (and (p) (increase (x) 1)))", {}),
        ("(:action a :precondition (>= (x) 1) :effect (and (p) (scale-up (x) -1)))", {}),
        ("(:action a :precondition (> (* (x) (x)) 1) :effect (and (p) (increase (x) 1)))", {}),
        ("(:action a :effect (and (increase (x) 1) (when (>= (x) 7) (p))))", {}),
    ],
)
def test_a_resource_is_a_variable_of_which_more_or_less_never_hurts(actions, expected):
    task = grounded(problem_with(actions, "(= (x) 5)", "(p)"))
    assert {task.numbers.names[v].name: sign for v, sign in resources(task).items()} == expected


def test_richest_first_proves_that_no_trading_reaches_the_sum():
    actions = """
        (:action buy :precondition (not (p)) :effect (and (p) (decrease (x) 5)))
        (:action sell :precondition (p) :effect (and (not (p)) (increase (x) 4)))"""
    task = grounded(problem_with(actions, "(= (x) 10)", "(>= (x) 11)"))
    assert goal_resources(task) == {0: 1}
    assert run_alone("richest", task).unsolvable  # though the states are infinite


def test_decimals_add_exactly():
    actions = "(:action add :precondition (< (x) 2) :effect (increase (x) 0.1))"
    outcome, _ = search(grounded(problem_with(actions, "(= (x) 0)", "(= (x) 0.3)")))
    assert len(outcome.plan.lines) == 3
    outcome, _ = search(grounded(problem_with(actions, "(= (x) 0)", "(= (x) 0.35)")))
    assert outcome.unsolvable


THIRDS = "(:action third :precondition (> (x) 0.001) :effect (scale-down (x) 3))"


def test_rounded_values_find_a_true_plan():
    outcome, _ = search(grounded(problem_with(THIRDS, "(= (x) 1)", "(= (* 81 (x)) 1)")))
    assert len(outcome.plan.lines) == 4


def test_anytime_on_rounded_values_ends_without_a_proof():
    task = grounded(problem_with(THIRDS, "(= (x) 1)", "(= (* 81 (x)) 1)"))
    plan = search(task, anytime=True)[0].plan
    assert (plan.cost, plan.optimal) == (4, False)


@pytest.mark.parametrize("options", [{}, {"search": "bfs"}])
def test_a_goal_that_holds_only_by_rounding_gives_neither_plan_nor_verdict(options):
    almost = f"{float(Fraction(1, 81)):.14f}"
    task = grounded(problem_with(THIRDS, "(= (x) 1)", f"(= (x) {almost})"))
    outcome, _ = search(task, **options)
    assert outcome.plan is None
    assert not outcome.unsolvable


def test_values_too_large_for_a_double_give_no_false_verdict():
    actions = f"(:action add :precondition (< (x) {2**60 + 5}) :effect (increase (x) 1))"
    task = grounded(problem_with(actions, f"(= (x) {2**60})", f"(= (x) {2**60 + 3})"))
    outcome, _ = search(task)
    assert not outcome.unsolvable
    assert outcome.plan is None or len(outcome.plan.lines) == 3


def test_infinite_states_obey_the_limits():
    actions = "(:action up :effect (increase (x) 2)) (:action down :effect (decrease (x) 2))"
    actions += "(:action both :effect (and (increase (y) (x)) (decrease (x) 4)))"
    task = grounded(problem_with(actions, "(= (x) 0) (= (y) 0)", "(= (+ (x) (y)) 1)"))
    with pytest.raises(WorkLimitError):
        find_plan(task, SearchOptions(), Budget().branch(10 * WORK), Counts())
