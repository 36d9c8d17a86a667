"""The admissible heuristics on tasks with numbers."""

import math
import random

import pytest
from hypothesis import given
from numeric_support import action, numeric_case, task_of
from random_tasks import seeds
from solving import heuristic

from goalward.explain.audit.audit import audit
from goalward.explain.audit.initial_estimate import initial_estimate
from goalward.explain.audit.state_graph import Census
from goalward.explain.why.unprovable import obstacle_to_proof
from goalward.heuristics.catalogue import HEURISTICS, heuristic_class
from goalward.search.engine import DEAD_END
from goalward.support.budget import Budget

MINIMISE = "minimize (total-cost)"


def keeps_its_promises(task, name):
    made = heuristic(task, name)
    census = Census(made.transitions, 10**5, made, keeps_arcs=True)
    assert census.run().exhaustive or not made.transitions.is_exact
    found = audit(census, name)
    assert found.admissible or not made.admissible
    assert found.consistent or not made.consistent
    assert not [each for each in found.overestimates if each.h == math.inf]
    return found


@pytest.mark.parametrize("name", HEURISTICS)
def test_a_numeric_version_promises_what_the_classical_one_does(name):
    assert heuristic_class(name, True).promises[1:] == heuristic_class(name).promises[1:]


@given(seeds)
def test_each_heuristic_keeps_its_promises_in_every_state(seed):
    oracle, task = numeric_case(seed)
    if obstacle_to_proof(task, Budget()) is None:
        for name in HEURISTICS:
            assert keeps_its_promises(task, name).initial_h_star == oracle.cost


@given(seeds)
def test_they_do_so_where_many_repetitions_of_mixed_sizes_are_needed(seed):
    rng = random.Random(seed)

    def comparison():
        left = rng.choice(["(x)", "(y)", "(+ (x) (y))", "(- (* 2 (x)) (y))"])
        return f"({rng.choice(['>=', '>=', '>', '=', '<='])} {left} {rng.randint(0, 14)})"

    def update(may_be_plain):
        target, amount = rng.choice(["(x)", "(y)"]), rng.choice([1, 1, 2, 3, 4, 6, "(z)"])
        kind = rng.choice(["increase"] * 5 + ["decrease", "assign"])
        plain = f"({kind} {target} {amount})"
        return f"(when {comparison()} {plain})" if rng.random() < 0.2 or not may_be_plain else plain

    actions = action("gear", "(< (z) 3)", "(increase (z) 1) (p)", rng.randint(0, 3))
    for number in range(4):
        extra = rng.choice(["", "", "(p)", comparison()])
        effects = " ".join(update(not place) for place in range(rng.choice([1, 1, 2])))
        bounded = f"(<= 0 (x)) (<= (x) 12) (<= 0 (y)) (<= (y) 12) {extra}"
        actions += action(f"a{number}", bounded, effects, rng.choice([0, 1, 1, 2, 3, 7]))
    goal = f"(and {comparison()} {comparison()})"
    task = task_of(actions, "(= (x) 0) (= (y) 0) (= (z) 0)", goal, MINIMISE)
    for name in ("hmax", "lmcut"):
        keeps_its_promises(task, name)


UP = action("up", "", "(increase (x) 1)", 1)


@pytest.mark.parametrize(
    ("actions", "goal", "hmax", "lmcut"),
    [
        (UP, "(>= (x) 1000)", 1000, 1000),
        (action("up", "", "(increase (x) 3)", 2), "(> (x) 9)", 8, 8),
        (UP + action("b", "", "(increase (y) 1)", 1), "(and (>= (x) 5) (>= (y) 7))", 7, 12),
        # The cheapest precondition and the cheapest repetitions belong to different achievers.
        (
            UP + action("key", "", "(p)", 3) + action("fast", "(p)", "(increase (x) 10)", 1),
            "(>= (x) 100)",
            10,
            13,
        ),
        # An assignment that stops short of the goal still saves repetitions.
        (UP + action("set", "", "(assign (x) 10)", 1), "(>= (x) 12)", 2, 2),
        (
            action("both", "", "(increase (x) 1) (when (p) (increase (x) 1)) (p)", 1),
            "(>= (x) 10)",
            5,
            5,
        ),
        (
            action("go", "", "(increase (x) (y))", 1)
            + action("gear", "(< (y) 4)", "(increase (y) 1)", 1),
            "(>= (x) 40)",
            10,
            10,
        ),
        (action("up", "(< (x) 5)", "(increase (x) 1)", 1), "(>= (x) 7)", DEAD_END, DEAD_END),
    ],
)
def test_values(actions, goal, hmax, lmcut):
    task = task_of(actions, "(= (x) 0) (= (y) 0)", goal, MINIMISE)
    values = [initial_estimate(heuristic(task, name))[0] for name in ("hmax", "lmcut")]
    assert [v if v == DEAD_END else v * task.cost_unit for v in values] == [hmax, lmcut]
