"""Replays a plan on the lifted model, and says where and why it fails."""

from collections.abc import Sequence

from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Arguments, Number, Problem
from goalward.frontend.plan_reader import read_plan, timed_steps
from goalward.frontend.printing import show_call
from goalward.frontend.source import Source
from goalward.frontend.syntax.document import Document
from goalward.validation.reasons import undefined_metric, unmet
from goalward.validation.replay import Replay, TooManyReadings
from goalward.validation.signatures import BadStep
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

__all__ = ["Verdict", "interpret", "obstacle_to", "validate_plan", "validate_steps"]

Steps = Sequence[tuple[str, Arguments]]


def validate_plan(problem: Problem, plan: Source) -> Verdict:
    """Raises InputError if the text is not a plan at all, or is past a limit."""
    return interpret(problem, plan).verdict


def interpret(problem: Problem, plan: Source, poll: Poll | None = None) -> Interpretation:
    """As `validate_plan`. The readings are in the order of `read_plan`."""
    document = Document(plan)
    written = read_plan(document)

    def locate(message: str, index: int) -> Diagnostic:
        return document.diagnostic("error", message, written[index].offset)

    if problem.is_temporal:
        from goalward.validation.schedules import interpret_schedule

        return interpret_schedule(problem, timed_steps(document, written), poll, locate)
    return _judge(problem, [step[:2] for step in written], locate, poll)


def validate_steps(problem: Problem, steps: Steps, poll: Poll | None = None) -> Verdict:
    """For steps given as (name, arguments), in lower case. What `poll` raises stops the work."""
    return _judge(problem, steps, nowhere, poll).verdict


def obstacle_to(problem: Problem, action: str, args: Arguments) -> str | None:
    """Why the step cannot be taken in the initial state; None if it can."""
    try:
        Replay(problem).take(action, args)
    except BadStep as bad:
        return str(bad)
    except (TooManyReadings, TooLarge):  # so it has a reading
        pass
    return None


def _judge(problem: Problem, steps: Steps, locate: Locator, poll: Poll | None) -> Interpretation:
    replay = Replay(problem)
    try:
        for name, args in steps:
            if poll and replay.steps % STEPS_PER_POLL == 0:
                poll()
            replay.take(name, args)
    except BadStep as bad:
        number, step = replay.steps + 1, show_call(*steps[replay.steps])
        message = f"step {number}, {step}: {bad}"
        place = locate(message, replay.steps)
        spent = _least_cost(replay)
        return Interpretation(
            Verdict(False, spent, len(steps), message, number, step, bad.unsatisfied, place)
        )
    except (TooManyReadings, TooLarge) as limit:
        raise no_verdict(limit, locate, replay.steps) from None
    return _conclude(problem, replay, steps)


def _conclude(problem: Problem, replay: Replay, steps: Steps) -> Interpretation:
    simulation = replay.simulation
    ends = [
        (replay.cost(), replay.metric(), state)
        for state in replay.states()
        if simulation.holds(problem.goal, {})
    ]
    if rated := [end for end in ends if problem.metric is None or end[1] is not None]:
        cost, metric, state = min(rated, key=lambda end: end[0])
        return Interpretation(accepted(len(steps), cost, metric), replay.readings(steps, state))
    spent = _least_cost(replay)
    if ends and problem.metric:
        next(_ for _ in replay.states() if simulation.holds(problem.goal, {}))  # stay in that state
        reason = undefined_metric(simulation, problem.metric.expression)
        return Interpretation(unrated(len(steps), spent, reason))
    return Interpretation(goal_unmet(len(steps), spent, *unmet(simulation, problem.goal, {})))


def _least_cost(replay: Replay) -> Number:
    return min(replay.cost() for _ in replay.states())
