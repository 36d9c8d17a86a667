"""Temporal problems, judged by the library's own validator."""

import random
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from up_support import Status, solutions, solve, up

# isort: split
from unified_planning.engines.plan_validator import TimeTriggeredPlanValidator
from unified_planning.test.examples import get_example_problems

from goalward.up import Anytime, Optimal, Satisficing

START, END = up.StartTiming(), up.EndTiming()
DURING = up.OpenTimeInterval(START, END)
BEGINNING, FINISH = up.GlobalStartTiming, up.GlobalEndTiming
EXAMPLES = {
    name: example.problem
    for name, example in get_example_problems().items()
    if Satisficing.supports(example.problem.kind) and not Optimal.supports(example.problem.kind)
}


def judged(problem, plan):
    """The metric's value, if there is one."""
    verdict = TimeTriggeredPlanValidator().validate(problem, plan)
    assert verdict.status.name == "VALID", plan
    return next(iter((verdict.metric_evaluations or {}).values()), None)


def steps(problem):
    """Each as its start, its name and its duration."""
    result = solve(problem, "goalward", timeout=60)
    assert result.status == Status.SOLVED_SATISFICING, result.log_messages
    judged(problem, result.plan)
    return [(start, step.action.name, length) for start, step, length in result.plan.timed_actions]


def chores(**durations):
    """Each action makes its own fluent true at its end, and all of those are goals."""
    problem = up.Problem("chores")
    for name, duration in durations.items():
        action = up.DurativeAction(name)
        action.set_fixed_duration(duration)
        done = problem.add_fluent(f"{name} done", default_initial_value=False)
        action.add_effect(END, done, True)
        problem.add_action(action)
        problem.add_goal(done)
    return problem


def done(problem, name):
    return problem.fluent(f"{name} done")


def with_shop(problem, opens, closes):
    is_open = problem.add_fluent("open", default_initial_value=False)
    problem.add_timed_effect(BEGINNING(opens), is_open, True)
    problem.add_timed_effect(BEGINNING(closes), is_open, False)
    return is_open


def pumping(problem, litres):
    level = problem.add_fluent("level", up.IntType(0, 9), default_initial_value=0)
    pump = up.DurativeAction("pump")
    pump.set_fixed_duration(2)
    pump.add_increase_effect(END, level, 1)
    problem.add_action(pump)
    problem.add_goal(up.GE(level, litres))
    return level


def with_every_feature():
    problem = chores(cook=1)
    problem.action("cook").set_closed_duration_interval(pumping(problem, 1) + 1, 20)
    problem.self_overlapping = True
    problem.add_quality_metric(up.MinimizeMakespan())
    return problem


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_librarys_examples(name):
    assert steps(EXAMPLES[name])


def test_every_claimed_feature_is_tried():
    assert steps(with_every_feature())
    tried = {f for each in (*EXAMPLES.values(), with_every_feature()) for f in each.kind.features}
    assert Satisficing.supported_kind().features - Optimal.supported_kind().features <= tried


def test_independent_actions_run_side_by_side():
    assert sorted(steps(chores(cook=3, wash=2))) == [(0, "cook", 3), (0, "wash", 2)]


@pytest.mark.parametrize("duration", [Fraction(10, 3), Fraction(20, 3), 0.1, Fraction(1, 16)])
def test_durations_are_exact_and_an_invariant_waits_for_them(duration):
    problem = chores(cook=duration, eat=duration, clear=1)
    problem.action("eat").add_condition(DURING, done(problem, "cook") & ~done(problem, "clear"))
    assert {length for _, name, length in steps(problem) if name != "clear"} == {Fraction(duration)}


def test_a_duration_is_read_in_the_state_before_the_start():
    problem = chores(cook=1)
    level = pumping(problem, 1)
    problem.action("cook").set_fixed_duration(up.Div(level, 3))
    problem.action("cook").add_condition(START, up.GE(level, 1))
    assert Fraction(1, 3) in [length for _, _, length in steps(problem)]


def test_open_bounds_of_a_duration():
    problem = chores(cook=1)
    problem.action("cook").set_open_duration_interval(2, 3)
    ((_, _, length),) = steps(problem)
    assert 2 < length < 3


def test_a_default_duration_and_integer_parameters():
    problem, dish = up.Problem("menu"), up.UserType("Dish")
    dishes = [problem.add_object(f"d{n}", dish) for n in range(40)]
    time = problem.add_fluent("time", up.IntType(), a=dish, b=dish, default_initial_value=5)
    served = problem.add_fluent("served", a=dish, n=up.IntType(1, 2), default_initial_value=False)
    serve = up.DurativeAction("serve", duration=dish, n=up.IntType(1, 2))
    first, n = serve.parameters
    serve.set_fixed_duration(time(first, first) * n)
    serve.add_effect(END, served(first, n), True)
    problem.add_action(serve)
    problem.set_initial_value(time(dishes[0], dishes[0]), 3)
    problem.add_goal(served(dishes[0], 1) & served(dishes[1], 2))
    assert sorted(length for _, _, length in steps(problem)) == [3, 10]


def test_two_ends_that_set_one_boolean_are_kept_apart():
    problem = chores(cook=2, wash=2)
    busy = problem.add_fluent("tired", default_initial_value=False)
    for action in problem.actions:
        action.add_effect(END, busy, True)
    assert len({start for start, _, _ in steps(problem)}) == 2


def test_an_action_overlaps_itself_only_if_it_may():
    problem = up.Problem("well")
    pumping(problem, 3)
    assert all(a + 2 <= b for (a, _, _), (b, _, _) in pairwise(sorted(steps(problem))))
    problem.self_overlapping = True
    assert max(start for start, _, _ in steps(problem)) < 2


def test_a_time_window():
    problem = chores(buy=2)
    problem.action("buy").add_condition(DURING, with_shop(problem, 5, 7))
    assert steps(problem) == [(5, "buy", 2)]


def test_a_timed_value_of_a_fluent_that_starts_at_a_third():
    problem = chores(buy=1)
    price = problem.add_fluent("price", up.RealType(), default_initial_value=Fraction(10, 3))
    problem.add_timed_effect(BEGINNING(4), price, 2)
    problem.action("buy").add_condition(START, up.Equals(price, 2))
    assert steps(problem)[0][0] > 4


@pytest.mark.parametrize(
    ("interval", "earliest"),
    [
        (up.TimePointInterval(BEGINNING(5)), 5),
        (up.ClosedTimeInterval(BEGINNING(0), BEGINNING(6)), 6),
        (up.OpenTimeInterval(BEGINNING(1), BEGINNING(4)), 4),
    ],
)
def test_a_timed_goal_holds_an_action_back(interval, earliest):
    problem = chores(cook=2)
    problem.add_timed_goal(interval, ~done(problem, "cook"))
    ((start, _, length),) = steps(problem)
    assert earliest <= start + length < earliest + 1


def test_a_timed_goal_until_the_end():
    problem = chores(cook=2, wash=1)
    problem.action("cook").add_effect(END, done(problem, "wash"), False)
    problem.add_timed_goal(up.ClosedTimeInterval(BEGINNING(3), FINISH()), done(problem, "wash"))
    assert max(start + length for start, _, length in steps(problem)) < 3


def test_a_deadline_that_cannot_be_met_gives_no_plan_and_no_proof():
    problem = chores(cook=2)
    problem.add_timed_goal(BEGINNING(1), done(problem, "cook"))
    result = solve(problem, "goalward", timeout=60)
    assert (result.status, result.plan) == (Status.UNSOLVABLE_INCOMPLETELY, None)


def test_the_problems_epsilon_is_kept():
    problem = chores(cook=2, eat=1)
    problem.action("eat").add_condition(START, done(problem, "cook"))
    problem.epsilon = Fraction(1, 2)
    assert steps(problem) == [(0, "cook", 2), (Fraction(5, 2), "eat", 1)]


def test_a_plan_whose_events_are_closer_than_epsilon_is_withheld():
    problem = chores(cook=2, wash=Fraction(9, 4))
    problem.epsilon = 1
    result = solve(problem, "goalward", timeout=60)
    assert (result.status, result.plan) == (Status.UNSOLVABLE_INCOMPLETELY, None)


@pytest.mark.parametrize("metric", ["makespan", "costs"])
def test_anytime_improves_the_metric(metric):
    problem = chores(walk=9, ride=2)
    problem.clear_goals()
    problem.add_goal(done(problem, "walk") | done(problem, "ride"))
    walk, ride = problem.actions
    costs = up.MinimizeActionCosts({walk: 1, ride: 5})
    problem.add_quality_metric(up.MinimizeMakespan() if metric == "makespan" else costs)
    best = {"makespan": 2, "costs": 1}[metric]
    assert any(judged(problem, each.plan) == best for each in solutions(problem, timeout=60))


def test_the_optimal_engine_points_to_the_anytime_one():
    assert Anytime.supports(chores(cook=1).kind)
    with pytest.warns(UserWarning, match="does not support"):
        result = solve(chores(cook=1))
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "goalward-anytime" in result.log_messages[0].message


def test_a_timed_increase_is_refused_by_name():
    problem = up.Problem("rain")
    problem.add_increase_effect(BEGINNING(1), pumping(problem, 1), 1)
    result = solve(problem, "goalward")
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "must assign a constant" in result.log_messages[0].message


def random_problem(rng):
    problem = up.Problem("random")
    atoms = [
        problem.add_fluent(f"p{n}", default_initial_value=rng.random() < 0.5) for n in range(4)
    ]
    lengths = rng.choice([(1, 2, 3), (1, Fraction(4, 3), Fraction(5, 3), 0.7)])

    stock = problem.add_fluent("stock", up.IntType(0, 3), default_initial_value=1)

    def literal():
        if rng.random() < 0.15:
            return rng.choice([up.GE, up.LE])(stock, rng.choice([1, 2]))
        return rng.choice([up.And, up.Not])(rng.choice(atoms))

    for name in "abcd":
        action = up.DurativeAction(name)
        shortest = rng.choice(lengths) * rng.choice([1, 1, 1, stock + 1])
        action.set_closed_duration_interval(shortest, rng.choice([shortest, shortest + 2]))
        kinds = up.OpenTimeInterval, up.ClosedTimeInterval, up.LeftOpenTimeInterval
        for when in rng.sample(
            [START, END, *(kind(START, END) for kind in kinds)], rng.randrange(3)
        ):
            action.add_condition(when, literal() if rng.random() < 0.8 else literal() | literal())
        for when in (START, END):
            for atom in rng.sample(atoms, rng.randrange(2)):
                action.add_effect(when, atom, rng.random() < 0.5, rng.choice([True, literal()]))
        if change := rng.choice([None, action.add_increase_effect, action.add_decrease_effect]):
            change(rng.choice([START, END]), stock, 1)
        finished = problem.add_fluent(f"{name} done", default_initial_value=False)
        action.add_effect(END, finished, True)
        problem.add_action(action)
    for time in rng.sample([1, 2, Fraction(7, 3), 4], rng.randrange(3)):
        problem.add_timed_effect(BEGINNING(time), rng.choice(atoms), rng.random() < 0.5)
    if rng.random() < 0.3:
        kind = rng.choice([up.OpenTimeInterval, up.ClosedTimeInterval])
        times = [*map(BEGINNING, (0, 1, 2, 4)), FINISH()]
        problem.add_timed_goal(kind(*rng.choice([*combinations(times, 2)])), literal())
    for name in rng.sample("abcd", 2):
        problem.add_goal(done(problem, name))
    return problem


@given(st.integers(0, 10**6))
def test_plans_of_random_problems_are_valid(seed):
    problem = random_problem(random.Random(seed))
    result = solve(problem, "goalward", timeout=0.2)
    assert result.status != Status.UNSUPPORTED_PROBLEM
    if result.plan is not None:
        judged(problem, result.plan)
