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
from goalward.planners.progress import by_progress, tracked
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
    from goalward.heuristics.landmarks.landmark_count import LandmarkCount
    from goalward.search.evaluators import ByLandmarks, ByNovelty
    from goalward.search.lookahead import Lookahead

    transitions, without = setting.transitions, setting.options.without
    evaluators: list[Any] = []
    if "landmarks" not in without:
        evaluators.append(ByLandmarks(LandmarkCount(transitions, Pricing.STEPS)))
    if "novelty" not in without:
        evaluators.append(ByNovelty())
    lookahead = None if "lookahead" in without else Lookahead(transitions)
    return _lazy(setting, AdditiveFF, evaluators, lookahead=lookahead)


def lazy_by_rarity(setting: Setting) -> Search:
    from goalward.heuristics.relaxation.hff import FFHeuristic
    from goalward.search.evaluators import ByRarity

    seed = setting.options.seed
    return _lazy(setting, FFHeuristic, [ByRarity()], in_batches=True, boost=0, shuffle_seed=seed)


def lazy_with_subgoals(setting: Setting) -> Search:
    from goalward.search.evaluators import ByRarity
    from goalward.search.subgoal_lookahead import SubgoalLookahead

    lookahead = SubgoalLookahead(setting.transitions, setting.options.seed)
    return _lazy(setting, AdditiveFF, [ByRarity()], lookahead=lookahead, boost=0)


def lazy_by_type(setting: Setting) -> Search:
    from goalward.heuristics.relaxation.hff import FFHeuristic
    from goalward.search.evaluators import ByNovelty, ByType

    evaluators, symmetries = [ByNovelty(), ByType(setting.options.seed)], setting.symmetries()
    return _lazy(setting, FFHeuristic, evaluators, in_batches=True, boost=0, symmetries=symmetries)


def _lazy(setting: Setting, kind: Any, evaluators: list[Any], **options: Any) -> Search:
    from goalward.search.engines.lazy import LazySearch

    heuristic, skips = kind(setting.transitions, Pricing.STEPS), _skips_tunnels(setting)
    return LazySearch(heuristic, setting.counts, evaluators, skips_tunnels=skips, **options)


def width_by_novelty(setting: Setting, by_rarity: bool = False) -> Search:
    from goalward.search.engines.width import WidthSearch

    heuristic, is_swift = AdditiveFF(setting.transitions, Pricing.STEPS), _skips_tunnels(setting)
    return WidthSearch(heuristic, setting.counts, by_rarity=by_rarity, is_swift=is_swift)


def width_by_rarity(setting: Setting) -> Search:
    return width_by_novelty(setting, by_rarity=True)


def _skips_tunnels(setting: Setting) -> bool:
    """With numbers, a tunnel may have no end."""
    return setting.transitions.task.numbers is None and "tunnels" not in setting.options.without


# fmt: off
DEFAULT = Portfolio(
    (
        Member("agenda",     agenda_if_ordered,            On.GIVEN,  ALONE,            end=1),
        Member("serial",     serial_if_large,              On.GIVEN,  by_promise,       end=1),
        Member("lazy",       tracked(lazy_with_lookahead), On.GIVEN,  3,                end=2),
        Member("width",      width_by_novelty,             On.GIVEN,  2,                end=2),
        Member("serial",     Serial,                       On.GIVEN,  by_promise,       start=1),
        Member("rare width", tracked(width_by_rarity),     On.PRUNED, by_progress(2),   start=2),
        Member("rarity",     tracked(lazy_by_rarity),      On.PRUNED, by_progress(2.5), start=2),
        Member("lazy",       tracked(lazy_with_lookahead), On.PRUNED, by_progress(1.5), start=2),
        Member("subgoals",   tracked(lazy_with_subgoals),  On.PRUNED, by_progress(1.5), start=2),
        Member("agenda",     agenda,                       On.PRUNED, 6,                start=2),
        Member("types",      tracked(lazy_by_type),        On.PRUNED, by_progress(1.5), start=3),
    ),
    turn, pruning=500_000_000, most_kept=0.97,
)
# fmt: on
