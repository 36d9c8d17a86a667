"""A temporal plan: steps with times."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from goalward.frontend.model import Arguments, Number
from goalward.frontend.printing import show_call, show_number


class TimedStep(NamedTuple):
    start: Number
    name: str
    arguments: Arguments
    duration: Number | None  # 0 or None for an instant action

    @property
    def end(self) -> Number:
        return self.start + (self.duration or 0)

    @property
    def action(self) -> str:
        return show_call(self.name, self.arguments)

    def __str__(self) -> str:
        """An instant step has brackets too, or PlanSys2 and ROSPlan would pass over it."""
        return f"{show_time(self.start)}: {self.action} [{show_time(self.duration or 0)}]"


def makespan(steps: Iterable[TimedStep]) -> Number:
    return max((step.end for step in steps), default=0)


def show_time(time: Number | float) -> str:
    """With three decimals at least, as other planners print it."""
    whole, _, decimals = show_number(
        Fraction(repr(time)) if isinstance(time, float) else time
    ).partition(".")
    return f"{whole}.{decimals:0<3}"
