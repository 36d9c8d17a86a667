"""Goal serialisation: it finds true plans, proves nothing, and copes with fleets."""

import math
import runpy
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis.strategies import booleans
from oracle import Oracle
from random_tasks import any_problem, numeric_problem, parse, seeds
from solving import grounded

from goalward.frontend.source import Source
from goalward.planners import numeric, satisficing
from goalward.planners.solver import find_plan
from goalward.plans.plan import outcome_of
from goalward.search.engine import UNKNOWN, Counts
from goalward.search.options import SearchOptions
from goalward.search.serial import guide, passes
from goalward.search.serial.passes import SerialSearch
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, WorkLimitError
from goalward.validation.validator import validate_plan

EVERYDAY = Path(__file__).parents[2] / "benchmarks" / "everyday"
MEMBERS = satisficing.DEFAULT.members + numeric.NUMERIC.members
OTHERS = frozenset(member.name for member in MEMBERS) - {"serial"}


def serial(problem):
    counts = Counts()
    return outcome_of(SerialSearch(Transitions(grounded(problem), Budget()), counts).run(0)), counts


def is_valid(problem, plan):
    return plan is not None and validate_plan(problem, Source("plan", "\n".join(plan.lines))).valid


def with_short_passes(patch, is_hasty=False):
    patch.setattr(passes, "MOST_PASSES", 3)
    patch.setattr(passes, "SEARCH_WORKS", (100_000,))
    if is_hasty:
        patch.setattr(guide, "EXPLORING", 1)


def either_problem(seed, has_numbers):
    return numeric_problem(seed) if has_numbers else any_problem(seed)


def test_on_random_tasks_it_finds_true_plans_and_claims_nothing_else():
    solved = given_up = 0
    for seed in range(100):
        problem = either_problem(seed, has_numbers=seed % 4 == 0)
        with pytest.MonkeyPatch.context() as patch:
            with_short_passes(patch, is_hasty=seed % 2)
            outcome, counts = serial(problem)
        assert not outcome.unsolvable
        assert counts.lower_bound == UNKNOWN
        if outcome.plan:
            assert is_valid(problem, outcome.plan)
            assert not outcome.plan.optimal
        solved, given_up = solved + bool(outcome.plan), given_up + (not outcome.plan)
    assert solved > 30
    assert given_up > 10


@given(seeds, booleans(), booleans())
def test_scopes_that_are_searched_in_vain_give_the_planner_no_verdict(seed, has_numbers, anytime):
    problem = either_problem(seed, has_numbers)
    oracle, task, counts = Oracle(problem), grounded(problem), Counts()
    # For costs that vary, --anytime is the API's to arrange.
    anytime &= task.numbers is None or not task.numbers.has_varying_costs
    options = SearchOptions(anytime=anytime, without=OTHERS)
    with pytest.MonkeyPatch.context() as patch, suppress(WorkLimitError):
        with_short_passes(patch)
        outcome = find_plan(task, options, Budget().branch(20_000_000), counts)
        assert not outcome.unsolvable
        if outcome.plan:
            oracle.check(outcome)
            assert anytime or not outcome.plan.optimal
    bound = counts.total().lower_bound
    assert bound == UNKNOWN or (anytime and bound * task.cost_unit <= oracle.cost < math.inf)


def everyday(model, size):
    generate = runpy.run_path(str(EVERYDAY / "generate.py"))["MODELS"][model]
    return parse((EVERYDAY / f"{model}.pddl").read_text(), generate(size, Random(0)))


@pytest.mark.parametrize("is_hasty", [False, True])
@pytest.mark.parametrize("model", ["evacuation", "joinery", "spraying"])
def test_it_solves_each_everyday_model(model, is_hasty, monkeypatch):
    if is_hasty:
        monkeypatch.setattr(guide, "EXPLORING", 100_000)
    problem = everyday(model, 20)
    assert is_valid(problem, serial(problem)[0].plan)


@pytest.mark.parametrize(("model", "size"), [("joinery", 30), ("spraying", 100)])
def test_the_default_solves_everyday_models_that_no_other_member_can(model, size):
    problem = everyday(model, size)
    outcome = find_plan(grounded(problem), SearchOptions(), Budget().branch(10**9), Counts())
    assert is_valid(problem, outcome.plan)


@pytest.mark.parametrize("name", ["one-package", "forty-packages"])
def test_the_default_solves_the_warehouse(shared, name):
    folder = shared / "faults" / "warehouse"
    problem = parse((folder / "domain.pddl").read_text(), (folder / f"{name}.pddl").read_text())
    outcome = find_plan(grounded(problem), SearchOptions(), Budget().branch(10**9), Counts())
    assert is_valid(problem, outcome.plan)


def each(template, *lists):
    return " ".join(template.format(*values) for values in zip(*lists, strict=False))


def in_one_pass(domain, objects, init, goal):
    """The steps of the valid plan that the first pass finds."""
    problem = parse(
        f"(define (domain d) (:requirements :adl :fluents) {domain})",
        f"(define (problem p) (:domain d) (:objects {objects}) (:init {init})"
        f" (:goal (and {goal})))",
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passes, "MOST_PASSES", 1)
        plan = serial(problem)[0].plan
    assert is_valid(problem, plan)
    return plan.lines


ROBOTS = """(:types robot place cell)
  (:predicates (at ?r - robot ?p - place) (road ?p ?q - place) (dock ?p - place) (done ?p - place)
    (spare ?c - cell ?p - place))
  (:functions (charge ?r - robot))
  (:action go :parameters (?r - robot ?p ?q - place)
    :precondition (and (at ?r ?p) (or (road ?p ?q) (road ?q ?p)) (>= (charge ?r) 1))
    :effect (and (not (at ?r ?p)) (at ?r ?q) (decrease (charge ?r) 1)))
  (:action work :parameters (?r - robot ?p - place) :precondition (at ?r ?p) :effect (done ?p))
  (:action recharge :parameters (?r - robot ?p - place)
    :precondition (and (at ?r ?p) (dock ?p)) :effect (assign (charge ?r) 9))
  (:action swap :parameters (?r - robot ?c - cell ?p - place)
    :precondition (and (at ?r ?p) (spare ?c ?p))
    :effect (and (not (spare ?c ?p)) (assign (charge ?r) 3)))"""


def on_a_line(robots, init, goal):
    """p0 to p9 lie in a row. `robots` has each one's place and charge."""
    places, numbers = range(10), range(len(robots))
    objects = f"{each('p{}', places)} - place {each('r{}', numbers)} - robot"
    objects += f" {each('c{}', range(30))} - cell"
    starts = each("(at r{0} p{1[0]}) (= (charge r{0}) {1[1]})", numbers, robots)
    return in_one_pass(
        ROBOTS, objects, f"{each('(road p{} p{})', places, places[1:])} {starts} {init}", goal
    )


def test_it_takes_a_refill_that_the_relaxed_plan_does_without():
    steps = on_a_line([(0, 3)], each("(spare c{} p{})", range(30), [3, 6] * 15), "(done p9)")
    assert sum("swap" in step for step in steps) == 2


@pytest.mark.parametrize("charge", [2, 3], ids=["empty", "too low for the next goal"])
def test_it_goes_back_to_recharge_an_agent_that_it_has_run_down(charge):
    steps = on_a_line([(2, charge)], "(dock p1)", "(done p4) (done p9)")
    assert steps[:2] == ["(go r0 p2 p1)", "(recharge r0 p1)"]


def test_it_sends_another_agent_if_the_nearest_is_not_up_to_it():
    steps = on_a_line([(5, 1), (0, 20)], "", "(done p7) (at r0 p5)")
    assert "(work r1 p7)" in steps


def test_an_agent_goes_home_only_after_its_last_errand():
    steps = on_a_line([(0, 50), (9, 50)], "", "(done p2) (done p3) (done p4) (at r0 p0)")
    assert sum("go" in step for step in steps) == 8


def test_it_gathers_off_a_one_way_road_what_later_goals_need():
    domain = """(:predicates (at ?p) (way ?p ?q) (lies ?s ?p) (has ?s) (site ?t ?p) (done ?t))
      (:action walk :parameters (?p ?q) :precondition (and (at ?p) (way ?p ?q))
        :effect (and (not (at ?p)) (at ?q)))
      (:action take :parameters (?s ?p) :precondition (and (at ?p) (lies ?s ?p))
        :effect (and (not (lies ?s ?p)) (has ?s)))
      (:action use :parameters (?s ?t ?p) :precondition (and (at ?p) (site ?t ?p) (has ?s))
        :effect (and (not (has ?s)) (done ?t)))"""
    stages = range(12)
    stage = "(way p{0} p{1}) (way p{0} hut{0}) (way hut{0} p{0}) (lies s{0} hut{0}) (site t{0} p12)"
    objects = f"{each('p{0} hut{0} s{0} t{0}', stages)} p12"
    init = f"(at p0) {each(stage, stages, range(1, 13))}"
    steps = in_one_pass(domain, objects, init, each("(done t{})", stages))
    assert sum("take" in step for step in steps) == 12


def test_it_leaves_the_things_that_suit_everybody_to_those_who_need_them():
    domain = """(:predicates (left ?meal) (suits ?meal ?guest) (fed ?guest))
      (:action feed :parameters (?meal ?guest) :precondition (and (left ?meal) (suits ?meal ?guest))
        :effect (and (not (left ?meal)) (fed ?guest)))"""
    numbers = range(20)
    suits = [f"(suits m{m} g{g})" for m in numbers for g in numbers if m % 2 or not g % 2]
    init = f"{each('(left m{})', numbers)} {' '.join(suits)}"
    in_one_pass(domain, each("m{0} g{0}", numbers), init, each("(fed g{})", numbers))


def test_where_it_gets_nowhere_it_soon_ceases_to_be_promising():
    domain = """(define (domain d) (:functions (x) (y))
      (:action right :effect (increase (x) 2)) (:action left :effect (decrease (x) 2)))"""
    problem = "(define (problem p) (:domain d) (:init (= (x) 0)) (:goal (= (x) 1)))"
    transitions = Transitions(grounded(parse(domain, problem)), Budget())
    hopeless = SerialSearch(transitions, Counts())
    assert hopeless.credit_used == 0
    assert hopeless.run(10**12) is None
    assert 1 < hopeless.credit_used < 2


def test_it_robs_no_goal_that_any_of_many_objects_may_meet():
    domain = """(:predicates (at ?p) (road ?p ?q) (on ?box ?p) (holds ?box) (free))
      (:action go :parameters (?p ?q) :precondition (and (at ?p) (or (road ?p ?q) (road ?q ?p)))
        :effect (and (not (at ?p)) (at ?q)))
      (:action take :parameters (?box ?p) :precondition (and (at ?p) (on ?box ?p) (free))
        :effect (and (not (on ?box ?p)) (not (free)) (holds ?box)))
      (:action put :parameters (?box ?p) :precondition (and (at ?p) (holds ?box))
        :effect (and (on ?box ?p) (free) (not (holds ?box))))"""
    numbers = range(8)
    init = f"(at p0) (free) {each('(on b{0} p0) (road p{0} p{1})', numbers, numbers[1:])}"
    goal = each("(exists (?box) (on ?box p{}))", numbers[1:])
    steps = in_one_pass(domain, each("b{0} p{0}", numbers), init, goal)
    assert sum("take" in step for step in steps) == 7


def test_a_number_that_the_goal_lowers_is_not_taken_for_a_resource():
    pour = "(:action pour{} :precondition (> (need) 0) :effect (decrease (need) 1))"
    domain = f"(:functions (need)) {each(pour, range(10))}"
    assert len(in_one_pass(domain, "", "(= (need) 30)", "(<= (need) 0)")) == 30
