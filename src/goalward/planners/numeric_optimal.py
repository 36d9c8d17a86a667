"""--optimal on a task with numbers: A* searches of very different speeds take turns."""

from typing import Any

from goalward.heuristics.numeric.lmcut import RepeatedCut
from goalward.heuristics.simple import Blind
from goalward.planners.optimal import OPTIMAL, pruning_a_star, turn
from goalward.planners.parallel_race import race_on_cores
from goalward.planners.portfolio import Member, On, Portfolio, Reports, Search, Setting
from goalward.planners.race import Race
from goalward.search.engines.best_first import BestFirst
from goalward.search.pruning.costless_resources import costless_resources
from goalward.search.pruning.poorer_states import PoorerStates
from goalward.simplify.bounded import with_least_costs, without_settled_constraints
from goalward.simplify.relevance import without_irrelevant
from goalward.states.successors import Transitions
from goalward.task.cost_bounds import lowering_action

AHEAD, BEHIND = 1, 1 / 6  # shares, by who has proved the highest bound; found by trial
RIVALS = ("blind", "lmcut", "patterns")


def by_bound(reports: Reports, name: str) -> float:
    bounds = reports.bounds
    return BEHIND if name in bounds and bounds[name] < max(bounds.values()) else AHEAD


def blind(setting: Setting) -> Search:
    return _a_star(setting, Blind(setting.transitions))


def lmcut(setting: Setting) -> Search:
    return _a_star(setting, RepeatedCut(setting.transitions))


def patterns(setting: Setting) -> Search:
    from goalward.planners.table_search import GrowingTables

    return GrowingTables(setting, pruning_a_star)


def _a_star(setting: Setting, heuristic: Any) -> Search:
    transitions = setting.transitions
    signs = {} if "resources" in setting.options.without else costless_resources(transitions.task)
    poorer = PoorerStates(transitions, signs) if signs else None
    return BestFirst(transitions, heuristic, setting.counts, poorer=poorer)


# fmt: off
NUMERIC_OPTIMAL = Portfolio(
    (
        Member("blind",    blind,    On.GIVEN, share=by_bound, reads=RIVALS),
        Member("lmcut",    lmcut,    On.GIVEN, share=by_bound, reads=RIVALS),
        Member("patterns", patterns, On.GIVEN, share=by_bound, reads=RIVALS, start=5),
    ),
    turn,
)
# fmt: on


def numeric_race(setting: Setting) -> Race:
    """The ranges of the variables simplify the task first, perhaps to a classical one."""
    given, budget = setting.transitions.task, setting.transitions.budget
    task = without_irrelevant(without_settled_constraints(given, budget), budget)
    task = with_least_costs(task, budget)
    # A guard that always holds may still have been needed to find the range that shows it.
    if task is not given and lowering_action(task, budget) is None:
        setting = setting._replace(transitions=Transitions(task, budget))
    is_classical = setting.transitions.task.numbers is None
    return race_on_cores(OPTIMAL if is_classical else NUMERIC_OPTIMAL, setting)
