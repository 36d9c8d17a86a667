"""A portfolio is a table of searches that take turns until one has an answer. `race.py` runs it.

Members may run in different processes. So each has its own budget, counts and scratch space, and
shares with the others only tables that never change. All else travels as news between rounds.
"""

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from goalward.search.engine import Counts, Ending
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.task.task import Task

if TYPE_CHECKING:  # an optimal search does not wait for this import
    from goalward.plans.incumbent import Incumbent

ALONE = math.inf  # as a share: the member runs to its end before any other goes on


class Search(Protocol):
    def run(self, work: int) -> Ending | None:
        """Go on for about this much work, or with 0 to the end. None if it has not ended."""


class Correspondent:
    """A search that has something to tell other members, or to hear from them."""

    def hear(self, news: Mapping[str, Any]) -> None:
        """Before each turn: what it and the members that it reads told in the last round."""

    def tell(self) -> Any:
        """After each turn: a value that can be pickled and that nobody changes, or None."""
        return None


class Reports(NamedTuple):
    """Of the last round, by name: from a member itself, and from those that it reads."""

    bounds: dict[str, int]  # what each search that is still running has proved
    news: dict[str, Any]


class Setting(NamedTuple):
    """What a member is made from."""

    transitions: Transitions
    counts: Counts
    options: SearchOptions
    mutexes: Any = None  # the h² mutexes of a pruned task, if they were found
    best: "Incumbent | None" = None  # the plan to improve on

    def symmetries(self) -> Any:
        from goalward.search.pruning.automorphisms import find_symmetries

        return None if "symmetries" in self.options.without else find_symmetries(self.transitions)


class On(Enum):
    """Which task a member searches."""

    GIVEN = auto()
    PRUNED = auto()


class Member(NamedTuple):
    """Rows with the same name and task are one search, which goes on where it stopped."""

    name: str
    make: Callable[[Setting], Search | None]  # None if it has nothing to try
    task: On
    share: float | Callable[[Reports, str], float]  # turns in each round
    start: int = 0  # its first round
    end: float = math.inf  # the round after its last
    reads: tuple[str, ...] = ()  # on several cores, it waits for these to end the last round


class Portfolio(NamedTuple):
    members: tuple[Member, ...]
    turn: Callable[[Task, int], int]  # its work, by the task and the round
    pruning: int = 0  # the work that pruning may take
    most_kept: float = 1  # if pruning keeps more of the actions, the given task stays
