import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
from command_support import SUSSMAN
from hypothesis import given
from oracle import Oracle
from random_tasks import numeric_problem, parse, seeds
from solving import grounded
from task_interpreter import Interpreter, walk

from goalward.frontend.diagnostics import UnsupportedError
from goalward.grounding import conditions, facts, normal_form
from goalward.grounding.grounder import ground
from goalward.simplify.reachability import unreachable_goals
from goalward.support.budget import Budget
from goalward.task.features import Features
from goalward.task.numbers import COST

START = "(= (x) 0) (= (y) 1) (= (k) 2) (= (w a) 1) (= (w b) 3) (= (v a) 0) (= (v b) 0)"
STEP = "(:action step :precondition (< (x) 2) :effect (increase (x) 1))"


def problem_with(actions, goal="(p)", metric="", init=START):
    """(u) has no value at first."""
    return parse(
        f"""(define (domain d) (:constants a b) (:predicates (p) (q) (r ?o) (d))
        (:functions (x) (y) (u) (k) (v ?o) (w ?o) (total-cost))
        {actions})""",
        f"""(define (problem p) (:domain d) (:init {init}) (:goal {goal})
        {metric and f"(:metric {metric})"})""",
    )


def agrees_with_the_oracle(problem):
    oracle, task = Oracle(problem), grounded(problem)
    for state, true, actions in walk(oracle, task):
        assert actions == oracle.arcs[state].keys()
        assert all(len(true.intersection(group)) <= 1 for group in task.groups)
    assert not (oracle.goals and unreachable_goals(task))
    return task


def action_names(task):
    return sorted(map(task.action_name, range(task.n_actions)))


def constraint_names(task):
    return sorted(task.fact_name(f) for f, number in enumerate(task.constraint) if number >= 0)


@given(seeds)
def test_a_ground_task_has_the_arcs_and_costs_of_the_oracle(seed):
    agrees_with_the_oracle(numeric_problem(seed))


@given(seeds)
def test_the_routes_meant_for_large_conditions_agree_with_the_oracle(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conditions, "MOST_SPLITS", 1)
        patch.setattr(facts, "DEEPEST_DEFINITION", seed % 3)
        patch.setattr(normal_form, "CHEAP_TO_ENUMERATE", 0)
        agrees_with_the_oracle(numeric_problem(seed))


@pytest.mark.parametrize(
    ("precondition", "effect"),
    [
        ("(= (- (u) (u)) 0)", "(p)"),
        ("(not (> (* 0 (u)) 0))", "(p)"),
        ("(not (d))", "(p)"),
        ("(> (/ 1 (/ 1 (x))) -1)", "(p)"),
        ("(< (/ 1 (- (x) 1)) 0)", "(p)"),
        ("(and)", "(when (> (u) 0) (p))"),
        ("(and)", "(when (and (q) (> (u) 0)) (p))"),
        ("(and)", "(when (exists (?o) (or (r ?o) (> (u) (w ?o)))) (p))"),
        ("(and)", "(when (q) (increase (total-cost) (/ 1 (x))))"),
        ("(and)", "(when (or (q) (r a)) (increase (total-cost) 1))"),
        ("(and)", "(when (exists (?o) (r ?o)) (increase (total-cost) 1))"),
        ("(and)", "(forall (?o) (increase (total-cost) 1))"),
        ("(and)", "(forall (?o) (when (r ?o) (assign (y) (w ?o))))"),
        ("(and)", "(and (when (q) (assign (x) 0)) (when (< (x) 1) (increase (x) 1)))"),
        ("(and)", "(and (assign (v ?m) 1) (assign (v a) 1))"),
        ("(= (y) 1)", "(scale-down (y) (x))"),
    ],
)
def test_what_is_undefined_or_conflicts_makes_an_action_inapplicable(precondition, effect):
    actions = f"""(:derived (d) (> (u) 0)) {STEP}
    (:action define :effect (assign (u) (x))) (:action mark :effect (q))
    (:action pick :parameters (?o) :effect (r ?o))
    (:action try :parameters (?m) :precondition {precondition} :effect {effect})"""
    goal = "(and (> (y) 0) (< (v a) 5))"
    task = agrees_with_the_oracle(problem_with(actions, goal, "minimize (total-cost)"))
    assert "(try b)" in action_names(task)


def test_guards_that_must_hold_leave_no_trace():
    actions = """(:action a :parameters (?o) :precondition (< (x) 5)
      :effect (and (increase (x) (/ (w ?o) (k))) (when (> (x) 2) (assign (v ?o) (x)))))"""
    task = grounded(problem_with(actions, "(> (v a) 3)"))
    assert constraint_names(task) == ["(< (x) 5)", "(> (v a) 3)", "(> (x) 2)"]
    assert task.features == Features.NUMBERS | Features.CONDITIONAL_EFFECTS
    assert list(map(str, task.numbers.names)) == ["(v a)", "(x)"]


def test_constraints_are_named_as_written_and_stored_once():
    actions = f"""{STEP} (:action b :precondition (> (* 2 (k)) (+ (x) (x))) :effect (q))
    (:action a :parameters (?o) :precondition (not (< (x) (w ?o))) :effect (p))"""
    task = grounded(problem_with(actions, "(= (x) (k))"))
    assert constraint_names(task) == [
        "(< (x) 2)",
        "(<= (x) (k))",
        "(>= (x) (k))",
        "(>= (x) (w a))",
        "(>= (x) (w b))",
    ]
    assert all(task.literal(fact) is None for fact in range(task.n_basic, task.n_facts))
    assert constraint_names(pickle.loads(pickle.dumps(task))) == constraint_names(task)


def test_a_constraint_that_several_objects_share_is_named_by_its_value():
    actions = f"{STEP} (:action a :parameters (?o) :precondition (>= (x) (w ?o)) :effect (p))"
    task = grounded(problem_with(actions, init="(= (x) 0) (= (w a) 1) (= (w b) 1)"))
    assert constraint_names(task) == ["(< (x) 2)", "(>= (x) 1)"]


def test_static_numbers_and_unread_ones_leave_a_classical_task():
    actions = """(:action a :parameters (?o) :precondition (> (w ?o) (k))
      :effect (and (p) (increase (x) (* (w ?o) 0.5)) (when (> (y) 0) (scale-up (v a) 2))))"""
    task = grounded(problem_with(actions, metric="maximize (- 7 (+ (* 3 (x)) (total-time)))"))
    assert (task.features, task.numbers) == (Features.STRIPS, None)
    assert (action_names(task), task.cost_of([0])) == (["(a b)"], Fraction(11, 2))


def test_a_value_that_only_an_unreachable_action_changes_is_a_constant():
    actions = """(:action never :precondition (> (y) 5) :effect (increase (y) 1))
    (:action a :precondition (> (y) 0) :effect (and (p) (increase (total-cost) (* 4 (y)))))"""
    task = grounded(problem_with(actions, metric="minimize (total-cost)"))
    assert (task.numbers, action_names(task), task.cost_of([0])) == (None, ["(a)"], 4)


@pytest.mark.parametrize(
    ("amount", "fixed"), [("(+ (x) 3)", 3), ("(- 3 (x))", 0), ("(- 0 (k))", 0), ("(* (x) (x))", 0)]
)
def test_a_cost_has_a_fixed_part_only_if_the_rest_is_never_negative(amount, fixed):
    actions = f"{STEP} (:action a :effect (and (p) (increase (total-cost) {amount})))"
    task = agrees_with_the_oracle(problem_with(actions, metric="minimize (total-cost)"))
    assert task.cost_of([0, 1]) == fixed
    assert [task.numbers.updates[update].variable for update in task.updates[1]] == [COST]


def test_wide_costs_stay_exact_where_the_parts_of_an_action_differ():
    actions = f"""(:action mark :effect (and (q) (r a) (increase (total-cost) 1)))
    (:action clear :effect (not (q)))
    (:action a :precondition (or (q) (and (not (q)) (r a)))
      :effect (and (p) (increase (total-cost) {2**62}) (when (q) (increase (total-cost) 1))))"""
    assert agrees_with_the_oracle(problem_with(actions, metric="minimize (total-cost)")).is_rounded


def test_only_the_part_of_a_metric_that_is_not_linear_is_read_off_the_states():
    task = grounded(problem_with(STEP, "(> (x) 1)", "minimize (+ (total-time) (* (x) (x)))"))
    assert (list(map(str, task.numbers.names)), task.numbers.objective.variables) == (["(x)"], {0})


def test_steps_are_counted_in_the_state_if_the_metric_multiplies_them():
    task = grounded(problem_with(STEP, "(> (x) 1)", "minimize (* (total-time) (x))"))
    interpreter = Interpreter(task)
    state = interpreter.initial
    for _ in range(2):
        _, state = interpreter.arcs(state)["(step)"]
    assert interpreter.objective(state) == 4


@pytest.mark.parametrize("metric", ["(+ (u) (y) 3)", "(/ (y) (x))"])
def test_a_metric_without_a_value_at_first_must_get_one(metric):
    actions = f"""{STEP} (:action define :effect (assign (u) (x)))
    (:action a :precondition (< (y) 3) :effect (increase (y) 1))"""
    task = agrees_with_the_oracle(problem_with(actions, "(and)", f"minimize {metric}"))
    assert not Interpreter(task).is_goal(Interpreter(task).initial)


def test_a_goal_that_can_never_hold_keeps_its_wording():
    task = grounded(problem_with(STEP, "(and (> (x) 1) (> (w a) (k)))"))
    assert list(map(task.fact_name, unreachable_goals(task))) == ["(> (w a) (k))"]


def test_static_comparisons_prune_the_join():
    numbers = range(40)
    problem = parse(
        """(define (domain d) (:predicates (p ?a)) (:functions (at ?a))
        (:action hop :parameters (?a ?b ?c ?d ?e) :effect (p ?e) :precondition (and
          (= (+ (at ?a) 1) (at ?b)) (= (+ (at ?b) 1) (at ?c))
          (= (+ (at ?c) 1) (at ?d)) (= (+ (at ?d) 1) (at ?e)))))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(f"o{n}" for n in numbers)})
        (:init {" ".join(f"(= (at o{n}) {n})" for n in numbers)}) (:goal (p o9)))""",
    )
    assert ground(problem, Budget(), 100).n_actions == 36


def test_an_expression_with_too_many_terms_is_refused_at_its_line():
    product = f"(* {'(+ (x) (y) (v a) (v b) 1) ' * 40})"
    changes = " ".join(f"(increase {term} 1)" for term in ("(x)", "(y)", "(v a)", "(v b)"))
    actions = f"(:action a :effect (and {changes}))\n(:action b :precondition (> {product} 0))"
    with pytest.raises(UnsupportedError, match=r"domain:4:\d+: \(\* \(\+ \(x\).*10,000 terms"):
        grounded(problem_with(actions))


def test_a_classical_task_loads_nothing_numeric():
    script = f"""import sys, goalward
goalward.solve({str(SUSSMAN.with_name("domain.pddl"))!r}, {str(SUSSMAN)!r})
print([name for name in sys.modules if "grounding.numeric" in name or "task.numbers" in name])"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "[]\n"
