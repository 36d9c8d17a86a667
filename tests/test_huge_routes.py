"""What only huge tasks and long plans go through, here made to take small ones."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from hypothesis import given
from middling_tasks import middling
from oracle import Oracle, relaxed_cost
from platforms import linux_only, not_sanitized
from random_tasks import (
    any_problem,
    moving_text,
    numeric_problem,
    parse,
    seeds,
    strips_problem,
    variables_text,
)
from solving import grounded, heuristic, search, value

from goalward.grounding import instantiate
from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation import operator_merging
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.relaxed_task import unmerged_task
from goalward.plans.plan import outcome_of
from goalward.plans.shortening import best_nearby
from goalward.search.engine import Counts
from goalward.search.engines import lazy
from goalward.search.lookahead import Lookahead
from goalward.simplify.relevance import without_irrelevant
from goalward.states import successor_tables
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.support.buffers import Ints, Lists, Longs
from goalward.task import restriction


@contextmanager
def patched(module, name, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, name, value)
        yield


def arrays_of(task):
    values = {name: getattr(task, name) for name in dir(task) if name[0] != "_"}
    return {name: list(v) for name, v in values.items() if isinstance(v, Ints | Longs | Lists)}


def errands(count, effect=""):
    objects = [f"o{n}" for n in range(count)]
    return parse(
        f"""(define (domain d) (:predicates (open ?x) (done ?x) (noted ?x) (late) (broken))
        (:action wait :effect (late))
        (:action finish :parameters (?x) :precondition (and (open ?x) (not (broken)))
          :effect (and (not (open ?x)) (done ?x) {effect}))
        (:action mend :effect (not (broken))))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(objects)})
        (:init {" ".join(f"(open {o})" for o in objects)})
        (:goal (and {" ".join(f"(done {o})" for o in objects)})))""",
    )


@pytest.mark.parametrize("make", [any_problem, numeric_problem])
@given(seeds)
def test_actions_without_code_have_the_same_successors(make, seed):
    task = grounded(make(seed))
    compiled = Stepper(Transitions(task, Budget()))
    with patched(successor_tables, "MOST_COMPILED", 0):
        uncompiled = Stepper(Transitions(task, Budget()))
    states = [compiled.initial()]
    for place, state in enumerate(states):
        successors = compiled.successors(state)
        assert uncompiled.successors(state) == successors
        if place < 30:
            states += {successor for _, successor in successors}.difference(states)


@pytest.mark.parametrize("number", range(2))
def test_the_default_solves_a_task_by_all_these_routes_at_once(number):
    problem, oracle = middling(number)
    with (
        patched(successor_tables, "MOST_COMPILED", 0),
        patched(operator_merging, "MOST_FAMILIES", 0),
        patched(lazy, "LARGEST_STORED_LEAP", 0),
    ):
        oracle.check(search(grounded(problem))[0])


@given(seeds)
def test_operators_that_are_left_unmerged_give_the_same_values(seed):
    problem = strips_problem(seed)
    oracle, task = Oracle(problem), without_irrelevant(grounded(problem), Budget())
    with patched(operator_merging, "MOST_FAMILIES", 0):
        hmax, hadd, hff = (heuristic(task, name) for name in ("hmax", "hadd", "hff"))
    for state in list(oracle.arcs)[:6]:
        facts = oracle.facts_in(task, state)
        assert value(hmax, facts) == relaxed_cost(task, facts, max) <= value(hff, facts)
        assert value(hadd, facts) == relaxed_cost(task, facts, sum)


def test_a_relaxed_task_has_no_copy_of_plain_actions():
    task = without_irrelevant(grounded(errands(20)), Budget())
    relaxed = unmerged_task(Transitions(task, Budget()))
    assert relaxed.pre is task.pre
    assert relaxed.add is task.add


@given(seeds)
def test_a_task_that_is_restricted_in_place_is_the_same_as_a_copy(seed):
    problem = any_problem(seed) if seed % 3 else numeric_problem(seed)
    task = grounded(problem)
    before = arrays_of(task)
    copy = without_irrelevant(task, Budget())
    assert arrays_of(task) == before
    assert arrays_of(without_irrelevant(task, Budget(), in_place=True)) == arrays_of(copy)


def test_nothing_is_read_after_its_memory_is_discarded():
    problem = errands(6000, "(when (late) (noted ?x))")  # each array has several pages
    whole = grounded(problem)
    with patched(restriction, "BETWEEN_DISCARDS", 7), patched(instantiate, "BETWEEN_DISCARDS", 7):
        task = grounded(problem)
    assert len(task.effect_action) == 6000
    assert arrays_of(task) == arrays_of(whole)
    assert list(map(task.action, range(6001))) == list(map(whole.action, range(6001)))


def test_a_delete_of_what_is_false_leaves_its_negation_true():
    problem = parse(
        """(define (domain d) (:predicates (p) (q)) (:action set :effect (p))
        (:action check :precondition (not (p)) :effect (and (q) (not (p)))))""",
        "(define (problem p) (:domain d) (:init) (:goal (and (q) (not (p)))))",
    )
    with patched(successor_tables, "MOST_COMPILED", 0):
        assert list(search(grounded(problem), search="bfs")[0].plan.lines) == ["(check)"]


def lazy_with_lookahead(task):
    additive = AdditiveFF(Transitions(task, Budget()), Pricing.STEPS)
    return lazy.LazySearch(additive, Counts(), lookahead=Lookahead(additive.transitions))


@given(seeds)
def test_a_plan_has_the_steps_that_long_leaps_passed_over(seed):
    problem = parse(*(variables_text if seed % 2 else moving_text)(seed))
    oracle = Oracle(problem)
    with patched(lazy, "LARGEST_STORED_LEAP", 0):
        outcome = outcome_of(lazy_with_lookahead(grounded(problem)).run())
    oracle.check(outcome)


def test_a_long_leap_stores_only_its_last_state():
    engine = lazy_with_lookahead(grounded(errands(3000)))
    assert len(set(engine.run().plan)) == 3000
    assert len(engine.space) == 2


def test_polishing_stores_no_more_of_a_long_plan_than_its_work_allows():
    task, budget = without_irrelevant(grounded(errands(3000)), Budget()), Budget()
    transitions, plan = Transitions(task, budget), list(range(3000))
    before = budget.work
    assert best_nearby(transitions, plan, 10_000) == plan
    assert budget.work - before < 11_000


PEAK_OF_A_RUN = """
import sys, goalward
from goalward.support.system.memory import peak_bytes
result = goalward.solve(sys.argv[1], sys.argv[2], search="bfs")
print(result.actions, len(result.plan), peak_bytes())
"""


@not_sanitized
@linux_only
def test_millions_of_actions_take_under_a_hundred_bytes_each(tmp_path):
    domain, problem = tmp_path / "domain.pddl", tmp_path / "problem.pddl"
    domain.write_text(
        """(define (domain d) (:predicates (at ?x))
        (:action fly :parameters (?x ?y) :precondition (and (at ?x) (not (= ?x ?y)))
          :effect (and (not (at ?x)) (at ?y))))"""
    )
    problem.write_text(
        f"""(define (problem p) (:domain d) (:objects {" ".join(f"o{n}" for n in range(1500))})
        (:init (at o0)) (:goal (at o1)))"""
    )
    command = [sys.executable, "-c", PEAK_OF_A_RUN, domain, problem]
    actions, steps, peak = map(int, subprocess.check_output(command).split())
    assert (actions, steps) == (1500 * 1499, 1)
    assert peak < 100 * actions
