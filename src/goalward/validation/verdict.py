"""What the validator answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.limits import MAX_VALUE_BITS
from goalward.frontend.model import Number
from goalward.frontend.printing import show_number
from goalward.frontend.schedule import TimedStep
from goalward.frontend.syntax.document import counted
from goalward.validation.replay import MAX_READINGS, TooManyReadings
from goalward.validation.signatures import Reading
from goalward.validation.updates import TooLarge

STEPS_PER_POLL = 256  # a few milliseconds

Poll = Callable[[], object]
Locator = Callable[[str, int], Diagnostic]  # places a message at the step of this index


class Verdict(NamedTuple):
    valid: bool
    cost: Number  # of the steps that could be taken
    steps: int  # in the whole plan
    message: str
    failed_step: int | None = None  # from 1; None if every step could be taken
    failed_action: str | None = None
    unsatisfied: tuple[str, ...] = ()  # the false parts of that step's precondition, or the goal
    diagnostic: Diagnostic | None = None  # the message, at the failed step's place in the plan
    metric: Number | None = None  # its value after a valid plan; None if the task has none
    makespan: Number | None = None  # of a valid plan for a temporal task
    failed_time: Number | None = None  # when the failed step of a temporal plan fails


class Interpretation(NamedTuple):
    """A verdict and, for a valid plan, what each step stands for in the reading that it is of."""

    verdict: Verdict
    readings: Sequence[Reading] = ()
    schedule: list[TimedStep] | None = None  # if the task is temporal


def nowhere(message: str, index: int) -> Diagnostic:
    """The Locator for steps that come from no file."""
    return Diagnostic("error", message)


def accepted(
    steps: int, cost: Number, metric: Number | None, makespan: Number | None = None
) -> Verdict:
    figures = [counted(steps, "step"), f"cost {show_number(cost)}"]
    if makespan is not None:
        figures.insert(1, f"makespan {show_number(makespan)}")
    if metric is not None and metric != cost:
        figures.append(f"metric {show_number(metric)}")
    return Verdict(True, cost, steps, ", ".join(figures), metric=metric, makespan=makespan)


def goal_unmet(steps: int, cost: Number, clause: str, parts: tuple[str, ...]) -> Verdict:
    message = f"the goal is not met {_at_the_end(steps)}: {clause}"
    return Verdict(False, cost, steps, message, unsatisfied=parts)


def unrated(steps: int, cost: Number, reason: str) -> Verdict:
    """For a plan that leaves the metric undefined."""
    return Verdict(False, cost, steps, f"the goal is met {_at_the_end(steps)}, but {reason}")


def _at_the_end(steps: int) -> str:
    return f"after {counted(steps, 'step')}" if steps else "and the plan is empty"


def no_verdict(limit: TooManyReadings | TooLarge, locate: Locator, index: int) -> UnsupportedError:
    if isinstance(limit, TooLarge):
        message = f"the exact value of {limit} is longer than the limit of {MAX_VALUE_BITS} bits"
    else:
        message = (
            f"the steps so far can lead to more states than the limit of {MAX_READINGS}: "
            "give each action its own name, and each step its :vars"
        )
    return UnsupportedError(locate(message, index))
