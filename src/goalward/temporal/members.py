"""The searches of the temporal planner. Each offers its plans to the best schedule so far."""

from fractions import Fraction
from itertools import count
from typing import Any

from goalward.heuristics.pricing import Pricing
from goalward.planners.portfolio import Race, Search, Setting
from goalward.planners.solver import _default_portfolio as default_portfolio
from goalward.plans.incumbent import Incumbent
from goalward.plans.plan import Plan
from goalward.search.engine import Ending
from goalward.search.evaluators import ByNovelty, ByType
from goalward.search.options import SearchOptions
from goalward.states.successors import Transitions
from goalward.task.costs import rounded_down
from goalward.temporal.best import Best
from goalward.temporal.sequences import by_labels
from goalward.temporal.stage import Workshop
from goalward.temporal.ticks import EPSILON

FIRST_PATIENCE = 5_000_000  # the work of a dispatcher's first try. It grows with each restart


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
    engine = workshop.search(_ff(workshop.transitions), workshop.gate([]), ByNovelty())
    return UntilScheduled(workshop, best, engine)


def thorough(workshop: Workshop, best: Best, options: SearchOptions) -> Search:
    """It tries every order of the steps."""
    gate, evaluator = workshop.gate([], keeps_all=True), ByType(options.seed)
    return UntilScheduled(
        workshop, best, workshop.search(_ff(workshop.transitions), gate, evaluator)
    )


def _ff(transitions: Transitions) -> Any:
    if transitions.task.numbers is None:
        from goalward.heuristics.relaxation.hadd import AdditiveFF

        return AdditiveFF(transitions, Pricing.STEPS)
    from goalward.heuristics.numeric.subgoaling import RepeatedFF

    return RepeatedFF(transitions, Pricing.STEPS)


def dispatch(workshop: Workshop, best: Best, options: SearchOptions) -> Search | None:
    if not workshop.stage.has_deadlines:
        return None
    return UntilScheduled(workshop, best, RestartingDispatch(workshop, options.seed))


class RestartingDispatch:
    """A dispatcher seldom recovers from a missed deadline, so it starts afresh, with noise."""

    def __init__(self, workshop: Workshop, seed: int) -> None:
        from goalward.temporal.dispatch import Dispatch

        self._workshop, self._seed, self._tries = workshop, seed << 32, count()
        self._dispatch = Dispatch(workshop.timeline, workshop.workload)
        self._engine: Any = None
        self._patience = 0

    def run(self, work: int) -> Ending | None:
        workshop = self._workshop
        budget = workshop.transitions.budget
        stop = budget.work + work
        while budget.work < stop:
            if self._patience <= 0:
                number = next(self._tries)
                spread = max(workshop.workload.duration) * (number % 4) ** 2
                self._dispatch.restart(
                    (10, 100, 30)[number % 3], min(number, 30), spread, self._seed + (number << 20)
                )
                self._engine = workshop.search(self._dispatch, workshop.gate([]))
                self._patience = (FIRST_PATIENCE + 100 * workshop.transitions.task.size) * (
                    1 + number // 4
                )
            before = budget.work
            if ending := self._engine.run(min(stop - before, self._patience)):
                return ending
            self._patience -= budget.work - before
        return None


def redispatch(workshop: Workshop, best: Best, options: SearchOptions) -> Search:
    from goalward.temporal.redispatch import Redispatch

    return Redispatch(workshop, best, options.seed)


class Bounded:
    """Searches on below the best makespan. If it runs out of states, nothing better is in sight."""

    def __init__(self, workshop: Workshop, best: Best, options: SearchOptions) -> None:
        self._workshop, self._best = workshop, best
        self._gate = workshop.gate([], is_timed=True)
        self._engine = workshop.search(_ff(workshop.transitions), self._gate, ByNovelty())

    def run(self, work: int) -> Ending | None:
        assert self._best.schedule
        if self._best.is_by_makespan:
            self._gate.latest = self._best.schedule.sequence.makespan
        ending = self._engine.run(work)
        if ending and ending.plan is not None:
            self._best.offer(self._workshop.aside, ending.plan)
            return None
        return ending and Ending(ending.transitions, exhaustive=True)


class LessWork:
    """The classical --anytime, for the least metric or, if that is time alone, the least work."""

    def __init__(self, workshop: Workshop, best: Best, options: SearchOptions) -> None:
        from goalward.planners.anytime import IMPROVEMENT

        assert best.schedule
        self._workshop, self._best, self._race = workshop, best, None
        if best.schedule.stage is workshop.stage:
            transitions = workshop.transitions
            if workshop.stage.compilation.problem.metric is None:
                transitions = Transitions(_priced_by_time(workshop), transitions.budget)
            incumbent = Incumbent(transitions, best.schedule.sequence.actions, self._offer)
            self._race = Race(
                IMPROVEMENT, Setting(transitions, workshop.counts, options, best=incumbent)
            )

    def run(self, work: int) -> Ending | None:
        ending = self._race.run(work) if self._race else Ending(self._workshop.transitions)
        if ending and ending.plan is not None:
            task = ending.transitions.task
            self._offer_labels([task.action_label[action] for action in ending.plan])
        return ending and Ending(ending.transitions)

    def _offer(self, plan: Plan) -> None:
        self._offer_labels(list(plan.labels))

    def _offer_labels(self, labels: list[int]) -> None:
        self._best.offer(self._workshop, by_labels(self._workshop.transitions, labels))


def _priced_by_time(workshop: Workshop) -> Any:
    task = workshop.transitions.task
    costs = [duration // EPSILON for duration in workshop.workload.duration][: task.n_actions]
    return task.with_costs(*rounded_down(costs, task.action_label, Fraction(1)))
