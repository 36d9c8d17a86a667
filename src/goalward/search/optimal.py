"""The planner's own way to a cheapest plan. Effort grows in step with the task.

A short A* with LM-cut answers easy tasks. Then the task is pruned, and two A* searches take turns
on it: one with LM-cut, and one with pattern databases that grow between its turns. The one that
has proved the higher bound gets most of the time.
"""

from collections.abc import Iterator
from typing import Any

from goalward.core.budget import Budget
from goalward.core.stubborn import StubbornSets
from goalward.core.task import Task
from goalward.core.transitions import Transitions
from goalward.heuristics.lmcut import LandmarkCut
from goalward.search.best_first import BestFirst
from goalward.search.engine import UNKNOWN, Counts

FIRST_TRY = 10_000_000
PRUNING = 400_000_000
FIRST_TURN = 20_000_000
LONGEST_BUILD = 400_000_000
N_SAMPLES = 300
# LM-cut's share when its bound is behind, level or ahead. The patterns' is 3, building included.
CUT_SHARES = {-1: 1 / 16, 0: 1 / 2, 1: 6}


def _take_turn(engine: Any, work: int) -> Any:
    try:
        return engine if engine.run(work) else None
    finally:
        engine.counts.expanded_below_cost = UNKNOWN  # it means nothing across several searches


def optimal_turns(task: Task, budget: Budget, counts: Counts, seed: int) -> Iterator[Any]:
    """Yields None after each turn, and at last the engine that has ended."""
    transitions = Transitions(task, budget)
    by_cuts = BestFirst(transitions, LandmarkCut(transitions), counts)
    yield by_cuts if by_cuts.run(FIRST_TRY) else None

    # Imported here, so that easy tasks do not wait for them.
    from goalward.heuristics.partitioning import CostPartitioning
    from goalward.search.automorphisms import find_symmetries
    from goalward.search.pruning import pruned

    task, pairs = pruned(task, budget, PRUNING)
    transitions = Transitions(task, budget)
    symmetries = find_symmetries(transitions)
    partitioning = CostPartitioning(transitions, pairs, seed, build=False)
    by_cuts, by_patterns = (
        BestFirst(
            transitions, each, counts, stubborn=StubbornSets(transitions), symmetries=symmetries
        )
        for each in (LandmarkCut(transitions), partitioning)
    )
    turn = cuts_turn = FIRST_TURN
    samples = partitioning.walk()
    while True:
        yield _take_turn(by_cuts, cuts_turn)
        partitioning.improve(min(turn, LONGEST_BUILD), samples)
        by_patterns.reconsider()
        yield _take_turn(by_patterns, 2 * turn)
        samples = by_patterns.sample(N_SAMPLES)
        turn *= 2
        lead = by_cuts.top_key - by_patterns.top_key
        cuts_turn = int(turn * CUT_SHARES[(lead > 0) - (lead < 0)]) + 1
