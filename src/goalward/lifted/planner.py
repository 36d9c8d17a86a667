"""The lifted searches take turns of counted work."""

from collections import deque
from collections.abc import Callable, Iterator

from goalward.lifted.agenda import agenda_search
from goalward.lifted.task import LiftedTask, Step
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget

TURN = 10_000_000  # about 12 ms

# A search yields each plan that it finds, and None when its turn is over.
Search = Iterator[list[Step] | None]


def lifted_plans(
    task: LiftedTask, options: SearchOptions, budget: Budget, counts: Counts
) -> Iterator[list[Step]]:
    """Plans in the order in which they are found. That it ends means only that it gives up."""

    def agenda() -> Search:
        return agenda_search(task, budget, counts.branch(), TURN, options.seed)

    def width() -> Search:
        from goalward.lifted.width import width_search

        yield from width_search(task, budget, counts.branch(), TURN)

    members: tuple[Callable[[], Search], ...] = (agenda, width)
    searches = deque(make() for make in members if f"lifted-{make.__name__}" not in options.without)
    while searches:
        try:
            plan = next(searches[0])
        except StopIteration:
            searches.popleft()
            continue
        searches.rotate(-1)
        if plan is not None:
            yield plan
