"""The verdict on a plan for a temporal task."""

from collections.abc import Sequence

from goalward.frontend.model import Number, Problem
from goalward.frontend.schedule import TimedStep, makespan, show_time
from goalward.validation.execution import Execution, Failure
from goalward.validation.failures import name_of, why_failed, why_goal_unmet
from goalward.validation.meter import Meter
from goalward.validation.reasons import undefined_metric
from goalward.validation.replay import MAX_READINGS, TooManyReadings
from goalward.validation.timeline import Happening
from goalward.validation.updates import TooLarge
from goalward.validation.verdict import (
    STEPS_PER_POLL,
    Interpretation,
    Locator,
    Poll,
    Verdict,
    accepted,
    goal_unmet,
    no_verdict,
    nowhere,
    unrated,
)


def validate_schedule(
    problem: Problem, steps: Sequence[TimedStep], poll: Poll | None = None
) -> Verdict:
    """The steps may come in any order. What `poll` raises stops the work."""
    return interpret_schedule(problem, steps, poll, nowhere).verdict


def interpret_schedule(
    problem: Problem, steps: Sequence[TimedStep], poll: Poll | None, locate: Locator
) -> Interpretation:
    """Raises UnsupportedError past a limit.

    Where steps have several readings, they are tried in turn until one is valid. If none is, the
    verdict is that of the one that came furthest.
    """
    picks: list[int] | None = []
    rejections: list[tuple[int, Verdict]] = []
    while picks is not None:
        if len(rejections) == MAX_READINGS:
            raise no_verdict(TooManyReadings(), locate, len(steps) - 1)
        execution = Execution(problem, steps, picks)
        verdict = _judge(execution, poll, locate)
        if verdict.valid:
            readings = [execution.readings[index] for index in range(len(steps))]
            return Interpretation(verdict, readings, execution.steps)
        rejections.append((len(execution.history), verdict))
        picks = _next_picks(picks, execution.forks)
    return Interpretation(max(rejections, key=lambda rejection: rejection[0])[1])


def _next_picks(picks: list[int], forks: list[int]) -> list[int] | None:
    """Depth first: the next reading at the last fork that has one."""
    picks = picks + [0] * (len(forks) - len(picks))
    while picks and picks[-1] + 1 == forks[len(picks) - 1]:
        picks.pop()
    return [*picks[:-1], picks[-1] + 1] if picks else None


def _judge(execution: Execution, poll: Poll | None, locate: Locator) -> Verdict:
    """The metric counts up to the last step, but the goal must outlast all timed effects."""
    problem, steps = execution.problem, execution.steps
    meter = Meter(problem, execution.simulation)

    def run(happenings: list[Happening]) -> Verdict | None:
        for index, happening in enumerate(happenings):
            if poll and index % STEPS_PER_POLL == 0:
                poll()
            try:
                execution.take(happening)
            except Failure as failure:
                cost = meter.cost(happening.time, _steps_started(execution))
                return _rejection(execution, happening, failure, cost, locate)
            except TooLarge as limit:
                step = next(each.source for each in happening.events if each.kind != "timed")
                raise no_verdict(limit, locate, step) from None
        return None

    own = len(execution.happenings)
    while own and all(event.kind == "timed" for event in execution.happenings[own - 1].events):
        own -= 1
    if rejection := run(execution.happenings[:own]):
        return rejection
    end = makespan(steps)
    cost, metric = meter.cost(end, len(steps)), meter.metric(end)
    undefined = None
    if problem.metric and metric is None:
        undefined = undefined_metric(execution.simulation, problem.metric.expression)
    if rejection := run(execution.happenings[own:]):
        return rejection
    if not execution.simulation.holds(problem.goal, {}):
        return goal_unmet(len(steps), cost, *why_goal_unmet(execution))
    if undefined:
        return unrated(len(steps), cost, undefined)
    return accepted(len(steps), cost, metric, end)


def _steps_started(execution: Execution) -> int:
    kinds = (outcome.event.kind for _, outcomes in execution.history for outcome in outcomes)
    return sum(kind in ("start", "instant") for kind in kinds)


def _rejection(
    execution: Execution, happening: Happening, failure: Failure, cost: Number, locate: Locator
) -> Verdict:
    reason, parts = why_failed(execution, happening, failure)
    event, time = failure.event, happening.time
    verdict = Verdict(False, cost, len(execution.steps), "", unsatisfied=parts, failed_time=time)
    if event.kind == "timed":
        message = f"at {show_time(time)}, {name_of(execution, event)}: {reason}"
        return verdict._replace(message=message)
    number, action = event.source + 1, execution.steps[event.source].action
    message = f"at {show_time(time)}, step {number}, {action}: {reason}"
    place = locate(message, event.source)
    return verdict._replace(
        message=message, failed_step=number, failed_action=action, diagnostic=place
    )
