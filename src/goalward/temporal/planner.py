"""The temporal planner: a portfolio over several compilations of one problem.

Most tasks need no overlap, and the default portfolio solves their compression. The other members
schedule each path as they go. None can prove that there is no plan.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from goalward.frontend.model import Problem
from goalward.planners.portfolio import Member, On, Portfolio, Search, Setting
from goalward.planners.race import Race
from goalward.plans.shortening import best_nearby
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget
from goalward.task.task import Task
from goalward.temporal import finding, improving
from goalward.temporal.best import Best, Schedule
from goalward.temporal.compiling.compilation import Compilation, Overlap
from goalward.temporal.ratchet import Ratchet
from goalward.temporal.stage import Stage, Workshop, staged

# The constants and shares were found by trial on competition tasks.
TURN = 10_000_000
TURN_PER_MENTION = 10
LEAST_POLISH = 25_000_000  # the work that the default spends on shortening its schedule,
MOST_POLISH = 2_000_000_000  # and that one attempt may take, if it keeps getting on
MOST_ATTEMPTS = 60
ACTIONS_PER_ROUND = 1000  # splitting all is seldom needed, and waits the longer the dearer it is
EVENING = 400_000_000  # the most work that evening it out may take
NEARBY = 3_000_000  # the work of its search around the first plan, for one with less effort

Maker = Callable[[Workshop, Best, SearchOptions], Search | None]
NONE, ENVELOPES, ALL = Overlap


class Row(NamedTuple):
    """A member of a portfolio. With no overlap, it works on the stage of the best schedule."""

    name: str
    make: Maker
    overlap: Overlap | None
    share: float
    start: int = 0
    end: float = math.inf


def ratchet(workshop: Workshop, best: Best, options: SearchOptions) -> Search | None:
    return None if best.is_by_makespan else Ratchet(workshop, best, options, TemporalPlanner)


# fmt: off
FIRST_PLAN = (
    Row("sequential",         finding.sequential,  NONE,      share=6),
    Row("windows",            finding.gated_ff,    NONE,      share=1),
    Row("arrivals",           finding.by_arrivals, NONE,      share=3),
    Row("hurry",              finding.hurrying,    NONE,      share=3, start=1),
    Row("envelopes",          finding.gated_ff,    ENVELOPES, share=2, start=1),
    Row("envelopes-dispatch", finding.Dispatching, ENVELOPES, share=1, start=2),
    Row("envelopes-hurry",    finding.hurrying,    ENVELOPES, share=1, start=3),
    Row("all",                finding.gated_ff,    ALL,       share=1, start=4),
    Row("thorough",           finding.thorough,    ALL,       share=1, start=10, end=110),
)
IMPROVEMENT = (
    Row("redispatch",           improving.redispatch, None,      share=6),
    Row("less-work",            improving.LessWork,   NONE,      share=2),
    Row("ratchet",              ratchet,              None,      share=3),
    Row("envelopes-redispatch", improving.redispatch, ENVELOPES, share=1, start=2),
    Row("bounded",              improving.Bounded,    None,      share=1, start=3),
)
# fmt: on


def turn(task: Task, round: int) -> int:
    return TURN + TURN_PER_MENTION * task.size


class TemporalPlanner:
    """Grounds its first stage at once. `on_better` hears of each better schedule."""

    def __init__(
        self,
        problem: Problem,
        options: SearchOptions,
        budget: Budget,
        counts: Counts,
        on_better: Callable[[Schedule], None],
    ) -> None:
        options = options._replace(cores=1)  # its members all work on one best schedule
        self._problem, self._options = problem, options
        self.best = Best(problem, on_better)
        self.first_stage = staged(Compilation(problem, NONE, budget.poll), budget)
        self._stages: dict[Overlap, Stage | None] = {NONE: self.first_stage}
        self._setting = Setting(self.first_stage.transitions, counts, options)

    def first_plan(self) -> Race:
        """It ends when `best` has a schedule, or all members have given up."""
        return self._race(FIRST_PLAN)

    def polish(self) -> None:
        """Spend a moment on a shorter schedule."""
        assert self.best.schedule and self.best.rated
        budget = self._setting.transitions.budget
        workshop = Workshop(self.best.schedule.stage, budget, self._setting.counts.branch())
        if workshop.priced is not workshop.transitions:  # or steps would seem free, and abound
            actions = best_nearby(workshop.priced, self.best.rated.sequence.actions, NEARBY)
            self.best.offer(workshop, actions)
        stop = budget.work + LEAST_POLISH
        search = improving.redispatch(workshop, self.best, self._options)
        for _ in range(MOST_ATTEMPTS):
            search.attempt(MOST_POLISH)
            if budget.work >= stop:
                break
        search.even_out(EVENING)

    def improvement(self) -> Race:
        """It ends only if a search below the best schedule runs out of states."""
        return self._race(IMPROVEMENT)

    def _race(self, rows: tuple[Row, ...]) -> Race:
        table, n_actions = [], self._setting.transitions.task.n_actions
        for name, make, overlap, share, start, end in rows:
            delay = n_actions // ACTIONS_PER_ROUND if overlap is ALL else 0
            maker = partial(self._start, make, overlap)
            table.append(Member(name, maker, On.GIVEN, share, start + delay, end + delay))
        return Race(Portfolio(tuple(table), turn), self._setting)

    def _start(self, make: Maker, overlap: Overlap | None, setting: Setting) -> Search | None:
        budget = setting.transitions.budget
        if overlap is None:
            assert self.best.schedule
            stage: Stage | None = self.best.schedule.stage
        else:
            stage = self._stage(overlap, budget)
        if stage is None or stage.is_hopeless:
            return None
        return make(Workshop(stage, budget, setting.counts), self.best, self._options)

    def _stage(self, overlap: Overlap, budget: Budget) -> Stage | None:
        """None if it would split nothing."""
        if overlap not in self._stages:
            compilation = Compilation(self._problem, overlap, budget.poll)
            self._stages[overlap] = staged(compilation, budget) if compilation.running else None
        return self._stages[overlap]
