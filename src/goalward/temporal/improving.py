"""The searches that look for a better schedule than the best."""

from goalward.planners.portfolio import Setting
from goalward.plans.incumbent import Incumbent
from goalward.plans.plan import Plan
from goalward.search.engine import Ending
from goalward.search.evaluators import ByNovelty
from goalward.search.options import SearchOptions
from goalward.temporal.best import Best
from goalward.temporal.redispatch import Redispatch
from goalward.temporal.scheduling.sequences import by_labels
from goalward.temporal.stage import Workshop


def redispatch(workshop: Workshop, best: Best, options: SearchOptions) -> Redispatch:
    return Redispatch(workshop, best, options.seed)


class Bounded:
    """Searches on below the best makespan. If it runs out of states, nothing better is in sight."""

    def __init__(self, workshop: Workshop, best: Best, options: SearchOptions) -> None:
        self._workshop, self._best = workshop, best
        self._gate = workshop.gate([], is_timed=True)
        self._engine = workshop.search(workshop.ff, self._gate, ByNovelty())

    def run(self, work: int) -> Ending | None:
        assert self._best.rated
        if self._best.is_by_makespan:
            self._gate.latest = self._best.rated.sequence.makespan
        ending = self._engine.run(work)
        if ending and ending.plan is not None:
            self._best.offer(self._workshop.aside, ending.plan)
            return None
        if ending and not self._best.may_gain:
            return Ending(ending.transitions, exhaustive=True)
        return None


class LessWork:
    """The classical --anytime, for the least effort of all steps together."""

    def __init__(self, workshop: Workshop, best: Best, options: SearchOptions) -> None:
        from goalward.planners.anytime import improvement

        assert best.schedule and best.rated
        self._workshop, self._best, self._race = workshop, best, None
        if best.schedule.stage is workshop.stage:
            transitions = workshop.priced
            incumbent = Incumbent(transitions, best.rated.sequence.actions, self._offer)
            setting = Setting(transitions, workshop.counts, options, best=incumbent)
            self._race = improvement(setting)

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
