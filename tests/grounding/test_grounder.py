import random
from fractions import Fraction

import pytest
from hypothesis import given
from oracle import Oracle
from random_tasks import adl_text, any_text, assemble, parse, seeds
from solving import grounded, search

from goalward.frontend.diagnostics import UnsupportedError
from goalward.grounding import conditions, facts, normal_form
from goalward.grounding.grounder import ground
from goalward.support.budget import Budget


def locking_text(seed):
    """Jobs that may start only while a lock is not held. Some rules are careless with it."""
    rng = random.Random(seed)

    def mostly(text, chance=0.85):
        return text if rng.random() < chance else ""

    rules = []
    for _ in range(rng.randint(1, 2)):
        start = f"(doing ?j) {mostly('(busy)')}"
        stop = f"{mostly('(not (doing ?j))')} (not (busy)) (done ?j) {mostly('(busy)', 0.1)}"
        rules.append(("?j", f"(and {mostly('(not (busy))')})", start))
        rules.append(("?j", f"(and {mostly('(doing ?j)')})", stop))
    init = [mostly("(doing a)", 0.2), mostly("(busy)", 0.2)]
    declarations = "(:predicates (busy) (doing ?j) (done ?j))"
    return assemble(rng, declarations, rules, "a b c", init, "(and (done a) (done b))")


def test_a_negative_condition_can_prove_a_group():
    tasks = [grounded(parse(*locking_text(seed))) for seed in range(40)]
    assert {any(len(group) == 3 for group in task.groups) for task in tasks} == {False, True}


@pytest.mark.parametrize("text", [any_text, locking_text])
@given(seed=seeds)
def test_no_reachable_state_holds_two_facts_of_a_group(text, seed):
    problem = parse(*text(seed))
    oracle, task = Oracle(problem), grounded(problem)
    for state in oracle.arcs:
        true = set(oracle.facts_in(task, state))
        assert all(len(true.intersection(group)) <= 1 for group in task.groups)


@given(seeds)
def test_the_routes_meant_for_large_conditions_agree_with_the_oracle(seed):
    problem = parse(*adl_text(seed))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conditions, "MOST_SPLITS", 1)
        patch.setattr(facts, "DEEPEST_DEFINITION", seed % 3)
        patch.setattr(normal_form, "CHEAP_TO_ENUMERATE", 0)
        task = grounded(problem)
    Oracle(problem).check(search(task, search="astar", heuristic="hmax")[0])


def test_a_conjunction_of_disjunctions_stays_linear():
    pairs = range(60)
    problem = parse(
        f"""(define (domain d) (:predicates (done) {" ".join(f"(a{n}) (b{n})" for n in pairs)})
        {" ".join(f"(:action set-{c}{n} :effect ({c}{n}))" for n in pairs for c in "ab")}
        (:action finish :effect (done)
          :precondition (and {" ".join(f"(or (a{n}) (b{n}))" for n in pairs)})))""",
        "(define (problem p) (:domain d) (:init) (:goal (done)))",
    )
    task = grounded(problem)
    assert (task.n_actions, len(task.axiom_head)) == (121, 120)
    assert len(search(task)[0].plan.lines) == 61


def test_static_facts_and_unreachable_actions_are_compiled_away():
    task = grounded(
        parse(
            """(define (domain d) (:predicates (at ?x) (road ?x ?y))
            (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
              :effect (and (not (at ?x)) (at ?y))))""",
            """(define (problem p) (:domain d) (:objects a b c d)
            (:init (at a) (road a b) (road c d)) (:goal (at b)))""",
        )
    )
    assert [task.fact_name(fact) for fact in range(task.n_facts)] == ["(at a)", "(at b)"]
    assert [task.action_name(action) for action in range(task.n_actions)] == ["(go a b)"]


def test_the_action_that_explodes_is_named():
    problem = parse(
        """(define (domain d) (:predicates (p ?x))
        (:action tame :parameters (?x) :effect (p ?x))
        (:action wild :parameters (?a ?b ?c ?d ?e ?f) :effect (p ?a)))""",
        "(define (problem p) (:domain d) (:objects a b c d e) (:init) (:goal (p a)))",
    )
    with pytest.raises(UnsupportedError, match=r"domain:3:\d+: action wild"):
        ground(problem, Budget(), 1000)


@pytest.mark.parametrize(
    ("costs", "seen"),
    [
        ([1, 2, 10**15], [1, 2, 10**15]),  # one dear action does not blur the usual ones
        ([1, 2, 2**63 - 1], [1, 2, 2**61 // 3]),
        (["1.4142135623730951", "200.0"], [Fraction("1.414213562"), 200]),
    ],
)
def test_the_heuristics_see_wide_costs_rounded_down(costs, seen):
    actions = (
        f"(:action a{n} :effect (and (p) (increase (total-cost) {c})))" for n, c in enumerate(costs)
    )
    task = grounded(
        parse(
            f"(define (domain d) (:predicates (p)) (:functions (total-cost)) {' '.join(actions)})",
            "(define (problem p) (:domain d) (:init) (:goal (p)) (:metric minimize (total-cost)))",
        )
    )
    assert [cost * task.cost_unit for cost in task.cost] == seen
    assert [task.cost_of([action]) for action in range(len(costs))] == list(map(Fraction, costs))
