"""The searches for a first schedule. Each ends when the validator has accepted one."""

from goalward.planners.portfolio import Search, Setting
from goalward.planners.race import Race
from goalward.planners.solver import default_portfolio
from goalward.search.engine import Ending
from goalward.search.evaluators import ByNovelty, ByType
from goalward.search.options import SearchOptions
from goalward.temporal.best import Best, Rated
from goalward.temporal.dispatching.arrivals import Arrivals
from goalward.temporal.redispatch import Redispatch
from goalward.temporal.scheduling.sequences import by_labels
from goalward.temporal.stage import Workshop


class UntilScheduled:
    """Runs searches in turn, until one finds a plan that has a schedule."""

    def __init__(self, workshop: Workshop, best: Best, search: Search) -> None:
        self._workshop, self._best, self._search = workshop, best, search

    def run(self, work: int) -> Ending | None:
        transitions, ending = self._workshop.transitions, self._search.run(work)
        if ending is None:
            return None
        if ending.plan is None:
            return Ending(transitions)  # and not exhaustive, whatever the search has proved
        labels = [ending.transitions.task.action_label[action] for action in ending.plan]
        if self._best.offer(self._workshop.aside, by_labels(transitions, labels)):
            return Ending(transitions, ending.plan)
        return Ending(transitions) if isinstance(self._search, Race) else None


def sequential(workshop: Workshop, best: Best, options: SearchOptions) -> Search:
    """The default portfolio, which knows nothing of time."""
    setting = Setting(workshop.transitions, workshop.counts, options)
    race = Race(default_portfolio(workshop.transitions.task), setting)
    return UntilScheduled(workshop, best, race)


def gated_ff(workshop: Workshop, best: Best, options: SearchOptions) -> Search | None:
    if not workshop.stage.has_deadlines:
        return None
    engine = workshop.search(workshop.ff, workshop.gate([]), ByNovelty())
    return UntilScheduled(workshop, best, engine)


def thorough(workshop: Workshop, best: Best, options: SearchOptions) -> Search:
    """It tries every order of the steps."""
    gate, evaluator = workshop.gate([], keeps_all=True), ByType(options.seed)
    return UntilScheduled(workshop, best, workshop.search(workshop.ff, gate, evaluator))


def by_arrivals(workshop: Workshop, best: Best, options: SearchOptions) -> Search | None:
    """Its heuristic knows the deadlines."""
    if not workshop.stage.compilation.first_timed:
        return None
    heuristic = Arrivals(workshop.timeline, workshop.workload)
    engine = workshop.search(heuristic, workshop.gate([]), ByNovelty())
    return UntilScheduled(workshop, best, engine)


def hurrying(workshop: Workshop, best: Best, options: SearchOptions) -> Search | None:
    return Hurrying(workshop.lenient(), best, options) if workshop.stage.has_deadlines else None


class Hurrying:
    """Finds a plan that may be late, and then makes it less and less so."""

    def __init__(self, workshop: Workshop, best: Best, options: SearchOptions) -> None:
        self._workshop, self._best, self._options = workshop, best, options
        self._engine = workshop.search(workshop.ff, workshop.gate([]), ByNovelty())
        self._dispatching: Dispatching | None = None

    def run(self, work: int) -> Ending | None:
        workshop, best = self._workshop, self._best
        if self._dispatching:
            return self._dispatching.run(work)
        ending = self._engine.run(work)
        if ending is None:
            return None
        if ending.plan is None:
            return Ending(workshop.transitions)
        if late := best.offer(workshop.aside, ending.plan):
            self._dispatching = Dispatching(workshop, best, self._options, late)
        return Ending(workshop.transitions, ending.plan) if best.schedule else None


class Dispatching:
    """Attempt after attempt, from a late plan or from nothing, until one is in time."""

    def __init__(
        self, workshop: Workshop, best: Best, options: SearchOptions, late: Rated | None = None
    ) -> None:
        self._transitions, self._best = workshop.transitions, best
        self._attempts = Redispatch(workshop, best, options.seed)
        if late:
            self._attempts.consider(late)

    def run(self, work: int) -> Ending | None:
        stop = self._transitions.budget.work + work
        while self._transitions.budget.work < stop:
            self._attempts.attempt()
            if self._best.rated:
                return Ending(self._transitions, self._best.rated.sequence.actions)
            if self._attempts.is_stuck:
                return Ending(self._transitions)
        return None
