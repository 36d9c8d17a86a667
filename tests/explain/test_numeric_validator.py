import math
import random
from fractions import Fraction

import pytest
from hypothesis import settings
from oracle import Oracle
from random_tasks import numeric_problem, numeric_text, parse
from val_support import ask_val

from goalward.frontend.diagnostics import UnsupportedError
from goalward.frontend.source import Source
from goalward.validation.replay import MAX_READINGS
from goalward.validation.validator import validate_plan, validate_steps

SEEDS = range(max(60, settings().max_examples))


def task(pre="()", effect="()", goal="()", metric="", more=""):
    """(u) and (v b) have no value."""
    return parse(
        f"""(define (domain d) (:constants a b) (:predicates (p) (q) (big))
        (:functions (x) (y) (zero) (u) (v ?o)) {more}
        (:action go :precondition {pre} :effect {effect}))""",
        f"""(define (problem p) (:domain d) (:init (= (x) 1) (= (y) 2) (= (zero) 0) (= (v a) 3))
        (:goal {goal}) {metric and f"(:metric {metric})"})""",
    )


def judge(steps=1, **parts):
    return validate_plan(task(**parts), Source("plan", "(go)" * steps))


def as_steps(lines):
    return [(name, tuple(args)) for name, *args in (line[1:-1].split() for line in lines)]


@pytest.mark.parametrize(
    ("pre", "says"),
    [
        ("(= (+ 0.1 0.2) 0.3)", None),
        ("(= (* 3 (/ (x) 3)) x)", None),
        ("(or (> (u) 0) (> (x) 0))", None),
        ("(not (and (> (u) 0) (q)))", None),
        ("(exists (?o) (> (v ?o) 0))", None),
        ("(not (forall (?o) (< (v ?o) 0)))", None),
        ("(>= (x) (y))", "(>= (x) (y)) is false, as (x) = 1 and (y) = 2"),
        ("(not (> (u) 0))", "(not (> (u) 0)) is not true, as (u) has no value"),
        ("(> (* 0 (u)) -1)", "(u) has no value"),
        ("(not (< (/ 1 (zero)) 0))", "the divisor (zero) is 0"),
        ("(forall (?o) (> (v ?o) 0))", "(> (v b) 0) is not true, as (v b) has no value"),
        ("(not (exists (?o) (< (v ?o) 0)))", "(v b) has no value"),
    ],
)
def test_conditions_have_three_values(pre, says):
    verdict = judge(pre=pre)
    assert verdict.valid == (says is None) == (Oracle(task(pre, "(p)", "(p)")).cost == 1)
    assert (says or "1 step") in verdict.message


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("(and (increase (x) (y)) (assign (y) (x)))", 31),
        ("(and (increase (x) 1) (increase (x) (x)) (decrease (x) 5))", -18),
        ("(and (scale-up (x) 4) (scale-down (y) 3))", Fraction(122, 3)),
        ("(forall (?o) (when (or (> x 0) (> y 0)) (increase (x) 1)))", 32),
        ("(forall (?o) (when (exists (?i) (= ?i ?i)) (increase (x) 1)))", 32),
        ("(and (assign (u) 1) (when (q) (increase (v b) (u))))", 12),
        ("(decrease (u) 1)", "its effect (decrease (u) 1) is undefined, as (u) has no value"),
        ("(assign (x) (v b))", "(v b) has no value"),
        ("(scale-down (x) (zero))", "the divisor (zero) is 0"),
        ("(forall (?o) (when (> (v ?o) 0) (p)))", "condition (> (v b) 0) of its effect"),
        ("(forall (?o) (assign (x) 1))", "the 'assign' of line 3 changes (x) more than once"),
        ("(and (increase x 1)\n(when (> y 0) (assign x 2)))", "line 3 and the 'assign' of line 4"),
    ],
)
def test_effects(effect, expected):
    verdict = judge(effect=effect, metric="minimize (+ (* 10 (x)) (y))")
    if isinstance(expected, str):
        assert (verdict.failed_step, verdict.metric) == (1, None)
        assert expected in verdict.message
    else:
        assert (verdict.metric, verdict.cost) == (expected, expected - 12)
        assert type(verdict.metric) is type(expected)


@pytest.mark.parametrize(
    ("metric", "cost", "value", "message"),
    [
        ("", 3, None, "3 steps, cost 3"),
        ("minimize (total-time)", 3, 3, "3 steps, cost 3"),
        ("minimize (x)", 6, 7, "3 steps, cost 6, metric 7"),
        ("maximize (- (x) total-time)", -3, 4, "3 steps, cost -3, metric 4"),
        ("minimize (u)", 5, 5, "3 steps, cost 5"),
        ("minimize (/ x 3)", 2, Fraction(7, 3), "3 steps, cost 2, metric 2.3333333333333333"),
    ],
)
def test_cost_and_metric(metric, cost, value, message):
    verdict = judge(3, effect="(and (increase (x) 2) (assign (u) (x)))", metric=metric)
    assert (verdict.cost, verdict.metric, verdict.message) == (cost, value, message)


def test_a_plan_must_leave_the_metric_defined():
    verdict = judge(metric="minimize (u)")
    assert not verdict.valid
    assert "the metric is undefined, as (u) has no value" in verdict.message


def test_derived_atoms_follow_the_values():
    parts = {"effect": "(increase (x) 1)", "pre": "(not (big))", "more": "(:derived (big) (> x 2))"}
    assert judge(2, goal="(big)", **parts).valid
    assert judge(3, **parts).failed_step == 3


def test_readings_may_differ_in_their_values():
    parts = {"effect": "(increase (x) 1)", "more": "(:action go :effect (scale-up (x) 3))"}
    assert [judge(2, goal=f"(= x {x})", **parts).valid for x in (3, 4, 5, 6, 9)] == [1, 1, 0, 1, 1]


def test_readings_that_differ_only_in_cost_are_one():
    parts = {"effect": "(increase (x) 2)", "more": "(:action go :effect (increase (x) 1))"}
    assert judge(MAX_READINGS + 1, metric="minimize (x)", **parts).cost == MAX_READINGS + 1


def test_a_value_cannot_fill_the_memory():
    with pytest.raises(UnsupportedError, match=r"\(y\) is longer than the limit"):
        judge(100, effect="(scale-up (y) (y))")


def test_a_long_validation_can_be_stopped():
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        validate_steps(task(), [("go", ())], stop)


def test_the_oracle_knows_negative_and_unbounded_costs():
    bounded = Oracle(task("(< x 3)", "(and (increase x 1) (increase y x))", metric="maximize y"))
    assert (bounded.cost, bounded.has_negative_costs, len(bounded.arcs)) == (-3, True, 3)
    assert Oracle(task(effect="(increase y 1)", metric="maximize y")).cost == -math.inf
    assert not Oracle(task(effect="(increase y 1)", metric="minimize y")).has_negative_costs


def test_many_random_tasks_need_several_steps():
    lengths = [Oracle(numeric_problem(seed)).length for seed in SEEDS]
    assert sum(3 <= length < math.inf for length in lengths) >= len(SEEDS) / 3
    assert math.inf in lengths


def walks(oracle, rng):
    """Plans, most of them valid up to their last step, each with the state that it ends in."""
    actions = oracle.problem.domain.actions
    every = [
        oracle.text(action.name, binding.values())
        for action in actions
        for binding in oracle.bindings(action.parameters, {})
    ]
    state, lines = oracle.initial, []
    for _ in range(8):
        yield lines, state
        arcs = oracle.arcs[state]
        yield from (([*lines, step], None) for step in every if step not in arcs)
        if not arcs:
            return
        nearest = min(arcs, key=lambda step: oracle.distance[arcs[step][1]])
        step = nearest if rng.random() < 0.6 else rng.choice(list(arcs))
        state, lines = arcs[step][1], [*lines, step]


def test_random_walks_agree_with_the_oracle():
    valid = 0
    for seed in SEEDS:
        oracle = Oracle(numeric_problem(seed))
        for lines, state in walks(oracle, random.Random(seed)):
            verdict = validate_steps(oracle.problem, as_steps(lines))
            assert verdict.failed_step == (len(lines) if state is None else None), seed
            assert verdict.valid == (state in oracle.goals), seed
            if verdict.valid:
                valid += 1
                assert verdict.cost == oracle.replay(lines) >= oracle.cost, seed
    assert valid > len(SEEDS) / 3


def test_val_accepts_the_same_plans_with_the_same_metric(tmp_path):
    compared = 0
    for seed in SEEDS:
        oracle = Oracle(numeric_problem(seed))
        plans = [lines for lines, state in walks(oracle, random.Random(seed)) if state is not None]
        for lines in plans[1:][-2:]:
            if (val := ask_val(tmp_path, *numeric_text(seed), lines)) is None:
                continue
            compared += 1
            verdict = validate_steps(oracle.problem, as_steps(lines))
            assert verdict.valid == val.valid, (seed, lines)
            if verdict.metric is not None:
                assert val.value == pytest.approx(float(verdict.metric), rel=1e-5), (seed, lines)
    assert compared > len(SEEDS) / 3
