"""A temporal plan as happenings: the groups of events that take place at one instant."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Literal, NamedTuple

from goalward.frontend.model import Number, TimedEffect, exact
from goalward.frontend.schedule import TimedStep

# These are those of `Validate -t 0.001`.
TOLERANCE = Fraction(1, 1000)  # of a duration
INSTANT = TOLERANCE / 10  # events this soon after the first of a happening belong to it
SLACK = Fraction(1, 10_000)  # for values that come from durations, as 100/3 cannot be written


class Event(NamedTuple):
    kind: Literal["start", "end", "instant", "timed"]
    source: int  # the index of the step or, for "timed", of the problem's timed effect


class Happening(NamedTuple):
    time: Number
    events: list[Event]


def happenings(steps: Sequence[TimedStep], timed: Sequence[TimedEffect]) -> list[Happening]:
    """In order of time. A step's start comes before its end, even within one happening."""
    times = [INSTANT, *(each.time for each in timed)]
    times += [time for step in steps for time in (step.start, step.duration or 0)]
    scale = lcm(*{time.denominator for time in times})

    def ticks(time: Number) -> int:  # as sorting fractions is slow
        return time.numerator * (scale // time.denominator)

    events = [(ticks(each.time), Event("timed", index)) for index, each in enumerate(timed)]
    for index, step in enumerate(steps):
        start = ticks(step.start)
        events.append((start, Event("instant" if step.duration is None else "start", index)))
        if step.duration is not None:
            events.append((start + max(ticks(step.duration), 0), Event("end", index)))
    events.sort(key=lambda pair: pair[0])
    groups: list[Happening] = []
    first, instant = 0, ticks(INSTANT)
    for time, event in events:
        if not groups or time > first + instant:
            first = time
            groups.append(Happening(exact(Fraction(time, scale)), []))
        groups[-1].events.append(event)
    return groups
