"""What a run found."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Number
from goalward.task.names import Call

if TYPE_CHECKING:
    from goalward.explain.trace.trace import Trace
    from goalward.frontend.schedule import TimedStep

Status = Literal[
    "solved", "unsolvable", "incomplete", "timeout", "out_of_memory", "error", "unsupported"
]


class Seconds(NamedTuple):
    """Wall time. A phase that never began took 0."""

    parse: float
    ground: float
    search: float
    total: float


class Alternative(NamedTuple):
    """One of the plans of `top` or `diverse`. The fields mean what they do in a Result."""

    plan: list[str]
    cost: Number
    metric: Number | None
    steps: list[Call]


class Result(NamedTuple):
    """The fields of `plan --json`, and `steps`. Costs are exact: an int, or else a Fraction."""

    status: Status
    plan: list[str] | None
    cost: Number | None  # what the plan adds to a minimised metric, or takes from a maximised one
    metric: Number | None  # its value after the plan; None if the problem has none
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
    # These two only if they were asked for.
    trace: "Trace | None" = None
    towers: list[str] | None = None  # a picture of s0, and of the state after each step
    steps: list[Call] | None = None  # the plan again, each step as its name and its arguments
    plans: list[Alternative] | None = None  # with `top` or `diverse`; `plan` is the first's
    restriction: str | None = None  # what the verdict holds under, as "without (move r1 * dock)"
    # These two only for a temporal plan.
    makespan: Number | None = None
    schedule: "list[TimedStep] | None" = None  # the plan again, with times as numbers

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def distinct_metric(self) -> Number | None:
        """The metric, where it says more than the cost."""
        return None if self.metric == self.cost else self.metric
