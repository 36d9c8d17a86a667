"""Gives more of a portfolio's time to the members that are getting nearer to the goal."""

import math
from collections.abc import Callable

from goalward.planners.portfolio import Correspondent, Reports, Search, Setting
from goalward.search.engine import Ending, Engine

# All found by trial.
BONUS = 4  # the multiple of its share that a member gets while it advances
PATIENCE = 1.5  # it is advancing until its work is this multiple of that at its last record
FIRST_TURNS = 2  # every search sets records in these, so they tell nothing
FITTING_TURNS = (2, 5, 15, 50, 200, 1000)  # after these, its Transitions are fitted to its states


class Tracked(Correspondent):
    """A search that tells whether it has lately had a lower h, or fewer goals unmet, than ever."""

    def __init__(self, make: Callable[[Setting], Search], setting: Setting) -> None:
        self._search, self._setting = make(setting), setting
        self._records: tuple[float, float] = (math.inf, math.inf)
        self._n_turns = self._work_at_record = 0

    def run(self, work: int) -> Ending | None:
        if self._n_turns in FITTING_TURNS and isinstance(self._search, Engine):
            self._search.fit_transitions()
        self._n_turns += 1
        return self._search.run(work)

    def tell(self) -> bool:
        counts, work = self._setting.counts, self._setting.transitions.budget.work
        records = (counts.best_h, counts.nearest.n_unmet if counts.nearest else math.inf)
        if records != self._records:
            self._records, self._work_at_record = records, work
        return self._n_turns > FIRST_TURNS and work < PATIENCE * self._work_at_record


def tracked(make: Callable[[Setting], Search]) -> Callable[[Setting], Search]:
    return lambda setting: Tracked(make, setting)


def by_progress(share: float) -> Callable[[Reports, str], float]:
    """The share of a tracked member."""
    return lambda reports, name: share * BONUS if reports.news.get(name) else share
