"""The engines' statuses and guarantees, against unified-planning's own examples and validator."""

import threading
from itertools import count, pairwise

import pytest
from command_support import LAMPS, lamps_problem
from up_support import Status, corridor, cost_of, roads, solutions, solve, up

# isort: split
from unified_planning.exceptions import UPUsageError
from unified_planning.io import PDDLReader
from unified_planning.test.examples import get_example_problems

from goalward.up import Anytime, Optimal, Satisficing

ALL_EXAMPLES = get_example_problems()
EXAMPLES = {name: e for name, e in ALL_EXAMPLES.items() if Optimal.supports(e.problem.kind)}


def roads_with(*metrics):
    """Each metric is a function of the action and the fluent of lengths."""
    problem = roads({"ab": 1, "bc": 1, "ac": 3})
    problem.clear_quality_metrics()
    for metric in metrics:
        problem.add_quality_metric(metric(problem.action("Go!"), problem.fluent("length")))
    return problem


def steps(go, length):
    return up.MinimizeSequentialPlanLength()


def with_assignments():
    problem = roads({"ac": 1})
    source = problem.add_fluent("source", x=up.UserType("Place"), default_initial_value=False)
    note = up.InstantaneousAction("note", x=up.UserType("Place"), loud=up.BoolType())
    note.add_effect(problem.fluent("at")(note.x), source(note.x) & problem.fluent("at")(note.x))
    count = problem.add_fluent("count", up.IntType(), default_initial_value=0)
    note.add_effect(count, problem.add_fluent("size", up.IntType(), x=note.x.type)(note.x))
    problem.add_action(note)
    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeActionCosts({note: count()}, default=1))
    return problem


def endings(problem, **how):
    """The final result of each engine."""
    *_, last = solutions(problem, **how)
    return [solve(problem, "goalward", **how), solve(problem, **how), last]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_librarys_examples(name):
    problem, known = EXAMPLES[name].problem, EXAMPLES[name].valid_plans
    if name == "basic_undef_numeric":  # the library's validator rejects the plan that it lists
        known = []
    proved = Status.SOLVED_OPTIMALLY if problem.quality_metrics else Status.SOLVED_SATISFICING
    best = solve(problem)
    assert best.status == proved
    least = cost_of(problem, best.plan)
    assert all(least <= cost_of(problem, plan) for plan in known)
    assert cost_of(problem, solve(problem, "goalward").plan) >= least
    *better, last = solutions(problem)
    assert {result.status for result in better} <= {Status.INTERMEDIATE}
    assert all(a > b for a, b in pairwise(cost_of(problem, result.plan) for result in better))
    assert (last.status, cost_of(problem, last.plan)) == (proved, least)


@pytest.mark.parametrize(
    "name", [name for name, e in ALL_EXAMPLES.items() if not Satisficing.supports(e.problem.kind)]
)
def test_the_librarys_other_examples_get_a_status(name):
    with pytest.warns(UserWarning, match="does not support"):
        results = endings(ALL_EXAMPLES[name].problem)
    assert {(result.status, result.plan) for result in results} == {
        (Status.UNSUPPORTED_PROBLEM, None)
    }


def test_every_claimed_feature_is_tried():
    problems = [example.problem for example in EXAMPLES.values()]
    problems += [roads({"ac": 1}), roads({"ac": 1}, up.IntType(0, 9)), roads_with(steps)]
    problems.append(with_assignments())
    tried = {feature for each in problems for feature in each.kind.features}
    # The library reports a static fluent in an assignment as one that is not.
    tried |= {"STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS", "STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS"}
    assert Optimal.supported_kind().features == tried


def test_plan_length_as_the_metric():
    result = solve(roads_with(steps))
    assert (result.status, len(result.plan.actions)) == (Status.SOLVED_OPTIMALLY, 1)


def test_no_plan_is_optimal_without_a_metric():
    assert {result.status for result in endings(roads_with())} == {Status.SOLVED_SATISFICING}


def test_guarantees():
    optimal, any_plan = up.OptimalityGuarantee.SOLVED_OPTIMALLY, up.OptimalityGuarantee.SATISFICING
    engines = Satisficing, Optimal, Anytime
    assert [engine.satisfies(optimal) for engine in engines] == [False, True, False]
    assert all(engine.satisfies(any_plan) for engine in engines)
    assert [each.name for each in up.AnytimeGuarantee if Anytime.ensures(each)] == [
        "INCREASING_QUALITY"
    ]


def changed(change):
    problem = roads({"ac": 1})
    change(problem, up.UserType("Place"), problem.fluent("at"))
    return problem


def with_action(action):
    problem = roads_with()
    problem.add_action(action)
    return problem


UNSUPPORTED = {
    "OBJECT_FLUENTS": lambda: changed(lambda p, place, at: p.add_fluent("home", place)),
    "default_initial_value": lambda: changed(lambda p, place, at: p.add_fluent("unset")),
    "STATE_INVARIANTS": lambda: changed(
        lambda p, place, at: p.add_state_invariant(~at(p.object("Town b")))
    ),
    "object 'Atlantis'": lambda: changed(
        lambda p, place, at: p.add_goal(at(up.Object("Atlantis", place)))
    ),
    "fluent 'stray'": lambda: changed(lambda p, place, at: p.add_goal(up.Fluent("stray")())),
    "variable of type integer": lambda: changed(
        lambda p, place, at: p.add_goal(
            up.Exists(at(p.object("Town b")), up.Variable("n", up.IntType(0, 3)))
        )
    ),
    "no constant": lambda: changed(
        lambda p, place, at: p.set_initial_value(at(p.object("Town b")), at(p.object("Town a")))
    ),
    "not an object": lambda: changed(
        lambda p, place, at: p.set_initial_value(at(up.Variable("v", place)), True)
    ),
    "more than one": lambda: roads_with(steps, lambda go, _: up.MinimizeActionCosts({go: 2})),
    "no cost": lambda: roads_with(lambda go, _: up.MinimizeActionCosts({})),
    "outside its type's bounds": lambda: changed(
        lambda p, place, at: p.add_fluent("n", up.IntType(0, 3), default_initial_value=4)
    ),
    "more combinations": lambda: with_action(
        up.InstantaneousAction("pick", n=up.IntType(0, 10**30))
    ),
    "more digits": lambda: roads({"ac": 10**100}),
    "above the limit": lambda: roads({"ac": 10**30}),
}


@pytest.mark.filterwarnings("ignore:goalward.* does not support")
@pytest.mark.parametrize("cause", UNSUPPORTED)
def test_an_unsupported_problem_gets_a_status_and_its_cause(cause):
    for result in endings(UNSUPPORTED[cause]()):
        assert (result.status, result.plan) == (Status.UNSUPPORTED_PROBLEM, None)
        assert cause in result.log_messages[0].message


def test_the_librarys_switches_for_checks():
    planner = up.OneshotPlanner(problem_kind=roads({}).kind)
    with pytest.raises(UPUsageError):
        planner.solve(UNSUPPORTED["OBJECT_FLUENTS"]())
    planner.skip_checks = True
    assert planner.solve(UNSUPPORTED["OBJECT_FLUENTS"]()).status == Status.UNSUPPORTED_PROBLEM
    planner = up.OneshotPlanner(name="goalward-opt", optimality_guarantee="SOLVED_OPTIMALLY")
    with pytest.raises(UPUsageError, match="metric"):
        planner.solve(roads_with())


def test_ignored_arguments_give_warnings():
    with pytest.warns(UserWarning, match="ignores") as caught:
        solve(roads({"ac": 1}), heuristic=len, colour="red")
    assert sorted(str(each.message).split()[-1] for each in caught) == ["colour", "heuristic"]
    assert {each.filename for each in caught} == {solve.__code__.co_filename}


def test_endings_without_a_plan():
    assert {result.status for result in endings(roads({"ab": 1}))} == {Status.UNSOLVABLE_PROVEN}
    assert {result.status for result in endings(roads({"ac": 1}), timeout=0)} == {Status.TIMEOUT}
    endless = PDDLReader().parse_problem_string(LAMPS, lamps_problem(40))
    assert solve(endless, "goalward", timeout=0.2).status == Status.TIMEOUT
    assert solve(endless, "goalward", {"time_limit": 0.1}, timeout=1e6).status == Status.TIMEOUT


def test_translating_counts_towards_the_timeout(monkeypatch):
    monkeypatch.setattr("goalward.up.call.monotonic", count().__next__)  # a second each look
    for result in endings(corridor(100), timeout=50):
        assert result.status == Status.TIMEOUT
        assert "translating" in result.log_messages[0].message


def test_the_kind_is_worked_out_once_and_within_the_timeout(monkeypatch):
    problem, uses, kind = roads({"ac": 1}), [], up.Problem.kind.fget
    monkeypatch.setattr(up.Problem, "kind", property(lambda p: uses.append(p) or kind(p)))
    monkeypatch.setattr("goalward.up.call.monotonic", lambda: 100 * len(uses))
    assert solve(problem, timeout=150).status == Status.SOLVED_OPTIMALLY
    assert solve(problem, timeout=50).status == Status.TIMEOUT


def test_the_library_can_choose_an_engine():
    kind = roads({"ac": 1}).kind
    assert up.OneshotPlanner(problem_kind=kind).name == "goalward"
    chosen = up.OneshotPlanner(problem_kind=kind, optimality_guarantee="SOLVED_OPTIMALLY")
    assert chosen.name == "goalward-opt"
    assert up.AnytimePlanner(problem_kind=kind).name == "goalward-anytime"


@pytest.mark.filterwarnings("ignore:We cannot establish")
def test_the_librarys_meta_engines_can_build_on_it():
    problem = roads({})
    problem.clear_quality_metrics()
    problem.clear_goals()
    at_b, at_c = (problem.fluent("at")(problem.object(f"Town {name}")) for name in "bc")
    problem.add_quality_metric(up.Oversubscription({at_b: 5, at_c: 3}))
    assert cost_of(problem, solve(problem, "oversubscription[goalward]").plan) == 5


def test_leaving_the_loop_ends_the_search():
    before = threading.active_count()
    results = solutions(roads({"ab": 1, "bc": 1, "ac": 3}))
    assert next(results).status == Status.INTERMEDIATE
    assert threading.active_count() == before + 1
    results.close()
    assert threading.active_count() == before
