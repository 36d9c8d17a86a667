"""The engines, against unified-planning's own examples and validator."""

import threading
from fractions import Fraction
from itertools import pairwise

import pytest
from command_support import LAMPS, lamps_problem

pytest.importorskip("unified_planning")

from unified_planning import shortcuts as up
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines import SequentialPlanValidator
from unified_planning.io import PDDLReader
from unified_planning.test.examples import get_example_problems

from goalward.up import FEATURES, Satisficing, register

register()
EXAMPLES = {
    name: example
    for name, example in get_example_problems().items()
    if Satisficing.supports(example.problem.kind)
}


def cost_of(problem, plan):
    validator = SequentialPlanValidator()
    validator.skip_checks = True  # it does not claim to handle functions with missing values
    verdict = validator.validate(problem, plan)
    assert verdict.status.name == "VALID"
    return next(iter((verdict.metric_evaluations or {}).values()), len(plan.actions))


def solve(problem, name="goalward-opt", **how):
    with up.OneshotPlanner(name=name) as planner:
        return planner.solve(problem, **how)


def solutions(problem):
    return up.AnytimePlanner(name="goalward-anytime").get_solutions(problem)


def roads(lengths, number=None):
    """From a to c. Roads that are not listed have no length."""
    place = up.UserType("Place")
    problem = up.Problem("roads")
    places = {name: problem.add_object(f"Town {name}", place) for name in "abc"}
    at = problem.add_fluent("at", x=place, default_initial_value=False)
    length = problem.add_fluent("length", number or up.RealType(), x=place, y=place)
    go = up.InstantaneousAction("Go!", x=place, y=place)
    go.add_precondition(at(go.x))
    go.add_effect(at(go.x), False)
    go.add_effect(at(go.y), True)
    problem.add_action(go)
    for (x, y), value in lengths.items():
        problem.set_initial_value(length(places[x], places[y]), value)
    problem.set_initial_value(at(places["a"]), True)
    problem.add_goal(at(places["c"]))
    problem.add_quality_metric(up.MinimizeActionCosts({go: length(go.x, go.y)}))
    return problem


def roads_by_steps():
    problem = roads({"ab": 1, "bc": 1, "ac": 3})
    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    return problem


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_librarys_examples(name):
    problem, known = EXAMPLES[name].problem, EXAMPLES[name].valid_plans
    best = solve(problem)
    assert best.status == Status.SOLVED_OPTIMALLY
    least = cost_of(problem, best.plan)
    assert all(least <= cost_of(problem, plan) for plan in known)
    assert cost_of(problem, solve(problem, "goalward").plan) >= least
    *better, last = solutions(problem)
    assert {result.status for result in better} <= {Status.INTERMEDIATE}
    assert all(a > b for a, b in pairwise(cost_of(problem, result.plan) for result in better))
    assert (last.status, cost_of(problem, last.plan)) == (Status.SOLVED_OPTIMALLY, least)


def test_every_claimed_feature_is_tried():
    problems = [example.problem for example in EXAMPLES.values()]
    problems += [roads({"ac": 1}), roads({"ac": 1}, up.IntType()), roads_by_steps()]
    assert set(FEATURES) == {feature for each in problems for feature in each.kind.features}


@pytest.mark.parametrize("unit", [1, Fraction(1, 4), Fraction(1, 10**6), 10**17])
def test_costs(unit):
    problem = roads({"ab": unit, "bc": unit, "ac": 3 * unit}, up.IntType() if unit >= 1 else None)
    result = solve(problem)
    assert (result.status, cost_of(problem, result.plan)) == (Status.SOLVED_OPTIMALLY, 2 * unit)


def test_plan_length_as_the_metric():
    assert len(solve(roads_by_steps()).plan.actions) == 1


@pytest.mark.filterwarnings("ignore:The PDDL printer")
def test_rounded_costs_prove_nothing():
    third = Fraction(1, 3)
    result = solve(roads({"ab": third, "bc": third, "ac": Fraction("0.66666666665")}))
    assert result.status == Status.SOLVED_SATISFICING


def test_endings_without_a_plan():
    assert solve(roads({"ab": 1})).status == Status.UNSOLVABLE_PROVEN
    (refusal,) = solutions(roads({"ac": -1}))
    assert refusal.status == Status.UNSUPPORTED_PROBLEM
    assert "negative" in refusal.log_messages[0].message
    endless = PDDLReader().parse_problem_string(LAMPS, lamps_problem(40))
    assert solve(endless, "goalward", timeout=0.2).status == Status.TIMEOUT


def test_a_type_named_object_is_not_everything():
    thing, other = up.UserType("object"), up.UserType("other")
    problem = up.Problem("types")
    done = problem.add_fluent("done", default_initial_value=False)
    problem.add_object("stranger", other)
    use = up.InstantaneousAction("use", x=thing)
    use.add_effect(done, True)
    problem.add_action(use)
    problem.add_goal(done)
    assert solve(problem).status == Status.UNSOLVABLE_PROVEN


def test_the_library_can_choose_an_engine():
    kind = roads({"ac": 1}).kind
    assert up.OneshotPlanner(problem_kind=kind).name == "goalward"
    chosen = up.OneshotPlanner(problem_kind=kind, optimality_guarantee="SOLVED_OPTIMALLY")
    assert chosen.name == "goalward-opt"
    assert up.AnytimePlanner(problem_kind=kind).name == "goalward-anytime"


def test_leaving_the_loop_ends_the_search():
    before = threading.active_count()
    results = solutions(roads({"ab": 1, "bc": 1, "ac": 3}))
    assert next(results).status == Status.INTERMEDIATE
    assert threading.active_count() == before + 1
    results.close()
    assert threading.active_count() == before
