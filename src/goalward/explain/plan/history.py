"""Each fact and value through a plan: which events wrote it, and which relied on it.

An event is a step or, in a temporal plan, its start or end. Events are numbered from 0.
"""

from typing import NamedTuple

from goalward.frontend.model import Number

START = -1  # the maker of what holds initially
UP, DOWN = 1, -1


class Spell:
    """A stretch of the plan during which a fact is true, or during which it is false."""

    __slots__ = ("fact", "holds", "maker", "readers", "writers")

    def __init__(self, fact: "Fact", holds: bool, maker: int) -> None:
        self.fact, self.holds, self.maker = fact, holds, maker
        self.writers = [] if maker == START else [maker]  # also those that change nothing
        self.readers: list[int] = []

    def __str__(self) -> str:
        return self.fact.text if self.holds else f"(not {self.fact.text})"


class Fact:
    __slots__ = ("spells", "text")

    def __init__(self, text: str, holds: bool) -> None:
        self.text = text
        self.spells = [Spell(self, holds, START)]

    def write(self, event: int, holds: bool) -> bool:
        """Whether that changed it."""
        spell = self.spells[-1]
        if spell.holds == holds:
            spell.writers.append(event)
            return False
        self.spells.append(Spell(self, holds, event))
        return True


class Drift:
    """The events that moved a variable in one direction."""

    __slots__ = ("events", "setbacks", "totals")

    def __init__(self) -> None:
        self.events: list[int] = []
        self.totals: list[Number] = [0]  # how far the first so many of them moved it
        self.setbacks = [START]  # the assignments that moved it the other way, or defined it


class Variable:
    """A function applied to objects."""

    __slots__ = ("assignments", "defined", "drifts", "readers", "text", "value", "writers")

    def __init__(self, text: str, value: Number | None) -> None:
        self.text, self.value = text, value
        self.defined = Fact(text, value is not None)
        self.drifts = {UP: Drift(), DOWN: Drift()}
        self.assignments = [START]
        self.writers: list[int] = []
        self.readers: list[int] = []

    def first_assignment(self) -> list[Spell]:
        """The reason why it has a value, unless it had one from the start."""
        return self.defined.spells[1:]

    def write(self, event: int, value: Number, is_assignment: bool) -> None:
        rise = 0 if self.value is None else value - self.value
        if is_assignment:
            self.defined.write(event, True)
            self.assignments.append(event)
            for direction, drift in self.drifts.items():
                if self.value is None or direction * rise < 0:
                    drift.setbacks.append(event)
        if rise:
            direction = UP if rise > 0 else DOWN
            drift = self.drifts[direction]
            drift.events.append(event)
            drift.totals.append(drift.totals[-1] + direction * rise)
        if rise or is_assignment:
            self.writers.append(event)
        self.value = value


class Bound(NamedTuple):
    """An event relies on this weighted sum being no lower than it is, but for `slack`."""

    terms: tuple[tuple[Variable, Number], ...]
    slack: Number = 0
    is_strict: bool = False  # nor by as much
    is_needed: bool = True  # or else only the plan's cost depends on it


Reason = Spell | Bound


def exactly(variable: Variable, is_needed: bool = True) -> list[Reason]:
    """The reasons for an event that relies on this very value, or on there being none."""
    if variable.value is None:
        return [variable.defined.spells[0]]
    bounds = [Bound(((variable, way),), is_needed=is_needed) for way in (UP, DOWN)]
    return [*variable.first_assignment(), *bounds]
