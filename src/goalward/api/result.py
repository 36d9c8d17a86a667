"""What a run found."""

from fractions import Fraction
from typing import Literal, NamedTuple

from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Number

Status = Literal[
    "solved", "unsolvable", "incomplete", "timeout", "out_of_memory", "error", "unsupported"
]


class Seconds(NamedTuple):
    """Wall time. A phase that never began took 0."""

    parse: float
    ground: float
    search: float
    total: float


class Result(NamedTuple):
    """The fields of `plan --json`. Costs are exact: an int, or else a Fraction."""

    status: Status
    plan: list[str] | None
    cost: Number | None
    optimal: bool
    lower_bound: Number | None
    initial_h: Number | float | None  # math.inf for a dead end
    expanded: int
    generated: int
    evaluated: int
    reopened: int
    expanded_below_cost: int | None
    facts: int | None
    actions: int | None
    seconds: Seconds
    peak_memory_mb: float
    diagnostics: list[Diagnostic]

    @property
    def solved(self) -> bool:
        return self.status == "solved"


def exact(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else Fraction(number)
