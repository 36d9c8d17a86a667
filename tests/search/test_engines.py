import math

import pytest
from hypothesis import given
from oracle import Oracle
from random_tasks import any_problem, seeds
from solving import grounded, heuristic, search

from goalward.core import relevance
from goalward.heuristics.table import HEURISTICS
from goalward.search.table import ENGINES


@pytest.fixture(autouse=True)
def _small_tasks_are_pruned_like_large_ones(monkeypatch):
    monkeypatch.setattr(relevance, "BY_HAND", 4)


@given(seeds)
def test_every_engine_with_every_heuristic_tells_the_truth(seed):
    problem = any_problem(seed)
    oracle, task = Oracle(problem), grounded(problem)
    for name in HEURISTICS:
        admissible = heuristic(task, name).admissible
        for engine in ENGINES:
            for reopen in (True, False):
                outcome, counts = search(task, search=engine, heuristic=name, reopen=reopen)
                oracle.check(outcome)
                assert counts.lower_bound * task.cost_unit <= oracle.cost
                if outcome.plan and engine == "bfs":
                    assert len(outcome.plan.steps) == oracle.length
                if outcome.plan and (engine == "ucs" or (engine == "astar" and reopen)):
                    assert outcome.plan.optimal == (admissible or engine == "ucs")


@pytest.mark.parametrize("optimal", [False, True])
@given(seeds)
def test_the_planners_own_configurations_tell_the_truth(optimal, seed):
    problem = any_problem(seed)
    oracle = Oracle(problem)
    outcome, _ = search(grounded(problem), optimal=optimal)
    oracle.check(outcome)
    if optimal and oracle.cost < math.inf:
        assert outcome.plan.optimal
