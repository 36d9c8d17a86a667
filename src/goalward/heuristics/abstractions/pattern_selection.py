"""Chooses the patterns that add something to a saturated cost partitioning (Seipp 2019).

Two sources take turns: all small connected patterns by size, and larger ones grown by adding the
variable on which an abstract plan fails (Rovner, Sievers and Helmert 2019).
"""

import random
from collections import deque
from collections.abc import Iterator

import cython
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.projection import Projection
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.native import INFINITE, i64

from goalward.heuristics.abstractions.flaws import Trial
from goalward.heuristics.abstractions.projection_builder import ProjectionBuilder

Pattern = tuple[int, ...]  # variables, in rising order

MOST_CODES = 2_000_000  # in one pattern: 8 MB
LONGEST_QUEUE = 200_000

LEAST_WORK_PER_PATTERN = 5000  # what ProjectionBuilder spends on the smallest projection
# A pattern may have one arc for this much of its pass's work. No derivation stands behind these
# figures. Large patterns draw one of four, so that some are grown far and many a little.
WORK_PER_ARC_OF_SMALL = 100
WORK_PER_ARC_OF_LARGE = (150, 600, 2500, 10_000)
MOST_TOO_LARGE = 2  # after so many variables that make it too large, a pattern stops growing
REPEATS_PER_GOAL = 3  # growing stops once it has so often given nothing new


@cython.final
@cython.cclass
class PatternSelector:
    domain: FiniteDomain
    builder: ProjectionBuilder
    rng: random.Random
    goals: list[int]  # the facts that depend on some variable
    goal_variables: set[int]
    waiting: list[int]  # those that are next to have a pattern grown
    chosen: set[Pattern]
    dependents: dict[int, list[int]]  # None until it is needed

    def __init__(self, domain: FiniteDomain, rng: random.Random) -> None:
        self.domain, self.builder, self.rng = domain, ProjectionBuilder(domain), rng
        self.goals = [goal for goal in domain.task.goal if domain.support_of(goal).size]
        self.goal_variables = {each for goal in self.goals for each in domain.support_of(goal)}
        self.waiting, self.chosen = [], set()

    def small(self, work: i64) -> Iterator[Projection]:
        """Each that gains from the costs left by those before it, or finds dead ends.

        Each call starts again from the full costs, to find other uses for them.
        """
        budget = self.domain.budget
        stop = budget.work + work
        remaining: Longs = Longs(self.domain.costs)
        distances: Longs = Longs()
        # Each pattern waits with whether one that it extends has dead ends, which are then no news.
        queue: deque[tuple[Pattern, bool]] = deque(
            [((variable,), False) for variable in self.shuffled(self.goal_variables)]
        )
        seen = set()
        projection: Projection
        while queue and budget.work < stop:
            pattern, inherits_dead_ends = queue.popleft()
            has_dead_ends: cython.bint = inherits_dead_ends
            if pattern not in self.chosen:
                projection = self.builder.project(pattern, work // WORK_PER_ARC_OF_SMALL)
                if projection is None:
                    continue
                projection.goal_distances(remaining.data, distances)
                gains: cython.bint = False
                for h in distances.data[: distances.size]:
                    has_dead_ends |= h == INFINITE
                    gains |= 0 < h < INFINITE
                if gains or (has_dead_ends and not inherits_dead_ends):
                    projection.subtract_saturated_costs(distances, remaining.data)
                    self.chosen.add(pattern)
                    yield projection
            work_queued = len(queue) * LEAST_WORK_PER_PATTERN
            if len(queue) > LONGEST_QUEUE or work_queued > stop - budget.work:
                continue
            for variable in self.shuffled(self.neighbours(pattern)):
                larger = extended(pattern, variable)
                budget.spend(400)
                if larger not in seen and self.domain.size_of(larger) <= MOST_CODES:
                    seen.add(larger)
                    queue.append((larger, has_dead_ends))

    @cython.cfunc
    def neighbours(self, pattern: Pattern) -> set[int]:
        """The variables that the pattern's depend on, and the goals that are tied to them."""
        domain, goals = self.domain, self.goal_variables
        found: set[int] = set()
        for variable in pattern:
            causes, companions = domain.causal_neighbours(variable)
            domain.budget.spend(100 + 20 * (len(causes) + len(companions)))
            found.update(causes, goals.intersection(companions), self.dependent_goals(variable))
        return found.difference(pattern)

    @cython.cfunc
    def dependent_goals(self, variable: int) -> list[int]:
        """The goal variables whose changes depend on this one."""
        if self.dependents is None:
            self.dependents = {}
            for goal in sorted(self.goal_variables):
                for cause in self.domain.causal_neighbours(goal)[0]:
                    self.dependents.setdefault(cause, []).append(goal)
        found = self.dependents.get(variable, [])
        self.domain.budget.spend(20 * len(found))
        return found

    @cython.cfunc
    def shuffled(self, variables: set[int]) -> list[int]:
        return self.rng.sample(sorted(variables), len(variables))

    def large(self, work: i64, samples: Longs) -> Iterator[Projection]:
        """Each is grown for one goal, and for the way there from one of the sample states."""
        domain, words = self.domain, self.domain.transitions.layout.words
        stop = domain.budget.work + work
        repeats = 0
        while domain.budget.work < stop and repeats < REPEATS_PER_GOAL * len(self.goals):
            most_arcs = work // self.rng.choice(WORK_PER_ARC_OF_LARGE)
            self.waiting = self.waiting or self.rng.sample(self.goals, len(self.goals))
            goal = self.waiting.pop()
            first = words * self.rng.choice([0, self.rng.randrange(samples.size // words)])
            start = Longs([samples[first + word] for word in range(words)])
            seed = self.builder.project((self.rng.choice(list(domain.support_of(goal))),), work)
            repeats += 1
            projection: Projection
            for projection in self.grown(seed, goal, start, most_arcs, stop) if seed else ():
                if projection.pattern not in self.chosen:
                    self.chosen.add(projection.pattern)
                    repeats = 0
                    yield projection

    @cython.cfunc
    def goals_on(self, variables: set[int]) -> Ints:
        self.domain.budget.spend(100 * len(self.goals))
        return Ints([g for g in self.goals if not variables.isdisjoint(self.domain.support_of(g))])

    @cython.cfunc
    def grown(
        self, projection: Projection, goal: int, start: Longs, most_arcs: i64, stop: i64
    ) -> list[Projection]:
        """Add the variable of one flaw after another. Other goals come in once this one is met.

        Give the last pattern, and each before it that made the way dearer.
        """
        domain, tried = self.domain, set(projection.pattern)
        found, dearest, n_too_large = [], 0, 0
        while n_too_large < MOST_TOO_LARGE and domain.budget.work < stop:
            pattern = projection.pattern
            trial = Trial(domain, projection, start, tried)
            blamed = trial.flaws(domain.costs)
            if trial.cost > dearest:
                found.append(projection)
                dearest = trial.cost
            if blamed == []:
                blamed = (
                    trial.missed(Ints([goal]))
                    or trial.missed(self.goals_on(set(pattern)))
                    or trial.missed(self.goals_on(self.neighbours(pattern)))
                )
            if not blamed:
                break
            variable = self.rng.choice(blamed)
            tried.add(variable)
            pattern, larger = extended(pattern, variable), None
            if domain.size_of(pattern) <= MOST_CODES:
                larger = self.builder.project(pattern, most_arcs)
            n_too_large += larger is None
            projection = larger or projection
        return [*found, projection]


@cython.cfunc
def extended(pattern: Pattern, variable: int) -> Pattern:
    return tuple(sorted((*pattern, variable)))
