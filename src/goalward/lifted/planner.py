"""The lifted searches take turns of counted work."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Protocol

from goalward.lifted.agenda import Agenda
from goalward.lifted.shortening import without_needless_steps
from goalward.lifted.task import LiftedTask, Step
from goalward.search.engine import Counts
from goalward.support.budget import Budget, TimeLimitError
from goalward.task.names import Call

TURN = 10_000_000  # about 12 ms


class Search(Protocol):
    plan: list[Step] | None

    def run(self, work: int) -> bool:
        """Go on for about this much work. True once it has a plan or has given up."""


def _width_search(task: LiftedTask, budget: Budget, counts: Counts) -> Search:
    from goalward.lifted.width import WidthSearch

    return WidthSearch(task, budget, counts)


MEMBERS: dict[str, Callable[[LiftedTask, Budget, Counts], Search]] = {
    "agenda": Agenda,
    "width": _width_search,
}


class LiftedPlanner:
    def __init__(
        self, task: LiftedTask, budget: Budget, counts: Counts, without: Collection[str] = ()
    ) -> None:
        self.task, self.budget, self.counts = task, budget.branch(), counts
        self.waiting = [name for name in MEMBERS if name not in without]
        self.searches: dict[str, Search] = {}  # each is made at its first turn

    def next_plan(self, work: float) -> tuple[Call, ...] | None:
        """Search until it has done this much work in all. Each member finds at most one plan."""
        while self.waiting and self.budget.work < work:
            name = self.waiting.pop(0)
            if name not in self.searches:
                self.searches[name] = MEMBERS[name](self.task, self.budget, self.counts.branch())
            if not self.searches[name].run(TURN):
                self.waiting.append(name)
            elif (plan := self.searches.pop(name).plan) is not None:
                with suppress(TimeLimitError, MemoryError):
                    plan = without_needless_steps(self.task, plan, self.budget)
                return tuple(map(self.task.call, plan))
        return None
