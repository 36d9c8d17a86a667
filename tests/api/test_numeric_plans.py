"""Plans of tasks with numbers: they are validated before anyone sees them, and have a metric."""

import math
from contextlib import suppress
from fractions import Fraction
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle
from random_tasks import numeric_problem

import goalward
from goalward.api.runs import ground_search, run
from goalward.plans.plan import Outcome
from goalward.search.options import SearchOptions
from goalward.support.budget import TimeLimitError

SHOP = """
(define (domain shop) (:predicates (open))
  (:functions (stock) (cash) (total-cost))
  (:action unlock :effect (and (open) (increase (total-cost) 2)))
  (:action sell :precondition (and (open) (>= (stock) 1))
    :effect (and (decrease (stock) 1) (increase (cash) 2.5))))
"""
DOOR = """
(define (domain shop) (:predicates (open)) (:functions (stock) (cash) (total-cost))
  (:action unlock :effect (and (open) (increase (total-cost) 2))))
"""


def shop(goal="(<= (stock) 1)", metric=""):
    init = "(= (stock) 3) (= (cash) 10) (= (total-cost) 7)"
    metric = metric and f"(:metric {metric})"
    return f"(define (problem p) (:domain shop) (:init {init}) (:goal {goal}) {metric})"


@pytest.mark.parametrize(
    ("domain", "goal", "metric", "cost", "value"),
    [
        (SHOP, "(= (stock) 1)", "", 3, None),
        (SHOP, "(= (stock) 1)", "maximize (cash)", -5, 15),
        (SHOP, "(= (stock) 0)", "minimize (cash)", Fraction(15, 2), Fraction(35, 2)),
        (SHOP, "(= (stock) 1)", "minimize (+ (total-time) (total-cost))", 5, 12),
        (DOOR, "(open)", "", 1, None),
        (DOOR, "(open)", "minimize (total-cost)", 2, 9),
        (DOOR, "(open)", "minimize (total-time)", 1, 1),
    ],
)
def test_cost_and_metric(domain, goal, metric, cost, value):
    result = goalward.solve(domain, shop(goal, metric))
    assert (result.cost, result.metric) == (cost, value)
    verdict = goalward.validate(domain, shop(goal, metric), result.plan)
    assert (verdict.cost, verdict.metric) == (cost, value)


@pytest.mark.parametrize("goal", ["(<= (stock) 1)", "(open)"])  # the second grounds to no numbers
@pytest.mark.parametrize("anytime", [False, True])
def test_a_plan_that_the_validator_rejects_is_never_shown(monkeypatch, goal, anytime):
    find_plan = ground_search.find_plan

    def faulty(task, options, budget, counts, on_plan):
        plan = find_plan(task, options._replace(anytime=False), budget, counts).plan
        plan = plan._replace(steps=plan.steps[1:])
        if anytime:
            on_plan(plan)
        return Outcome(plan)

    monkeypatch.setattr(ground_search, "find_plan", faulty)
    heard = []
    result = goalward.solve(SHOP, shop(goal), anytime=anytime, on_plan=heard.append)
    assert (result.status, result.plan, result.cost, heard) == ("incomplete", None, None, [])
    assert result.diagnostics[-1].message.startswith("internal error")


def test_anytime_maximises_and_proves():
    heard = []
    problem = shop("(open)", "maximize (- (cash) (total-time))")
    domain = SHOP.replace("unlock", "unlock :precondition (not (open))")
    result = goalward.solve(domain, problem, anytime=True, on_plan=heard.append)
    assert (result.metric, result.optimal, result.lower_bound) == (13.5, True, -3.5)
    metrics = [each.metric for each in heard]
    assert metrics == sorted(set(metrics))
    assert (metrics[0], metrics[-1]) == (9, 13.5)
    assert heard[0].generated < heard[-1].generated <= result.generated


def test_anytime_on_an_unbounded_metric_keeps_the_best_plan():
    stop, heard = Event(), []

    def hear(result):
        heard.append(result)
        if result.metric > 1000:
            stop.set()

    domain = SHOP.replace("(decrease (stock) 1)", "")
    problem = shop("(open)", "maximize (cash)")
    result = goalward.solve(domain, problem, anytime=True, on_plan=hear, stop=stop)
    assert (result.status, result.optimal, result.plan) == ("solved", False, heard[-1].plan)
    assert len(heard) < 40  # one step at a time, it would take 400


@given(st.integers(0, 10**6))
def test_anytime_agrees_with_the_oracle(seed):
    problem = numeric_problem(seed)
    oracle = Oracle(problem)
    costs = []
    attempt = run.Run()

    def cut_short():
        if attempt.budget.work > 20_000_000 or len(costs) > 8:
            raise TimeLimitError

    attempt.listeners.append(cut_short)
    with suppress(TimeLimitError):
        task = attempt.ground(problem)
        ground_search.search(
            attempt,
            problem,
            task,
            SearchOptions(anytime=True),
            lambda: costs.append(attempt.best.cost),
        )
    result = attempt.result()
    assert result.solved == (oracle.length < math.inf)
    assert costs == sorted(costs, reverse=True)
    if result.solved:
        assert oracle.replay(result.plan) == result.cost
        assert not result.optimal or result.cost == oracle.cost
        assert result.lower_bound is None or result.lower_bound <= oracle.cost
        assert not result.diagnostics
