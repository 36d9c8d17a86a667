"""--anytime: ever cheaper plans, until one is proved optimal or a limit strikes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from goalward.planners.optimal import OPTIMAL
from goalward.planners.parallel_race import race_on_cores
from goalward.planners.portfolio import Correspondent, Member, On, Portfolio, Reports, Setting
from goalward.planners.race import Race
from goalward.plans.job import Job, Method
from goalward.plans.methods import Beam, beams, nearby, reinsertion, windows
from goalward.plans.plan import Plan, plan_of
from goalward.search.engine import Ending
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
TURN = 2_000_000
MOST_GROWTH = 4  # of a turn. Each better plan is validated, so later they are told less often
PRIZE = 8  # the turns in each round that are dealt out by merit
FADING = 0.85  # of a merit, in each round
LEAST_MERIT = 1e-4  # with less than this in all, the prize is not dealt out in full


def turn(task: Task, round: int) -> int:
    return int(TURN * min(1 + round / 10, MOST_GROWTH))


class News(NamedTuple):
    actions: list[int]  # the best plan that the member knows
    cost: Fraction
    merit: float  # the fractions of the cost that it has saved for each turn's work, fading


class Improver(Correspondent):
    """A method with its own copy of the best plan. It tells of that, and takes any better."""

    def __init__(self, method: Method, setting: Setting) -> None:
        assert setting.best
        self._job = Job(
            setting.transitions, setting.best.copy(), setting.counts, setting.options.seed
        )
        self._tries, self._merit = method(self._job), 0.0

    def hear(self, news: Mapping[str, News]) -> None:
        self._merit *= FADING
        if news:
            cheapest = min(news.values(), key=lambda each: (each.cost, len(each.actions)))
            if cheapest.cost < self._job.best.cost:
                self._job.best.take(self._job.transitions, cheapest.actions)

    def run(self, work: int) -> Ending | None:
        best, before = self._job.best, self._job.best.cost
        goes_on = self._job.run(self._tries, work)
        if best.cost < before:
            saved = (before - best.cost) / max(abs(before), abs(best.cost))
            self._merit += float(saved) * TURN / max(work, TURN)
            return None
        return None if goes_on else Ending(self._job.transitions)

    def tell(self) -> News:
        return News(self._job.best.actions, self._job.best.cost, self._merit)


def by_merit(least: float, reports: Reports, name: str) -> float:
    """Which method suits a task shows only in its gains."""
    total = LEAST_MERIT + sum(news.merit for news in reports.news.values())
    return least + (PRIZE * reports.news[name].merit / total if name in reports.news else 0)


def beams_by_steps(job: Job) -> Iterator[None]:
    if not job.task.has_equal_costs:  # or the other beams are the same
        yield from beams(job, Beam(is_choosy=True, by_steps=True))


def optimal_race(setting: Setting) -> Race:
    if setting.transitions.task.numbers is None:
        return Race(OPTIMAL, setting)
    from goalward.planners.numeric_optimal import NUMERIC_OPTIMAL

    return Race(NUMERIC_OPTIMAL, setting)


METHODS: dict[str, tuple[Method, float]] = {  # with the share that each gets without merit
    "reinsertion": (reinsertion, 1),
    "nearby": (nearby, 1),
    "beams": (partial(beams, kind=Beam(is_choosy=True, by_steps=False)), 1),
    "broad beams": (partial(beams, kind=Beam(is_choosy=False, by_steps=False)), 1),
    "step beams": (beams_by_steps, 1),
    "narrow beams": (partial(beams, kind=Beam(is_choosy=True, by_steps=True), is_narrow=True), 0.5),
    "windows": (windows, 2),
}

IMPROVEMENT = Portfolio(
    (
        Member("optimal", optimal_race, On.GIVEN, share=1.5),  # first, as it ends a small task
        *(
            Member(
                name,
                partial(Improver, method),
                On.GIVEN,
                partial(by_merit, least),
                reads=tuple(METHODS),
            )
            for name, (method, least) in METHODS.items()
        ),
    ),
    turn,
)


def improvement(setting: Setting, portfolio: Portfolio = IMPROVEMENT) -> Race:
    """The race that improves `setting.best`. Whenever a member starts, it starts from this plan."""
    best = setting.best
    assert best

    def take(news: News) -> None:
        if (news.cost, len(news.actions)) < (best.cost, len(best.actions)):
            best.take(setting.transitions, news.actions)

    return race_on_cores(portfolio, setting._replace(best=best.copy()), take)


def improve_until_optimal(setting: Setting) -> Plan:
    """Until the optimal search finds a plan, or its bound meets the cost of the best.

    It also ends once the bound passes `max_cost` or, unless it is `anytime`, the best is within it.
    """
    with improvement(setting) as race:
        return _until_optimal(race, setting)


def _until_optimal(race: Race, setting: Setting) -> Plan:
    best = setting.best
    assert best
    max_cost, is_anytime = setting.options.max_cost, setting.options.anytime
    while (bound := max(setting.counts.total().lower_bound, 0) * best.task.cost_unit) < best.cost:
        if max_cost is not None and (
            bound > max_cost or (best.cost <= max_cost and not is_anytime)
        ):
            return best.plan()
        if ending := race.run(1):
            assert ending.plan is not None, "the task has a plan"
            plan = plan_of(ending.transitions, ending.plan, ending.optimal)
            return plan if plan.cost <= best.cost else best.plan()  # dearer, only if it rounded
    return best.plan(is_cheapest=True)
