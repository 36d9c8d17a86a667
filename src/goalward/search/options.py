"""How to search."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

TRACE_LIMIT = 100  # the steps that an observer follows, unless told otherwise


class SearchOptions(NamedTuple):
    """With no engine or heuristic named, the planner picks its own machinery."""

    search: str | None = None
    heuristic: str | Callable[[Any], Any] | None = None  # a name, or a maker from Transitions
    optimal: bool = False
    anytime: bool = False
    weight: Fraction = Fraction(2)
    tree: bool = False
    reopen: bool = True
    seed: int = 0
    cores: int = 1  # for a portfolio. They change nothing but its speed
    top: int = 0  # so many of the cheapest plans; it comes with `optimal`
    diverse: int = 0  # so many plans that share few steps
    forbid: tuple[str, ...] = ()  # patterns of steps. They change the problem, before any search
    max_cost: Fraction | None = None
    observer: Any = None  # of a named engine
    without: frozenset[str] = frozenset()  # members and parts of a portfolio, to measure their use
