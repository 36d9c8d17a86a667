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
