"""The relaxed plans that heuristics give as advice, and the relaxed tasks behind them."""

import pytest
from hypothesis import given
from middling_tasks import middling
from random_tasks import any_problem, parse, seeds, strips_problem
from solving import grounded

from goalward.explain.audit.initial_estimate import initial_estimate
from goalward.heuristics.landmarks.hplus import OptimalRelaxation
from goalward.heuristics.landmarks.landmark_count import LandmarkCount
from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.hadd_batched import BatchedAdditive
from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.heuristics.relaxation.hff_choice import ChosenFF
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


def from_nothing(goal, *actions):
    """A task whose actions are (name, cost, preconditions, adds), with one letter for each fact."""

    def atoms(letters):
        return " ".join(f"({letter})" for letter in letters)

    schemas = [
        f"(:action {name} :precondition (and {atoms(pre)})"
        f" :effect (and {atoms(adds)} (increase (total-cost) {cost})))"
        for name, cost, pre, adds in actions
    ]
    facts = atoms(sorted({fact for *_, adds in actions for fact in adds}))
    domain = (
        f"(define (domain d) (:predicates {facts}) (:functions (total-cost)) {' '.join(schemas)})"
    )
    problem = f"""(define (problem p) (:domain d) (:init (= (total-cost) 0))
        (:goal (and {atoms(goal)})) (:metric minimize (total-cost)))"""
    return grounded(parse(domain, problem))


def relaxed_plan(kind, task):
    plan = initial_estimate(kind(Transitions(task, Budget())))[1]
    return {task.action_name(action).strip("()") for action in plan}


@pytest.mark.parametrize("scale", [1, 7, 10**9])
@pytest.mark.parametrize("order", [1, -1])
def test_of_the_first_operators_to_reach_a_fact_the_easiest_supports_it(order, scale):
    ways = [("hard", 1, "abc", "g"), ("easy", 1, "de", "g"), ("middling", 1, "ab", "g")]
    costs = {"a": 5, "b": 3, "c": 4, "d": 5, "e": 2}
    sources = [(f"get-{fact}", cost * scale, "", fact) for fact, cost in costs.items()][::order]
    task = from_nothing("g", *sources, *ways[::order])
    assert relaxed_plan(FFHeuristic, task) == {"get-d", "get-e", "easy"}


@pytest.mark.parametrize("order", [1, -1])
def test_of_actions_that_are_merged_one_is_taken_that_adds_another_needed_fact(order):
    varnishes = [("varnish-red", 2, "", "vr"), ("varnish-black", 2, "", "vb")][::order]
    task = from_nothing("vb", ("glaze-black", 1, "", "b"), *varnishes)
    assert relaxed_plan(FFHeuristic, task) == {"varnish-black"}


def test_h_adds_supporters_are_chosen_only_where_their_plan_is_cheaper():
    broad = [*((f"get-{fact}", 1, "", fact) for fact in "abcd"), ("broad", 1, "abcd", "g")]
    deep = [("first", 1, "", "x"), ("second", 1, "x", "y"), ("deep", 1, "y", "g")]
    assert relaxed_plan(ChosenFF, from_nothing("g", *broad, *deep)) == {"first", "second", "deep"}
    assert isinstance(ChosenFF(Transitions(from_nothing("g", *deep), Budget())), FFHeuristic)


@pytest.mark.parametrize("number", range(4))
def test_a_relaxed_plan_does_not_depend_on_the_other_states_of_its_batch(number):
    problem, oracle = middling(number)
    task = grounded(problem)
    states = [oracle.facts_in(task, state) for state in list(oracle.arcs)[::15][:64]]
    for pricing in Pricing:
        made = FFHeuristic(Transitions(task, Budget()), pricing)
        assert made.of_each(states) == [made.of_facts(facts) for facts in states]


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
