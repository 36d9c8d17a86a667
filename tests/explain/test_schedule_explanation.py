from fractions import Fraction

import pytest
from hypothesis import assume, given
from random_tasks import parse, seeds
from random_temporal import temporal_case
from temporal_oracle import TemporalOracle

from goalward.api.questions.explaining import explain_plan
from goalward.frontend.schedule import makespan
from goalward.frontend.source import Source

KITCHEN = """(define (domain kitchen) (:requirements :durative-actions :fluents :adl)
  (:predicates (flame) (hot) (tea) (toast) (served) (open) (crisp)) (:functions (gas))
  (:durative-action burn :parameters () :duration (= ?duration 10)
    :condition (and) :effect (and (at start (flame)) (at end (not (flame)))))
  (:durative-action boil :parameters () :duration (= ?duration (/ (gas) 3))
    :condition (over all (flame)) :effect (at end (hot)))
  (:durative-action brew :parameters () :duration (= ?duration 8)
    :condition (at start (hot)) :effect (at end (tea)))
  (:durative-action grill :parameters () :duration (= ?duration 2) :condition (at start (open))
    :effect (and (at end (toast)) (when (over all (flame)) (at end (crisp)))))
  (:action refill :parameters () :effect (increase (gas) 3))
  (:action serve :parameters () :precondition (and (tea) (toast)) :effect (served)))"""
PLAN = "0: (burn) [10] 0: (boil) [3.333] 0: (grill) [2] 3.334: (brew) [8] 11.335: (serve)"


def explained(problem, plan):
    found = explain_plan(problem, Source("plan", plan), lambda: None)
    assert found.status == "ok", found.verdict
    return found


def kitchen(plan=PLAN, goal="(served)", init=""):
    problem = (
        f"(define (problem p) (:domain kitchen) (:init (open) (= (gas) 10) {init}) (:goal {goal}))"
    )
    return explained(parse(KITCHEN, problem), plan)


def slacks(found):
    return [float(timing.slack) for timing in found.schedule]


def test_the_longest_chain_is_critical_and_the_rest_has_slack():
    found = kitchen()
    assert found.critical_path == [2, 4, 5]
    assert slacks(found) == [0, 0, 9.334, 0, 0]
    assert found.order == [(1, 2), (2, 4), (3, 5), (4, 5)]
    assert found.steps[0].supports == [("(flame)", 2)]
    assert [(event.kind, event.adds) for event in found.events if event.step == 1] == [
        ("start", ["(flame)"]),
        ("end", []),
    ]


def test_a_spanning_effect_that_is_needed_ties_its_step_to_the_condition():
    found = kitchen(goal="(and (served) (crisp))")
    assert found.steps[0].supports == [("(flame)", 2), ("(flame)", 3)]
    assert found.steps[2].adds == ["(toast)", "(crisp)"]
    assert slacks(found)[2] == pytest.approx(8, abs=0.002)


def test_a_deadline_bounds_the_slack():
    found = kitchen(init="(at 4 (not (open)))")
    assert slacks(found)[2] == 3.999
    assert (4, "timed", None, [], ["(open)"], []) in found.events


def test_a_duration_depends_on_the_values_that_it_reads():
    found = kitchen("0: (refill) 0: (burn) [10] 0.001: (boil) [4.333]", goal="(hot)")
    assert found.steps[0].supports == [("(gas)", 3)]


def test_another_planners_wider_gaps_are_no_slack():
    found = kitchen("0: (burn) [10] 0.01: (boil) [3.333] 3.353: (brew) [8]", goal="(tea)")
    assert (found.critical_path, slacks(found)) == ([1, 2, 3], [0, 0, 0])


def test_an_idle_stretch_does_not_hide_the_critical_path():
    found = kitchen("0: (burn) [10] 0: (boil) [3.333] 5: (brew) [8] 20: (grill) [2]", goal="(tea)")
    assert (found.critical_path, found.unneeded) == ([2, 3], [4])


@given(seeds)
def test_a_schedule_stays_valid_within_its_slack_and_without_its_unneeded_steps(seed):
    case = temporal_case(seed)
    assume(case.is_planted)
    oracle = TemporalOracle(case.task)
    found = explained(case.task, "\n".join(map(str, case.walk)))
    steps = [timing.step for timing in found.schedule]
    assert oracle.accepts([s for s, told in zip(steps, found.steps, strict=True) if told.needed])
    share = Fraction(937, 1000)  # an odd one, so that no two events come to coincide
    later = [t.step._replace(start=t.start + share * t.slack) for t in found.schedule]
    assert oracle.accepts(later)
    assert makespan(later) == makespan(steps)
    assert all(i < j for i, j in found.order)
