"""The default for a task with numbers: any plan, quickly. All its searches ignore the costs."""

from goalward.heuristics.numeric.subgoaling import RepeatedFF, Subgoaling
from goalward.heuristics.pricing import Pricing
from goalward.planners.portfolio import Member, On, Portfolio, Search, Setting
from goalward.planners.satisficing import Serial, by_promise, lazy_with_lookahead
from goalward.search.engines.lazy import LazySearch
from goalward.search.engines.probing import Probing
from goalward.search.engines.richest_first import RichestFirst
from goalward.search.engines.width import WidthSearch
from goalward.search.evaluators import ByNovelty, ByType
from goalward.task.resources import goal_resources
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
TURN = 10_000_000
TURN_PER_MENTION = 10


def turn(task: Task, round: int) -> int:
    return TURN + TURN_PER_MENTION * task.size


def lazy_ff(setting: Setting) -> Search:
    heuristic = RepeatedFF(setting.transitions, Pricing.STEPS)
    return LazySearch(heuristic, setting.counts, [ByNovelty()])


def probing(setting: Setting) -> Search:
    return Probing(setting.transitions, setting.counts, setting.options.seed)


def richest_first(setting: Setting) -> Search:
    resources = goal_resources(setting.transitions.task)
    return RichestFirst(setting.transitions, setting.counts, resources)


def lazy_add(setting: Setting) -> Search:
    heuristic = Subgoaling(setting.transitions, Pricing.STEPS)
    evaluators = [ByNovelty(), ByType(setting.options.seed)]
    return LazySearch(heuristic, setting.counts, evaluators, boost=0)


def best_first_width(setting: Setting) -> Search:
    return WidthSearch(RepeatedFF(setting.transitions, Pricing.STEPS), setting.counts)


# `lookahead` is the classical planner's first search. It counts no repetitions, and so is quick.
# fmt: off
NUMERIC = Portfolio(
    (
        Member("repeated-ff",  lazy_ff,             On.GIVEN, share=2),
        Member("probes",       probing,             On.GIVEN, share=3),
        Member("richest",      richest_first,       On.GIVEN, share=1),
        Member("repeated-add", lazy_add,            On.GIVEN, share=1),
        Member("width",        best_first_width,    On.GIVEN, share=3, start=1),
        Member("lookahead",    lazy_with_lookahead, On.GIVEN, share=1, start=2),
        Member("serial",       Serial,              On.GIVEN, share=by_promise, start=2),
    ),
    turn,
)
# fmt: on
