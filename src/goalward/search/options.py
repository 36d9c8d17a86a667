"""How to search."""

from fractions import Fraction
from typing import NamedTuple


class SearchOptions(NamedTuple):
    """With no engine or heuristic named, the planner picks its own machinery."""

    search: str | None = None
    heuristic: str | None = None
    optimal: bool = False
    anytime: bool = False
    weight: Fraction = Fraction(2)
    tree: bool = False
    reopen: bool = True
    seed: int = 0
