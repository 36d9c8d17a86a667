"""--optimal: a cheapest plan, proved. Effort grows in step with the task.

A short A* with LM-cut answers easy tasks. Then the task is pruned, and three A* searches take ever
longer turns on it: with h+, with LM-cut, and with pattern databases that grow between its turns.
The one that has proved the highest bound gets most of the time.
"""

from collections.abc import Callable
from typing import Any

from goalward.heuristics.landmarks.lmcut import LandmarkCut
from goalward.planners.portfolio import Member, On, Portfolio, Reports, Search, Setting
from goalward.search.engine import UNKNOWN, Ending
from goalward.search.engines.best_first import BestFirst
from goalward.search.pruning.stubborn_sets import StubbornSets
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
FIRST_TURN = 10_000_000  # about 15 ms
LONGEST_BUILD = 400_000_000  # of the pattern databases, between two turns
N_SAMPLES = 300  # states that they are tuned for
PATIENCE = 40_000_000  # h+ leaves the race if one state takes more
BEHIND, LEVEL, AHEAD = 1 / 16, 1 / 2, 6  # the better landmark search's share, against the patterns
RUNNER_UP = 1 / 6  # the other's, as a part of that
RIVALS = ("hplus", "lmcut", "patterns")


def turn(task: Task, round: int) -> int:
    return FIRST_TURN << round


def by_bound(reports: Reports, name: str) -> float:
    """The share of one of the two landmark searches."""
    bounds = reports.bounds
    if name not in bounds:
        return 1
    leader = max((each for each in ("hplus", "lmcut") if each in bounds), key=bounds.__getitem__)
    lead = bounds[leader] - bounds.get("patterns", UNKNOWN)
    share = AHEAD if lead > 0 else BEHIND if lead < 0 else LEVEL
    return share if name == leader else share * RUNNER_UP


def plain_lmcut(setting: Setting) -> Search:
    return BestFirst(setting.transitions, LandmarkCut(setting.transitions), setting.counts)


def pruning_lmcut(setting: Setting) -> Search:
    return _pruning_a_star(setting, LandmarkCut(setting.transitions))


def _pruning_a_star(setting: Setting, heuristic: Any) -> Any:
    transitions, counts = setting.transitions, setting.counts
    stubborn = None if "stubborn" in setting.options.without else StubbornSets(transitions)
    return BestFirst(
        transitions, heuristic, counts, stubborn=stubborn, symmetries=setting.symmetries()
    )


class ImpatientHPlus:
    """A* with h+, which gives up if one state is too hard."""

    def __init__(self, setting: Setting) -> None:
        from goalward.heuristics.landmarks.hplus import OptimalRelaxation

        self._engine = _pruning_a_star(setting, OptimalRelaxation(setting.transitions, PATIENCE))

    def run(self, work: int) -> Ending | None:
        from goalward.heuristics.landmarks.hitting_set import OutOfPatienceError

        try:
            return self._engine.run(work)
        except OutOfPatienceError:
            return Ending(self._engine.transitions)


class GrowingPatterns:
    """A* whose pattern databases get a third of each turn, to suit the states that it has met."""

    def __init__(
        self, setting: Setting, a_star: Callable[[Setting, Any], Any] = _pruning_a_star
    ) -> None:
        from goalward.heuristics.abstractions.saturated_costs import CostPartitioning

        seed = setting.options.seed
        self._heuristic = CostPartitioning(setting.transitions, setting.mutexes, seed, build=False)
        self._engine = a_star(setting, self._heuristic)
        self._samples = self._heuristic.walk()

    def run(self, work: int) -> Ending | None:
        self._heuristic.improve(min(work // 3, LONGEST_BUILD), self._samples)
        self._engine.reconsider()
        ending = self._engine.run(work - work // 3)
        self._samples = self._engine.space.recent_states(N_SAMPLES)
        return ending


# fmt: off
OPTIMAL = Portfolio(
    (
        Member("first try", plain_lmcut,     On.GIVEN,  share=1,        end=1),
        Member("hplus",     ImpatientHPlus,  On.PRUNED, share=by_bound, start=1, reads=RIVALS),
        Member("lmcut",     pruning_lmcut,   On.PRUNED, share=by_bound, start=1, reads=RIVALS),
        Member("patterns",  GrowingPatterns, On.PRUNED, share=3,        start=1),
    ),
    turn, pruning=400_000_000,
)
# fmt: on
