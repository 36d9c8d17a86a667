"""Builds ever better lookup tables: more abstractions, and orders that suit some sample states."""

import random
from collections.abc import Iterator
from typing import Any

from goalward.heuristics.abstractions.finite_domain import FiniteDomain
from goalward.heuristics.abstractions.lookup_tables import TableLookup, Tables
from goalward.heuristics.abstractions.partitioning import Partitioner
from goalward.heuristics.abstractions.pattern_selection import PatternSelector
from goalward.heuristics.abstractions.random_walks import random_walks
from goalward.heuristics.abstractions.subtasks import SubtaskSelector
from goalward.heuristics.promises import Promises
from goalward.states.successors import Transitions
from goalward.support.buffers import Longs
from goalward.task.features import Features

# When they are built once, as --heuristic scp: in step with the task, and under a second.
WORK_PER_ACTION = 100_000
MOST_WORK = 500_000_000

# Bounds on memory, and on what one evaluation may cost.
MOST_STORED = 50_000_000  # words
MOST_ABSTRACTIONS = 3000

# Per cent of a round's work, found by trial. The last two also get what the others leave.
SMALLEST, SMALL, LARGE, LANDMARKS, ALL_GOALS, ORDERS, TRADES = 3, 13, 14, 19, 6, 18, 27


class TableBuilder:
    def __init__(
        self,
        transitions: Transitions,
        mutexes: Any = None,
        seed: int = 0,
        without: frozenset[str] = frozenset(),
    ) -> None:
        """Naming "projections", "cartesian" or "trades" in `without` switches that part off."""
        self._without = without
        # It tries out paths of its own, and what it rounds on them must not spoil a search's proof.
        self._transitions = transitions.fork(transitions.budget)
        domain = self._domain = FiniteDomain(self._transitions, mutexes)
        self._rng = random.Random(seed)
        self._patterns = PatternSelector(domain, self._rng)
        self._subtasks = SubtaskSelector(domain, self._rng)
        self._partitioner = Partitioner(domain, self._rng)

    def improve(self, work: int, samples: Longs | None = None) -> Tables:
        """The samples are states, end to end, and the first is s0. Random walks can stand in."""
        partitioner, budget = self._partitioner, self._transitions.budget
        stop = budget.work + work
        states = samples or random_walks(self._transitions, self._rng)
        values = self._domain.values_in(states)
        for abstraction in self._abstractions(work // 100, states, values):
            partitioner.add(abstraction)
            if partitioner.stored > MOST_STORED or len(partitioner) > MOST_ABSTRACTIONS:
                break
        left = max(stop - budget.work, 0)
        trading = 0 if "trades" in self._without else left * TRADES // (ORDERS + TRADES)
        partitioner.improve(values, left - trading, trading)
        return partitioner.tables()

    def _abstractions(self, percent: int, states: Longs, values: list[Any]) -> Iterator[Any]:
        if "projections" not in self._without:
            yield from self._patterns.small(SMALLEST * percent)
            yield from self._patterns.small(SMALL * percent)
            yield from self._patterns.large(LARGE * percent, states)
        if "cartesian" not in self._without:
            yield from self._subtasks.for_each_landmark(LANDMARKS * percent, values)
            yield from self._subtasks.for_all_goals(ALL_GOALS * percent, values)


class CostPartitioning(TableLookup):
    """Its tables are built once."""

    promises = Promises(Features.NUMERIC, admissible=True, consistent=True)

    def __init__(self, transitions: Transitions) -> None:
        super().__init__(transitions)
        work = min(WORK_PER_ACTION * (transitions.task.n_actions + 1), MOST_WORK)
        self.adopt(TableBuilder(transitions).improve(work))
