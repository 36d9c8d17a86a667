"""--anytime: ever cheaper plans, until one is proved optimal or a limit strikes."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count, product

from goalward.heuristics.landmarks.landmark_count import LandmarkCount
from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.hadd import AdditiveFF
from goalward.heuristics.relaxation.hff import FFHeuristic
from goalward.planners.optimal import OPTIMAL
from goalward.planners.parallel_race import race_on_cores
from goalward.planners.portfolio import Correspondent, Member, On, Portfolio, Setting
from goalward.planners.race import Race
from goalward.plans.plan import Plan, plan_of
from goalward.search.engine import DEAD_END
from goalward.search.engines.lazy import LazySearch
from goalward.search.evaluators import ByLandmarks
from goalward.task.task import Task

# The constants and shares were found by trial on competition tasks.
TURN = 5_000_000
SMALLEST_NEIGHBOURHOOD = 5_000_000  # in work
LARGEST_NEIGHBOURHOOD = 1_500_000_000  # about a gigabyte of states
WEIGHTS = (5, 3, 2, 1)  # as in LAMA
FIRST_PATIENCE = 120_000_000  # the work that a weighted search gets before the next one starts
IMPROVERS = ("nearby", "restarts")


def turn(task: Task, round: int) -> int:
    return TURN


class Improver(Correspondent):
    """A member with its own copy of the best plan. It tells of that, and takes any better."""

    def __init__(self, setting: Setting) -> None:
        assert setting.best
        self._transitions, self._best = setting.transitions, setting.best.copy()

    def hear(self, news: Mapping[str, list[int]]) -> None:
        for actions in news.values():
            self._best.take(self._transitions, actions)

    def tell(self) -> list[int]:
        return self._best.actions


class NearbySearch(Improver):
    """Searches around the best plan. A failure doubles the neighbourhood; a new plan resets it."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._cost, self._size = self._best.cost, SMALLEST_NEIGHBOURHOOD

    def run(self, work: int) -> None:
        if self._best.cost < self._cost:
            self._cost, self._size = self._best.cost, SMALLEST_NEIGHBOURHOOD
        if self._size <= LARGEST_NEIGHBOURHOOD:
            self._best.look_nearby(self._transitions, self._size)
            self._size *= 2


class RestartingSearch(Improver):
    """Restarting weighted A* (Richter, Thayer and Ruml 2010), for plans below the best."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._searches = _weighted_searches(setting)
        self._engine, self._patience = next(self._searches)

    def run(self, work: int) -> None:
        costs = self._transitions.task.cost  # rounded, as the engine adds them up
        self._engine.bound = min(sum(costs[action] for action in self._best.actions), DEAD_END)
        ending = self._engine.run(work)
        if ending and ending.plan is not None:
            self._best.offer(self._transitions, ending.plan)
        self._patience -= work
        if ending or self._patience <= 0:
            self._engine, self._patience = next(self._searches)


def optimal_race(setting: Setting) -> Race:
    if setting.transitions.task.numbers is None:
        return Race(OPTIMAL, setting)
    from goalward.planners.numeric_optimal import NUMERIC_OPTIMAL

    return Race(NUMERIC_OPTIMAL, setting)


def _weighted_searches(setting: Setting) -> Iterator[tuple[LazySearch, int]]:
    """Each with the work that it may take, which triples after all have had their try."""
    transitions = setting.transitions
    pricing = Pricing.COSTS_PLUS_ONE if 0 in transitions.task.cost else Pricing.COSTS
    heuristics = (AdditiveFF(transitions, pricing), FFHeuristic(transitions, pricing))
    landmarks = LandmarkCount(transitions, pricing)
    # The shuffles of different seeds and tries are stretches of one sequence, far apart.
    seeds = count(setting.options.seed << 48, 1 << 32)
    for cycle in count():
        for weight, heuristic in product(WEIGHTS, heuristics):
            engine = LazySearch(
                heuristic,
                setting.counts,
                [ByLandmarks(landmarks, weight)],
                in_batches=True,
                weight=weight,
                shuffle_seed=next(seeds),
            )
            yield engine, FIRST_PATIENCE * 3**cycle


# fmt: off
IMPROVEMENT = Portfolio(
    (
        Member("nearby",   NearbySearch,     On.GIVEN, share=2, reads=IMPROVERS),
        Member("restarts", RestartingSearch, On.GIVEN, share=4, reads=IMPROVERS),
        Member("optimal",  optimal_race,     On.GIVEN, share=1),
    ),
    turn,
)
# fmt: on


def improvement(setting: Setting, portfolio: Portfolio = IMPROVEMENT) -> Race:
    """The race that improves `setting.best`. Whenever a member starts, it starts from this plan."""
    assert setting.best
    take = partial(setting.best.take, setting.transitions)
    return race_on_cores(portfolio, setting._replace(best=setting.best.copy()), take)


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
