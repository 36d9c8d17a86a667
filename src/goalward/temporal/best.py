"""The best schedule so far. Only one that the validator accepts can become it."""

from collections.abc import Callable
from typing import NamedTuple

from goalward.frontend.model import TOTAL_TIME, Number, Problem
from goalward.frontend.schedule import TimedStep
from goalward.plans.incumbent import ELIMINATION
from goalward.plans.shortening import without_needless_actions
from goalward.temporal.sequences import Sequence, scheduled, spend
from goalward.temporal.stage import Stage, Workshop
from goalward.validation.schedules import validate_schedule
from goalward.validation.verdict import Verdict

WORK_PER_STEP = 50_000  # of the validator


class Schedule(NamedTuple):
    steps: list[TimedStep]
    verdict: Verdict
    stage: Stage
    sequence: Sequence


Rating = tuple[Number, ...]  # the less the better


class Best:
    """By the metric and then the makespan or, without a metric, by the makespan."""

    def __init__(self, problem: Problem, on_better: Callable[[Schedule], None]) -> None:
        self._problem, self._on_better = problem, on_better
        metric = problem.metric
        self.is_by_makespan = metric is None or (
            not metric.maximises and getattr(metric.expression, "name", None) == TOTAL_TIME
        )
        self.schedule: Schedule | None = None
        self.rating: Rating | None = None

    def offer(self, workshop: Workshop, actions: list[int]) -> tuple[Rating, Sequence] | None:
        """The plan without its needless steps, and how good it is. None if it has no schedule."""
        fewer = without_needless_actions(workshop.transitions, actions, ELIMINATION)
        rated = self._rated(workshop, fewer)
        if len(fewer) < len(actions) and not (rated and self.is_by_makespan):
            whole = self._rated(workshop, actions)
            if whole and not (rated and rated[0] <= whole[0]):
                return whole
        return rated

    def _rated(self, workshop: Workshop, actions: list[int]) -> tuple[Rating, Sequence] | None:
        sequence = scheduled(workshop.timeline, actions)
        if sequence is None:
            return None
        rating: Rating = (sequence.makespan, len(actions))
        if self.is_by_makespan and self.rating and rating >= self.rating:
            return rating, sequence
        budget, steps = workshop.transitions.budget, workshop.stage.steps_of(sequence)
        spend(budget, WORK_PER_STEP * len(steps))
        verdict = validate_schedule(self._problem, steps, budget.poll)
        if not verdict.valid:  # a conditional effect or a rounded duration has gone another way
            return None
        rating = rating if self.is_by_makespan else (verdict.cost, *rating)
        if self.rating is None or rating < self.rating:
            self.schedule, self.rating = Schedule(steps, verdict, workshop.stage, sequence), rating
            self._on_better(self.schedule)
        return rating, sequence
