"""forbid, max_cost and diverse, against the oracle."""

import copy
import math
import random
import re
from fractions import Fraction

import pytest
from command_support import DOMAINS, SUSSMAN
from hypothesis import assume, given, settings
from oracle import Oracle, TooManyStates
from random_tasks import any_problem, numeric_problem, seeds
from solving import grounded

import goalward
from goalward.api.questions.why_not import why_not
from goalward.api.runs import by_size, large_alternatives
from goalward.explain.why.unprovable import obstacle_to_proof
from goalward.support.budget import Budget

N_NUMERIC = settings().max_examples  # tasks, which the tests share as they are slow to make
TOWN = DOMAINS / "delivery" / "town.pddl"


def case(seed):
    """A task whose costs can be proved, its oracle, and dice."""
    problem = any_problem(seed) if seed % 7 > 1 else numeric_problem(seed % N_NUMERIC)
    try:
        oracle = Oracle(problem, 300)
    except TooManyStates:
        assume(False)
    assume(not obstacle_to_proof(grounded(problem), Budget()))
    return goalward.Task(problem, ()), oracle, random.Random(seed)


def some_pattern(oracle, rng):
    """As text, and as a test of a step."""
    steps = sorted({step for arcs in oracle.arcs.values() for step in arcs})
    assume(steps)
    name, *objects = rng.choice(steps)[1:-1].split()
    words = [name, *(rng.choice([word, "*"]) for word in objects)]

    def matches(step):
        own = step[1:-1].split()
        return own[0] == name and all(a in ("*", b) for a, b in zip(words, own, strict=True))

    return f"({' '.join(words)})", matches


def cheapest_without(oracle, is_forbidden):
    oracle = copy.copy(oracle)
    oracle.arcs = {
        state: {step: arc for step, arc in arcs.items() if not is_forbidden(step)}
        for state, arcs in oracle.arcs.items()
    }
    return oracle.base_cost + oracle.distances(lambda cost: cost)[oracle.initial]


def cheapest_with(oracle, matches):
    """The cheapest way to a matching step, and on from there."""
    reach, pending = {oracle.initial: oracle.base_cost}, [oracle.initial]
    for state in pending:
        for cost, after in oracle.arcs[state].values():
            if reach[state] + cost < reach.get(after, math.inf):
                reach[after] = reach[state] + cost
                pending.append(after)
    totals = [
        reach[state] + cost + oracle.distance[after]
        for state, arcs in oracle.arcs.items()
        for step, (cost, after) in arcs.items()
        if matches(step)
    ]
    return min(totals, default=math.inf)


@given(seeds)
def test_forbidding_steps_leaves_exactly_the_plans_without_them(seed):
    task, oracle, rng = case(seed)
    patterns, tests = zip(*(some_pattern(oracle, rng) for _ in range(2)), strict=True)

    def is_forbidden(step):
        return any(matches(step) for matches in tests)

    result, best = task.solve(forbid=patterns, optimal=True), cheapest_without(oracle, is_forbidden)
    assert result.restriction.startswith(f"without {patterns[0]}")
    if best == math.inf:
        assert result.status == "unsolvable"
        assert result.diagnostics[-1].message.startswith(f"no plan exists {result.restriction}: ")
        assert "MATCHES" not in result.diagnostics[-1].message
    else:
        assert (result.cost, result.optimal) == (best, True)
        assert oracle.replay(result.plan) == best
        assert not any(map(is_forbidden, result.plan))


@pytest.mark.parametrize(
    "options", [{}, {"optimal": True}, {"anytime": True}, {"search": "astar"}, {"search": "greedy"}]
)
@settings(max_examples=settings().max_examples // 2)
@given(seeds)
def test_a_plan_is_found_exactly_if_one_is_within_the_cost(options, seed):
    task, oracle, rng = case(seed)
    # For greedy the bound becomes a goal, which is not exact if it has many digits.
    assume(oracle.cost < 1000 and Fraction(oracle.cost).denominator < 1000)
    assume(options.get("search") != "greedy" or seed % 4 != 3)
    bound = oracle.cost + rng.choice([-1, Fraction(-1, 4), 0, 0, 1])
    result = task.solve(max_cost=bound, **options)
    if bound < oracle.cost:
        assert result.status == "unsolvable"
        assert result.diagnostics[-1].message.startswith("no plan exists at a cost of at most ")
    else:
        assert oracle.replay(result.plan) == result.cost <= bound
        assert not result.optimal or result.cost == oracle.cost


@given(seeds)
def test_diverse_plans_are_valid_differ_and_are_as_many_as_can_be(seed):
    task, oracle, rng = case(seed)
    assume(oracle.cost < math.inf)
    options = rng.choice([{}, {"optimal": True}, {"max_cost": oracle.cost + 2}])
    most = oracle.cost if "optimal" in options else options.get("max_cost")
    result = task.solve(diverse=4, **options)
    assert (result.plan, result.cost) == result.plans[0][:2]
    for each in result.plans:
        assert oracle.replay(each.plan) == each.cost
        assert most is None or each.cost <= most
    assert len({tuple(sorted(each.plan)) for each in result.plans}) == len(result.plans)
    assert 4 >= len(result.plans) >= len(task.solve(top=4, max_cost=most).plans)
    assert bool(result.diagnostics) == (len(result.plans) < 4)


@given(seeds)
def test_why_not_gives_the_cheapest_plan_with_the_step_or_a_reason(seed):
    _, oracle, rng = case(seed)
    pattern, matches = some_pattern(oracle, rng)
    answer, best = why_not(oracle.problem, pattern, Budget()), cheapest_with(oracle, matches)
    if best == math.inf:
        assert answer.status == "impossible"
        assert ("is lost after it" in answer.reason) == (oracle.cost < math.inf)
    else:
        assert (answer.cost, answer.extra_cost) == (best, best - oracle.cost)
        assert answer.optimal and answer.best_optimal
        assert oracle.replay(answer.plan) == best
        assert answer.uses == [n for n, step in enumerate(answer.plan, start=1) if matches(step)]


OVEN = (
    """(define (domain d) (:predicates (raw ?x) (baked ?x) (burnt ?x) (fits ?x))
    (:functions (heat ?x) (total-cost))
    (:action bake :parameters (?x) :precondition (and (raw ?x) (fits ?x))
      :effect (and (not (raw ?x)) (baked ?x)))
    (:action burn :parameters (?x) :precondition (raw ?x)
      :effect (and (not (raw ?x)) (burnt ?x) (increase (total-cost) (heat ?x)))))""",
    """(define (problem p) (:domain d) (:objects bun ox)
    (:init (raw bun) (raw ox) (fits bun) (= (heat bun) 1) (= (total-cost) 0))
    (:goal (baked bun)) (:metric minimize (total-cost)))""",
)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("(bake ox)", "the precondition (fits ox) can never hold"),
        ("(burn bun)", "it can be applied, but the goal (baked bun) is lost after it"),
        ("(burn ox)", "wherever its precondition holds, one of its effects is undefined"),
    ],
)
def test_why_not_names_the_obstacle(action, reason):
    answer = why_not(goalward.load(*OVEN)._problem, action, Budget())
    assert answer.summary.startswith(f"No plan uses {action}: {reason}")


def test_why_not_claims_no_proof_that_it_had_no_time_for(monkeypatch):
    monkeypatch.setattr("goalward.api.questions.why_not.PROOF", 1)
    monkeypatch.setattr("goalward.api.questions.why_not.IMPROVEMENT", 1)
    answer = why_not(goalward.load(SUSSMAN)._problem, "(stack c b)", Budget())
    assert (answer.status, answer.optimal, answer.best_optimal) == ("usable", False, False)
    assert answer.summary.endswith("Neither is proved optimal.")


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("(stak a b)", "there is no action 'stak'; did you mean 'stack'?"),
        ("(stack a z)", "there is no object 'z'; the objects are a, b and c"),
        ("(stack a)", "stack takes 2 arguments, as in (stack ?block ?to)"),
        ("(stack ?x b)", "write * for any object, in place of ?x"),
        ("(* a b c)", "no action takes 3 arguments"),
        ("(stack a b) (stack b a)", "is not a step"),
        ("", "is not a step"),
    ],
)
def test_a_bad_pattern_is_refused_with_a_hint(pattern, hint):
    with pytest.raises(goalward.OptionError, match=re.escape(hint)):
        goalward.solve(SUSSMAN, forbid=pattern)


@pytest.mark.parametrize("pattern", ["unstack", "(UNSTACK * a)", "unstack c a", "(* c a)"])
def test_the_forbidden_step_is_named_as_the_cause(pattern):
    message = goalward.solve(SUSSMAN, forbid=pattern).diagnostics[-1].message
    assert message.endswith("(unstack c a) would add (clear a), but is forbidden")


def test_a_forbidden_step_is_named_before_a_route_that_was_never_open():
    message = goalward.solve(TOWN, forbid="(drive * * harbour)").diagnostics[-1].message
    assert message.endswith("would add (at van1 harbour), but is forbidden")


def test_a_pattern_with_the_wrong_types_gets_a_warning():
    task = goalward.load(TOWN)
    place = task.solve().steps[0].arguments[-1]
    result = task.solve(forbid=f"(drive {place} * *)")
    assert result.solved
    assert "forbids nothing: drive needs ?van of type van" in result.diagnostics[0].message


def test_a_restriction_does_not_stay_with_a_loaded_task():
    task = goalward.load(TOWN)
    best = task.solve(optimal=True)
    assert best.plan[-1] not in (task.solve(forbid=best.steps[-1]).plan or ())
    assert task.solve(optimal=True).plan == best.plan
    assert (best.plans, best.restriction) == (None, None)


def test_a_float_bound_means_its_decimal():
    domain = "(define (domain d) (:predicates (p)) (:functions (total-cost)) (:action a :effect "
    domain += "(and (p) (increase (total-cost) 0.3))))"
    problem = "(define (problem p) (:domain d) (:goal (p)) (:metric minimize (total-cost)))"
    assert goalward.solve(domain, problem, max_cost=0.3).cost == Fraction(3, 10)


def fleet(size):
    """Any of the robots can do any of the jobs."""
    domain = """(define (domain d) (:types robot job) (:predicates (done ?j - job) (up ?r - robot))
      (:action wake :parameters (?r - robot) :effect (up ?r))
      (:action do :parameters (?r - robot ?j - job) :precondition (up ?r) :effect (done ?j)))"""
    robots, jobs = (" ".join(f"{kind}{n}" for n in range(size)) for kind in "rj")
    goal = " ".join(f"(done {job})" for job in jobs.split())
    return domain, (
        f"(define (problem p) (:domain d) (:objects {robots} - robot {jobs} - job) (:init)"
        f"(:goal (and {goal})))"
    )


@pytest.mark.parametrize("options", [{}, {"optimal": True}, {"max_cost": 7}])
def test_diverse_plans_share_no_step_where_none_is_needed_twice(options):
    plans = goalward.solve(*fleet(6), diverse=5, **options).plans
    steps = [step for each in plans for step in each.plan]
    assert len(plans) == 5
    assert len(steps) == len(set(steps))


def test_a_large_task_gets_its_alternatives_without_grounding(monkeypatch):
    for module in (by_size, large_alternatives):
        monkeypatch.setattr(module, "LARGE", 10)
    result = goalward.solve(*fleet(8), diverse=3, forbid="(do r0 *)", max_cost=30)
    assert result.actions is None
    assert len({tuple(sorted(each.plan)) for each in result.plans}) == 3
    for each in result.plans:
        assert goalward.validate(*fleet(8), each.plan).valid
        assert not any(step.startswith("(do r0 ") for step in each.plan)


def test_diverse_plans_take_the_copy_of_an_action_that_applies(monkeypatch):
    monkeypatch.setattr("goalward.planners.diverse.MOST_TRIES", 0)  # so all come from nearby
    task = goalward.load(DOMAINS / "river" / "food-chain.pddl")
    plans = task.solve(diverse=5).plans
    assert [task.validate(each.plan).valid for each in plans] == [True] * 5
