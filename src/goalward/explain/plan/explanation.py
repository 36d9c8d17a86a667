"""The explanation of a plan. Its steps count from 1."""

from typing import Literal, NamedTuple

from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Number
from goalward.frontend.schedule import TimedStep
from goalward.validation.verdict import Verdict


class Support(NamedTuple):
    fact: str  # such as (at r1 dock) or (not (locked door)); for a value, its term
    step: int | None  # that needs it; None for the goal


class ValueChange(NamedTuple):
    term: str
    before: Number | None  # None if it had no value
    after: Number


class ExplainedStep(NamedTuple):
    action: str
    adds: list[str]  # that were false
    deletes: list[str]  # that were true
    values: list[ValueChange]
    supports: list[Support]
    given: list[str]  # what it needs that could change, but that no step brought about
    needed: bool  # whether a chain of `supports` and `helps` leads from it to the goal
    helps: list[Support]  # as the plan is written, though these steps could also come before it


class Timing(NamedTuple):
    """Of a step of a temporal plan."""

    start: Number
    action: str
    duration: Number | None  # None for an instant action
    slack: Number  # how much later it could start, and the plan still end on time

    @property
    def step(self) -> TimedStep:
        name, *arguments = self.action[1:-1].split(" ")
        return TimedStep(self.start, name, tuple(arguments), self.duration)


class Change(NamedTuple):
    """What one event of a temporal plan does."""

    time: Number
    kind: Literal["start", "end", "instant", "timed"]
    step: int | None  # None for a timed initial literal or value
    adds: list[str]
    deletes: list[str]
    values: list[ValueChange]


class Explanation(NamedTuple):
    """The fields of `plan explain --json`. Unless `status` is "ok", the lists are empty."""

    status: str  # "ok", "invalid", or that of a search which found no plan
    steps: list[ExplainedStep]
    order: list[tuple[int, int]]  # the pairs that must stay in order, without those that follow
    layers: list[list[int]]  # each needs only earlier ones, so its steps may run together
    verdict: Verdict | None  # the validator's, with the plan's cost; None without a plan
    diagnostics: list[Diagnostic]
    minimal: bool = False  # whether it is proved that no pair of `order` can be dropped
    # These only for a temporal plan.
    schedule: list[Timing] | None = None
    events: list[Change] | None = None
    critical_path: list[int] | None = None  # each waits for the one before it

    @property
    def plan(self) -> list[str] | None:
        if self.status != "ok":
            return None
        if self.schedule:
            return [str(timing.step) for timing in self.schedule]
        return [step.action for step in self.steps]

    @property
    def cost(self) -> Number | None:
        return self.verdict.cost if self.verdict else None

    @property
    def metric(self) -> Number | None:
        return self.verdict.metric if self.verdict else None

    @property
    def makespan(self) -> Number | None:
        return self.verdict.makespan if self.verdict else None

    @property
    def unneeded(self) -> list[int]:
        """The plan stays valid without all of these steps."""
        return [number for number, step in enumerate(self.steps, start=1) if not step.needed]
