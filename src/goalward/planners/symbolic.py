"""Symbolic search as a member of the optimal portfolio, and the time that it deserves there.

It has no heuristic, so its bound starts far behind those of the A* searches. What counts is how
soon it would catch up.
"""

from goalward.planners.portfolio import Correspondent, Reports, Setting
from goalward.search.engine import Ending

# Its work for each unit that all other members do together. Found by trial.
AHEAD = 3  # it gets less the more often its work would have to double for it to get ahead
HOPELESS = 1 / 40
ON_TRIAL = 1 / 4  # at least, until it has had the work to show its pace
TRIAL = 250_000_000


class Symbolic(Correspondent):
    def __init__(self, setting: Setting) -> None:
        from goalward.symbolic.search import SymbolicSearch

        transitions, counts, seed = setting.transitions, setting.counts, setting.options.seed
        self._search = SymbolicSearch(transitions, counts, setting.mutexes, seed)

    def run(self, work: int) -> Ending | None:
        return self._search.run(work)

    def tell(self) -> object:
        return self._search.outlook()


def promise(reports: Reports, name: str) -> float:
    """Its share, as a multiple of those of all other members together."""
    if (outlook := reports.news.get(name)) is None:
        return ON_TRIAL
    to_beat = max((bound for other, bound in reports.bounds.items() if other != name), default=0)
    least = ON_TRIAL if outlook.work < TRIAL else HOPELESS
    lag = outlook.doublings_to(to_beat)
    return max(AHEAD / (1 + lag * lag), least)
