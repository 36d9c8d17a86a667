"""The best schedule so far. Only one that the validator accepts can become it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from goalward.frontend.model import TOTAL_TIME, Number, Problem
from goalward.frontend.schedule import TimedStep
from goalward.plans.incumbent import ELIMINATION
from goalward.plans.shortening import without_needless_actions
from goalward.temporal.compiling.compilation import Role
from goalward.temporal.scheduling.sequences import Sequence, scheduled
from goalward.temporal.stage import Stage, Workshop
from goalward.validation.schedules import validate_schedule
from goalward.validation.verdict import Verdict

WORK_PER_STEP = 50_000  # of the validator


class Schedule(NamedTuple):
    steps: list[TimedStep]
    verdict: Verdict
    stage: Stage


class Rating(NamedTuple):
    """The less the better."""

    tardiness: int
    cost: Number  # by the metric or, if that is time alone or there is none, the makespan
    makespan: int
    length: int


class Rated(NamedTuple):
    rating: Rating
    sequence: Sequence


class Best:
    """By the metric and then the makespan or, without a metric, by the makespan."""

    def __init__(self, problem: Problem, on_better: Callable[[Schedule], None]) -> None:
        self._problem, self._on_better = problem, on_better
        metric = problem.metric
        self.is_by_makespan = metric is None or (
            not metric.maximises and getattr(metric.expression, "name", None) == TOTAL_TIME
        )
        self.may_gain = not self.is_by_makespan  # in what the metric reads besides time
        self.schedule: Schedule | None = None
        self.rated: Rated | None = None

    def offer(self, workshop: Workshop, actions: list[int]) -> Rated | None:
        """The plan without its needless steps, and how good it is. None if it has no schedule."""
        results = []
        for candidate in _shortenings(workshop, actions):
            if rated := self._rate(workshop, candidate):
                results.append(rated)
                if not rated.rating.tardiness:
                    break
        return min(results, key=lambda rated: rated.rating, default=None)

    def adopt(self, schedule: Schedule, rated: Rated) -> None:
        """Take a valid schedule, if it is better."""
        if self._is_better(rated.rating):
            self.schedule, self.rated = schedule, rated
            self._on_better(schedule)

    def _rate(self, workshop: Workshop, actions: list[int]) -> Rated | None:
        sequence = scheduled(workshop.timeline, actions)
        if sequence is None:
            return None
        rating = Rating(sequence.tardiness, sequence.makespan, sequence.makespan, len(actions))
        if rating.tardiness or (self.is_by_makespan and not self._is_better(rating)):
            return Rated(rating, sequence)
        budget, steps = workshop.transitions.budget, workshop.stage.steps_of(sequence)
        budget.charge(WORK_PER_STEP * len(steps))
        verdict = validate_schedule(self._problem, steps, budget.poll)
        if not verdict.valid:  # a conditional effect or a rounded duration has gone another way
            return None
        rated = Rated(
            rating if self.is_by_makespan else rating._replace(cost=verdict.cost), sequence
        )
        self.adopt(Schedule(steps, verdict, workshop.stage), rated)
        return rated

    def _is_better(self, rating: Rating) -> bool:
        return self.rated is None or rating < self.rated.rating


def _shortenings(workshop: Workshop, actions: list[int]) -> Iterator[list[int]]:
    """The shortest first. A step that the goal does not need may still make room in time."""
    fewer = without_needless_actions(workshop.transitions, actions, ELIMINATION)
    yield fewer
    if len(fewer) == len(actions):
        return
    if workshop.stage.compilation.first_timed:
        with_timed, rest = [], fewer[::-1]
        for action in actions:
            if rest[-1:] == [action]:
                with_timed.append(rest.pop())
            elif workshop.stage.origin_of(action).role is Role.TIMED:
                with_timed.append(action)
        if len(fewer) < len(with_timed) < len(actions):
            yield with_timed
    yield actions
