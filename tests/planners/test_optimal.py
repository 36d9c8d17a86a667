"""Each pruning rule, alone and combined, must keep a cheapest plan."""

import math
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from oracle import Oracle
from random_tasks import any_problem, moving_text, parse, seeds, variables_text
from solving import grounded, search

from goalward.heuristics.abstractions.lookup_tables import TableLookup
from goalward.heuristics.abstractions.saturated_costs import TableBuilder
from goalward.heuristics.landmarks.hplus import OptimalRelaxation
from goalward.heuristics.landmarks.lmcut import LandmarkCut
from goalward.planners import optimal
from goalward.plans.plan import outcome_of
from goalward.search.engine import Counts
from goalward.search.engines.best_first import BestFirst
from goalward.search.pruning.automorphisms import find_symmetries
from goalward.search.pruning.stubborn_sets import StubbornSets
from goalward.simplify.dominance import without_dominated
from goalward.simplify.h2 import find_mutexes, without_dead_actions
from goalward.simplify.pipeline import pruned
from goalward.states.successors import Transitions
from goalward.support.budget import Budget

PLENTY = 10**9
SHRINKERS = {
    "none": lambda task: (task, None),
    "h2": lambda task: (after_h2(task), None),
    "dominance": lambda task: (without_dominated(task, Budget(), PLENTY), None),
    "all": lambda task: pruned(task, Budget(), PLENTY),
}


def after_h2(task):
    return without_dead_actions(task, Budget(), find_mutexes(task, Budget(), PLENTY))


def patterns(transitions, pairs):
    heuristic = TableLookup(transitions)
    heuristic.adopt(TableBuilder(transitions, pairs).improve(500_000))
    return heuristic


def check_every_combination(problem):
    """Returns which rules made a difference."""
    oracle, whole = Oracle(problem), grounded(problem)
    effective = set()
    for name, shrink in SHRINKERS.items():
        task, pairs = shrink(whole)
        if task.n_actions < whole.n_actions and oracle.cost < math.inf:
            effective.add(name)
        transitions = Transitions(task, Budget())
        symmetries = find_symmetries(transitions)
        shared = patterns(transitions, pairs)
        generated = {}
        for use_stubborn, use_symmetries in product([False, True], repeat=2):
            for heuristic in (
                LandmarkCut(transitions),
                OptimalRelaxation(transitions),
                shared,
                None,
            ):
                counts = Counts()
                engine = BestFirst(
                    transitions,
                    heuristic,
                    counts,
                    stubborn=StubbornSets(transitions) if use_stubborn else None,
                    symmetries=symmetries if use_symmetries else None,
                )
                ending = engine.run()
                assert engine.optimal
                oracle.check(outcome_of(ending))
            generated[use_stubborn, use_symmetries] = counts.generated
        for rule, key in (("stubborn", (True, False)), ("symmetries", (False, True))):
            if generated[key] < generated[False, False]:
                effective.add(rule)
    return effective


@given(seeds)
def test_pruning_keeps_the_optimal_cost(seed):
    check_every_combination(any_problem(seed))


def test_the_random_tasks_give_every_rule_something_to_prune():
    tally = Counter()
    for seed in range(12):
        tally.update(check_every_combination(parse(*moving_text(seed))))
    assert all(tally[rule] for rule in ("dominance", "stubborn", "symmetries")), tally


def check_h2(problem):
    """Every action on any plan's path must stay. Returns whether a solvable task lost some."""
    oracle, task = Oracle(problem), grounded(problem)
    smaller = after_h2(task)
    useful = {
        action
        for arcs in oracle.arcs.values()
        for action, (_, after) in arcs.items()
        if oracle.distance[after] < math.inf
    }
    assert useful <= {smaller.action_name(action) for action in range(smaller.n_actions)}
    return oracle.cost < math.inf and smaller.n_actions < task.n_actions


@given(seeds)
def test_h2_removes_only_dead_actions(seed):
    check_h2(any_problem(seed))


def test_the_random_tasks_give_h2_something_to_prune():
    assert sum(check_h2(parse(*variables_text(seed))) for seed in range(300)) >= 30


@given(seeds)
def test_the_whole_optimal_planner_with_very_short_turns(seed):
    problem = any_problem(seed)
    oracle = Oracle(problem)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(optimal, "FIRST_TURN", 1)
        patch.setattr(optimal, "PATIENCE", [0, PLENTY][seed % 2])
        pruning = [100, 3000, PLENTY][seed % 3]
        patch.setattr(optimal, "OPTIMAL", optimal.OPTIMAL._replace(pruning=pruning))
        outcome, counts = search(task := grounded(problem), optimal=True)
    oracle.check(outcome)
    assert outcome.unsolvable or outcome.plan.optimal
    assert counts.lower_bound * task.cost_unit <= oracle.cost
