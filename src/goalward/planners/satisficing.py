"""The default: any plan, quickly. Effort grows in step with the task.

If goals are ordered, an agenda tries them one by one. Then two complete searches get a short try,
and then goal serialisation, which a large task gets first. Then the task is pruned, and more
searches with different strengths join in. All ignore the costs.
"""

from typing import Any

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.planners.portfolio import (
    ALONE,
    Correspondent,
    Member,
    On,
    Portfolio,
    Reports,
    Search,
    Setting,
)
from goalward.search.engine import Ending
from goalward.search.engines.agenda import GoalAgenda
from goalward.search.open_goals import goal_orders
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
TURN = 20_000_000  # about 25 ms
TURN_PER_MENTION = 10  # a turn also grows with the task, whose every evaluation is dearer
# From this size on, the other searches are slow to set up, and many goals are better taken singly.
LARGE, MANY_GOALS = 2_000_000, 10


def turn(task: Task, round: int) -> int:
    return TURN + TURN_PER_MENTION * task.size


def agenda(setting: Setting) -> Search:
    return GoalAgenda(setting.transitions, setting.counts)


def agenda_if_ordered(setting: Setting) -> Search | None:
    return agenda(setting) if any(setting.transitions.shared(goal_orders).values()) else None


class Serial(Correspondent):
    """Goal serialisation, which tells how much of its credit it has used."""

    def __init__(self, setting: Setting) -> None:
        from goalward.search.serial.passes import SerialSearch

        self._search = SerialSearch(setting.transitions, setting.counts)

    def run(self, work: int) -> Ending | None:
        return self._search.run(work)

    def tell(self) -> float:
        return self._search.credit_used


def serial_if_large(setting: Setting) -> Search | None:
    task = setting.transitions.task
    return Serial(setting) if task.size >= LARGE and len(task.goal) >= MANY_GOALS else None


def by_promise(reports: Reports, name: str) -> float:
    """Nearly all the time while goals fall quickly, and less and less once they do not."""
    used = reports.news.get(name, 0)
    return 50 if used <= 1 else 3 if used <= 2 else 1 / 16


def lazy_with_lookahead(setting: Setting) -> Search:
    from goalward.search.engines.lazy import LazySearch

    heuristic = AdditiveFF(setting.transitions, Pricing.STEPS)
    lookahead = "lookahead" not in setting.options.without
    return LazySearch(
        heuristic, setting.counts, _landmarks_and_novelty(setting), lookahead=lookahead
    )


def best_first_width(setting: Setting) -> Search:
    from goalward.search.engines.width import WidthSearch

    return WidthSearch(AdditiveFF(setting.transitions, Pricing.STEPS), setting.counts)


def lazy_in_batches(setting: Setting) -> Search:
    from goalward.search.engines.lazy import LazySearch

    evaluators = _landmarks_and_novelty(setting)
    return LazySearch(_batched_ff(setting), setting.counts, evaluators, in_batches=True)


def eager_greedy(setting: Setting) -> Search:
    from goalward.search.engines.best_first import BestFirst
    from goalward.search.weights import GREEDY

    return BestFirst(setting.transitions, _batched_ff(setting), setting.counts, GREEDY)


def type_exploration(setting: Setting) -> Search:
    from goalward.search.engines.lazy import LazySearch
    from goalward.search.evaluators import ByNovelty, ByType

    return LazySearch(
        _batched_ff(setting),
        setting.counts,
        [ByNovelty(), ByType(setting.options.seed)],
        in_batches=True,
        boost=0,
        symmetries=setting.symmetries(),
    )


def _landmarks_and_novelty(setting: Setting) -> list[Any]:
    from goalward.heuristics.landmarks.landmark_count import LandmarkCount
    from goalward.search.evaluators import ByLandmarks, ByNovelty

    evaluators: list[Any] = []
    if "landmarks" not in setting.options.without:
        evaluators.append(ByLandmarks(LandmarkCount(setting.transitions, Pricing.STEPS)))
    if "novelty" not in setting.options.without:
        evaluators.append(ByNovelty())
    return evaluators


def _batched_ff(setting: Setting) -> Any:
    from goalward.heuristics.relaxation.hff import FFHeuristic

    return FFHeuristic(setting.transitions, Pricing.STEPS)


# fmt: off
DEFAULT = Portfolio(
    (
        Member("agenda",  agenda_if_ordered,   On.GIVEN,  share=ALONE,      end=1),
        Member("serial",  serial_if_large,     On.GIVEN,  share=by_promise, end=1),
        Member("lazy",    lazy_with_lookahead, On.GIVEN,  share=3,          end=2),
        Member("width",   best_first_width,    On.GIVEN,  share=2,          end=2),
        Member("serial",  Serial,              On.GIVEN,  share=by_promise, start=1),
        Member("lazy",    lazy_with_lookahead, On.PRUNED, share=2,          start=2),
        Member("width",   best_first_width,    On.PRUNED, share=2,          start=2),
        Member("batches", lazy_in_batches,     On.PRUNED, share=2,          start=2),
        Member("eager",   eager_greedy,        On.PRUNED, share=1,          start=2),
        Member("agenda",  agenda,              On.PRUNED, share=6,          start=2),
        Member("types",   type_exploration,    On.PRUNED, share=2,          start=4),
    ),
    turn, pruning=500_000_000, most_kept=0.97,
)
# fmt: on
