"""The relaxed plans that heuristics give as advice, and the relaxed tasks behind them."""

import pytest
from hypothesis import given
from random_tasks import any_problem, seeds, strips_problem
from solving import grounded

from goalward.explain.audit.initial_estimate import initial_estimate
from goalward.heuristics.landmarks.hplus import OptimalRelaxation
from goalward.heuristics.landmarks.landmark_count import LandmarkCount
from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.hadd_batched import BatchedAdditive
from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.heuristics.relaxation.operator_merging import merged_task
from goalward.heuristics.relaxation.relaxed_task import unmerged_task
from goalward.states.successors import Transitions
from goalward.support.budget import Budget


def fact_costs(relaxed, start, combine):
    cost = dict.fromkeys([*start, relaxed.true_fact], 0)
    while True:
        before = dict(cost)
        for operator in range(relaxed.n_operators):
            own = relaxed.operator_cost[operator]
            if all(fact in cost for fact in relaxed.pre[operator]):
                offer = own + combine(cost[fact] for fact in set(relaxed.pre[operator]))
                for fact in relaxed.add[operator]:
                    cost[fact] = min(cost.get(fact, offer), offer)
        if cost == before:
            return cost


@pytest.mark.parametrize("kind", [FFHeuristic, AdditiveFF, BatchedAdditive, OptimalRelaxation])
@given(seeds)
def test_the_advice_is_a_relaxed_plan_in_the_order_of_execution(kind, seed):
    task = grounded(strips_problem(seed))
    made = kind(Transitions(task, Budget()))
    value, plan = initial_estimate(made)
    if made.of_facts(list(task.init)) is None:
        assert plan == []
        return
    held = set(task.init)
    for action in plan:
        assert held.issuperset(task.pre[action])
        held.update(task.add[action])
    assert held.issuperset(task.goal)
    assert len(set(plan)) == len(plan)
    if kind is not BatchedAdditive:
        assert sum(task.cost[action] for action in plan) == value


@given(seeds)
def test_merging_operators_changes_the_cost_of_no_fact(seed):
    task = grounded(any_problem(seed))
    transitions = Transitions(task, Budget())
    for pricing in Pricing:
        merged, unmerged = merged_task(transitions, pricing), unmerged_task(transitions, pricing)
        assert merged.n_operators <= unmerged.n_operators
        for combine in (max, sum):
            expected = fact_costs(unmerged, task.init, combine)
            assert fact_costs(merged, task.init, combine) == expected


def test_forks_share_relaxed_tasks_and_landmarks():
    first = Transitions(grounded(strips_problem(1)), Budget())
    LandmarkCount(first, Pricing.STEPS)
    second = first.fork(Budget())
    LandmarkCount(second, Pricing.STEPS)
    for build in (merged_task, unmerged_task):
        assert build(second, Pricing.STEPS) is build(first, Pricing.STEPS)
        assert build(second, Pricing.STEPS) is not build(first.fork(Budget()), Pricing.COSTS)
    assert first.budget.work > second.budget.work == 0
