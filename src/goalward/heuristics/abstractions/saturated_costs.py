"""Builds ever better lookup tables: more abstractions, and orders that suit some sample states."""

import random
from collections.abc import Iterator
from itertools import chain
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

# Found by trial. Integers give the same shares on any machine.
FINDING, TRADING = 55, 60  # per cent of a round's work, and then of what is left
FIRST_SHARES = {"small": 300, "large": 250, "landmarks": 350, "all goals": 100}  # of the finding
KINDS = {"projections": ("small", "large"), "cartesian": ("landmarks", "all goals")}


class TableBuilder:
    def __init__(
        self,
        transitions: Transitions,
        mutexes: Any = None,
        seed: int = 0,
        without: frozenset[str] = frozenset(),
    ) -> None:
        """Naming "projections", "cartesian" or "trades" in `without` switches that part off."""
        self._may_trade = "trades" not in without
        sources = [name for kind in KINDS if kind not in without for name in KINDS[kind]]
        self._shares = {name: FIRST_SHARES[name] for name in sources}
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
        finding, total = work * FINDING // 100, sum(self._shares.values())
        found: dict[str, list[Any]] = {source: [] for source in self._shares}
        for source, share in self._shares.items():
            for abstraction in self._abstractions(source, finding * share // total, states, values):
                if partitioner.stored > MOST_STORED or len(partitioner) > MOST_ABSTRACTIONS:
                    break
                partitioner.add(abstraction)
                found[source].append(abstraction)
        left = max(stop - budget.work, 0)
        trading = left * TRADING // 100 if self._may_trade else 0
        partitioner.improve(values, left - trading, trading)
        self._reward({source: partitioner.worth_of(found[source]) for source in found})
        return partitioner.tables()

    def _abstractions(self, source: str, work: int, states: Longs, values: Any) -> Iterator[Any]:
        if source == "small":
            # A short pass first, whose patterns are smaller and so more.
            return chain(self._patterns.small(work // 5), self._patterns.small(work * 4 // 5))
        if source == "large":
            return self._patterns.large(work, states)
        if source == "landmarks":
            return self._subtasks.for_each_landmark(work, values)
        return self._subtasks.for_all_goals(work, values)

    def _reward(self, worth: dict[str, int]) -> None:
        """Half of a source's share stays, a sixth is as at first, and a third follows its worth."""
        for source, share in self._shares.items():
            earned = 1000 * worth[source] // sum(worth.values()) if any(worth.values()) else share
            self._shares[source] = (3 * share + FIRST_SHARES[source] + 2 * earned) // 6


class CostPartitioning(TableLookup):
    """Its tables are built once."""

    promises = Promises(Features.NUMERIC, admissible=True, consistent=True)

    def __init__(self, transitions: Transitions) -> None:
        super().__init__(transitions)
        work = min(WORK_PER_ACTION * (transitions.task.n_actions + 1), MOST_WORK)
        self.adopt(TableBuilder(transitions).improve(work))
