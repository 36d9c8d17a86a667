"""--optimal: a cheapest plan, proved. Effort grows in step with the task.

A short A* with LM-cut answers easy tasks. Then the task is pruned, and three A* searches take ever
longer turns on it: with h+, with LM-cut, and with lookup tables that another member keeps
improving. The one that has proved the highest bound gets most of the time.
"""

from typing import Any

from goalward.heuristics.landmarks.lmcut import LandmarkCut
from goalward.planners.portfolio import Member, On, Portfolio, Reports, Search, Setting
from goalward.planners.symbolic import Symbolic, promise
from goalward.search.engine import Ending
from goalward.search.engines.best_first import BestFirst
from goalward.search.pruning.stubborn_sets import StubbornSets
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
FIRST_TURN = 10_000_000  # about 15 ms
PATIENCE = 40_000_000  # h+ leaves the race if one state takes more
BEHIND, LEVEL, AHEAD = 1 / 16, 1 / 2, 6  # the better landmark search's share, against the tables
RUNNER_UP = 1 / 6  # the other's, as a part of that
SEARCHING, BUILDING = 2, 1.5  # with the tables, and of them
RIVALS = ("hplus", "lmcut", "tables")


def turn(task: Task, round: int) -> int:
    return FIRST_TURN * 3**round // 2**round


def by_bound(reports: Reports, name: str) -> float:
    """The share of one of the two landmark searches."""
    bounds = reports.bounds
    if name not in bounds or "tables" not in bounds:
        return 1
    leader = max((each for each in ("hplus", "lmcut") if each in bounds), key=bounds.__getitem__)
    lead = bounds[leader] - bounds["tables"]
    share = AHEAD if lead > 0 else BEHIND if lead < 0 else LEVEL
    return share if name == leader else share * RUNNER_UP


def by_promise(reports: Reports, name: str) -> float:
    """The share of the symbolic search."""
    others = SEARCHING + BUILDING + by_bound(reports, "hplus") + by_bound(reports, "lmcut")
    return promise(reports, name) * others


def plain_lmcut(setting: Setting) -> Search:
    return BestFirst(setting.transitions, LandmarkCut(setting.transitions), setting.counts)


def pruning_lmcut(setting: Setting) -> Search:
    return pruning_a_star(setting, LandmarkCut(setting.transitions))


def pruning_a_star(setting: Setting, heuristic: Any) -> Any:
    stubborn, symmetries = _stubborn_sets(setting), setting.symmetries()
    return BestFirst(
        setting.transitions, heuristic, setting.counts, stubborn=stubborn, symmetries=symmetries
    )


def _stubborn_sets(setting: Setting) -> Any:
    return None if "stubborn" in setting.options.without else StubbornSets(setting.transitions)


class ImpatientHPlus:
    """A* with h+, which gives up if one state is too hard."""

    def __init__(self, setting: Setting) -> None:
        from goalward.heuristics.landmarks.hplus import OptimalRelaxation

        self._engine = pruning_a_star(setting, OptimalRelaxation(setting.transitions, PATIENCE))

    def run(self, work: int) -> Ending | None:
        from goalward.heuristics.landmarks.hitting_set import OutOfPatienceError

        try:
            return self._engine.run(work)
        except OutOfPatienceError:
            return Ending(self._engine.transitions)


def abstracting(setting: Setting) -> Search:
    from goalward.planners.table_search import Abstracting

    return Abstracting(setting)


def table_search(setting: Setting) -> Search:
    from goalward.planners.table_search import DivingTableSearch

    return DivingTableSearch(setting, pruning_a_star, _stubborn_sets(setting))


# fmt: off
OPTIMAL = Portfolio(
    (
        Member("first try", plain_lmcut,    On.GIVEN,  1,          end=1),
        Member("hplus",     ImpatientHPlus, On.PRUNED, by_bound,   start=1, reads=RIVALS),
        Member("lmcut",     pruning_lmcut,  On.PRUNED, by_bound,   start=1, reads=RIVALS),
        Member("tables",    table_search,   On.PRUNED, SEARCHING,  start=2, reads=("builder",)),
        Member("builder",   abstracting,    On.PRUNED, BUILDING,   start=1, reads=("tables",)),
        Member("symbolic",  Symbolic,       On.PRUNED, by_promise, start=4, reads=RIVALS),
    ),
    turn, pruning=400_000_000,
)
# fmt: on
