"""A* with lookup tables, and the member that builds ever better ones for the states that it meets.

The two run side by side. The builder's news is its tables, and the search's is sample states.
"""

from collections.abc import Callable, Mapping
from typing import Any

from goalward.heuristics.abstractions.lookup_tables import TableLookup
from goalward.heuristics.abstractions.saturated_costs import TableBuilder
from goalward.planners.portfolio import Correspondent, Setting
from goalward.search.engine import Ending
from goalward.search.engines.diving import Diving

BUILDER, SEARCH = "builder", "tables"  # their names as members

# Found by trial on competition tasks.
N_SAMPLES = 300
NEAR = 1 / 4  # of the bound: a state with so low an h has been met
DIVING_NEAR, DIVING_FAR = 1 / 12, 1 / 60  # of a turn
LONGEST_BUILD = 400_000_000  # between two turns, where the two are one member

MakeSearch = Callable[[Setting, Any], Any]  # from a heuristic


class Abstracting(Correspondent):
    def __init__(self, setting: Setting) -> None:
        options = setting.options
        self._builder = TableBuilder(
            setting.transitions, setting.mutexes, options.seed, options.without
        )
        self._samples: Any = None
        self._tables: Any = None

    def hear(self, news: Mapping[str, Any]) -> None:
        self._samples, self._tables = news.get(SEARCH, self._samples), None

    def run(self, work: int) -> None:
        self._tables = self._builder.improve(work, self._samples)

    def tell(self) -> Any:
        return self._tables


class TableSearch(Correspondent):
    def __init__(self, setting: Setting, a_star: MakeSearch) -> None:
        self._heuristic = TableLookup(setting.transitions)
        self._engine = a_star(setting, self._heuristic)

    def hear(self, news: Mapping[str, Any]) -> None:
        if BUILDER in news:
            self._heuristic.adopt(news[BUILDER])
            self._engine.reconsider()

    def run(self, work: int) -> Ending | None:
        return self._engine.run(work)

    def tell(self) -> Any:
        return self._engine.space.sample_states(N_SAMPLES)


class DivingTableSearch(TableSearch):
    """For a task without numbers. A part of each turn goes to dives within the proved bound."""

    def __init__(self, setting: Setting, a_star: MakeSearch, stubborn: Any) -> None:
        super().__init__(setting, a_star)
        self._counts = setting.counts
        self._dives = Diving(
            setting.transitions, self._heuristic, self._counts, stubborn, setting.options.seed
        )
        self._may_dive = self._dives.optimal and "dives" not in setting.options.without

    def run(self, work: int) -> Ending | None:
        self._engine.fit_transitions()
        is_near = self._counts.best_h <= NEAR * self._counts.lower_bound
        diving = int(work * (DIVING_NEAR if is_near else DIVING_FAR)) if self._may_dive else 0
        return (self._dives.run(diving) if diving else None) or super().run(work - diving)


class GrowingTables:
    """The two as one member, which spends a third of each turn on its tables."""

    def __init__(self, setting: Setting, a_star: MakeSearch) -> None:
        self._builder, self._search = Abstracting(setting), TableSearch(setting, a_star)

    def run(self, work: int) -> Ending | None:
        self._builder.run(min(work // 3, LONGEST_BUILD))
        self._search.hear({BUILDER: self._builder.tell()})
        ending = self._search.run(work - work // 3)
        self._builder.hear({SEARCH: self._search.tell()})
        return ending
