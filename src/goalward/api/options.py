"""Checks what a caller asks for, before any file is read."""

import math
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from os import PathLike
from typing import Any

from goalward.frontend.limits import MAX_DIGITS
from goalward.frontend.model import Problem
from goalward.frontend.printing import series
from goalward.heuristics.catalogue import HEURISTICS, heuristic_class
from goalward.heuristics.promises import Promises
from goalward.search.catalogue import ENGINES
from goalward.search.options import SearchOptions
from goalward.search.weights import Flaw
from goalward.support.budget import Budget
from goalward.task.features import Features
from goalward.task.names import Call
from goalward.task.task import Task

LIGHTEST, HEAVIEST = Fraction(1, 1000), 1_000_000
FINEST_WEIGHT = 1_000_000  # as a denominator
SEEDS = 2**32


class OptionError(ValueError):
    """An option has a wrong value, or contradicts another."""


def chosen_heuristic(
    heuristic: Any, h_table: str | PathLike[str] | None, admissible: bool = False
) -> Any:
    """A name or None as it is; a table or a function ready for SearchOptions."""
    if h_table is not None:
        if heuristic is not None:
            raise OptionError("give a heuristic or a table, not both")
        from goalward.api.heuristics.table_heuristic import TableHeuristic

        return TableHeuristic(h_table, admissible)
    if callable(heuristic):
        from goalward.api.heuristics.own_heuristic import OwnHeuristic

        return OwnHeuristic(heuristic, admissible)
    if admissible:
        raise OptionError("admissible is a promise about your own heuristic: a table or a function")
    return heuristic


def search_options(
    *,
    search: str | None = None,
    heuristic: Any = None,
    optimal: bool = False,
    anytime: bool = False,
    weight: float | Fraction | None = None,
    tree: bool = False,
    reopen: bool = True,
    seed: int = 0,
    cores: int = 1,
    top: int | None = None,
    diverse: int | None = None,
    forbid: str | Iterable[object] | None = None,
    max_cost: float | Fraction | str | None = None,
) -> SearchOptions:
    """`heuristic` is a name, or has `admissible` and `prepare` and makes one from Transitions."""
    if search is not None and search not in ENGINES:
        raise OptionError(f"there is no search {search!r}; choose {series(ENGINES, 'or')}")
    if isinstance(heuristic, str) and heuristic not in HEURISTICS:
        raise OptionError(f"there is no heuristic {heuristic!r}; choose {series(HEURISTICS, 'or')}")
    if not (isinstance(seed, int) and 0 <= seed < SEEDS):
        raise OptionError(f"the seed must be a whole number from 0 to {SEEDS - 1}")
    if isinstance(cores, bool) or not isinstance(cores, int) or cores < 1:
        raise OptionError("the number of cores must be a whole number above 0")
    _check_plan_counts(top, diverse, anytime)
    optimal = optimal or bool(top)
    if heuristic is not None and search is None:
        search = "astar" if optimal else "greedy"
    if anytime and (optimal or search):
        raise OptionError("anytime picks its own engines: leave out optimal, search and heuristic")
    if search is None and (tree or not reopen):
        raise OptionError("tree and no-reopen change a textbook engine: name a search as well")
    options = SearchOptions(
        search, heuristic, optimal=optimal, anytime=anytime, tree=tree, reopen=reopen, seed=seed
    )
    if diverse and search:
        raise OptionError("diverse picks its own engines: leave out search and heuristic")
    if top and (search not in (None, "astar", "ucs") or tree or not reopen):
        raise OptionError("top searches a graph with astar or ucs, and reopens its states")
    options = options._replace(
        cores=cores,
        top=top or 0,
        diverse=diverse or 0,
        forbid=_patterns(forbid),
        max_cost=_cost(max_cost),
    )
    if weight is not None:
        if search != "wastar":
            raise OptionError("only the search wastar has a weight")
        if not LIGHTEST <= weight <= HEAVIEST:
            raise OptionError(f"the weight must be from {float(LIGHTEST)} to {HEAVIEST}")
        options = options._replace(weight=Fraction(weight).limit_denominator(FINEST_WEIGHT))
    if optimal and (flaw := why_no_proof(options)):
        raise OptionError(f"this cannot prove a plan optimal: {flaw}")
    return options


def _check_plan_counts(top: int | None, diverse: int | None, anytime: bool) -> None:
    counts = {"top": top, "diverse": diverse}
    asked = [name for name, count in counts.items() if count is not None]
    if len(asked) > 1:
        raise OptionError("ask for the cheapest plans (top) or for diverse ones, not both")
    for name in asked:
        count = counts[name]
        if isinstance(count, bool) or not isinstance(count, int) or count < 1:
            raise OptionError(f"{name} is a number of plans, so it must be a whole number above 0")
        if anytime:
            raise OptionError(f"anytime improves one plan, and {name} gives several: choose one")


def _patterns(forbid: str | Iterable[object] | None) -> tuple[str, ...]:
    """One pattern or several. A step of a result's `steps` is a pattern too."""
    if isinstance(forbid, str | Call):
        forbid = [forbid]
    return tuple(map(str, forbid or ()))


def _cost(cost: float | Fraction | str | None) -> Fraction | None:
    """A float stands for the decimal that it prints as, so that 0.3 allows a cost of 0.3."""
    if cost is None or isinstance(cost, int | Fraction):
        return None if cost is None else Fraction(cost)
    try:
        decimal = Decimal(str(cost))
    except InvalidOperation:
        decimal = Decimal("nan")
    if not decimal.is_finite() or abs(decimal.adjusted()) > MAX_DIGITS:
        raise OptionError(f"the maximum cost must be a finite number, not {cost!r}")
    return Fraction(decimal)


def check_limit(name: str, limit: float | None) -> float:
    if limit is not None and not limit > 0:
        raise OptionError(f"the {name} must be above 0")
    return math.inf if limit is None else limit


def check_against_problem(options: SearchOptions, problem: Problem) -> None:
    if problem.is_temporal and (options.top or options.diverse):
        raise OptionError(
            "top and diverse are for tasks without time; to get another schedule, forbid a step"
        )


def check_against_task(options: SearchOptions, task: Task, budget: Budget) -> None:
    if options.optimal and (flaw := why_no_proof_on(options, task, budget)):
        raise OptionError(f"this cannot prove a plan optimal: {flaw}")


def why_no_proof_on(options: SearchOptions, task: Task, budget: Budget) -> str | None:
    """What it is about the task that keeps these options from proving a plan optimal."""
    if task.numbers is not None:
        from goalward.explain.why.unprovable import obstacle_to_proof

        if obstacle := obstacle_to_proof(task, budget):
            return f"{obstacle}; use --anytime (in Python, anytime=True) for ever better plans"
    costs_vary = task.numbers is not None and task.numbers.has_varying_costs
    if _flaw(options) is Flaw.COUNTS_STEPS and (costs_vary or not task.has_equal_costs):
        return (
            f"{options.search} counts steps, and this task's actions differ in cost; "
            "use ucs or astar"
        )
    return None


def heuristic_of(options: SearchOptions) -> Any:
    """That of a named engine; None if it has none, or if the planner picks its own."""
    return options.heuristic or (options.search and ENGINES[options.search].default_heuristic)


def promises_of(heuristic: Any) -> Promises:
    if isinstance(heuristic, str):
        return heuristic_class(heuristic).promises
    return Promises(Features.NUMERIC, admissible=heuristic.admissible)


def _flaw(options: SearchOptions) -> Flaw | None:
    heuristic = heuristic_of(options)
    if options.search is None:
        return None
    return ENGINES[options.search].flaw(options, heuristic and promises_of(heuristic))


def why_no_proof(options: SearchOptions) -> str | None:
    """What is known, without the task, to keep these options from proving a plan optimal."""
    match _flaw(options):
        case Flaw.TAKES_THE_FIRST_PLAN:
            return f"{options.search} takes the first plan that it finds; use astar"
        case Flaw.OVERWEIGHT:
            return f"{options.search} has a weight above 1; use astar"
        case Flaw.DOES_NOT_REOPEN:
            return f"it does not reopen states, and {heuristic_of(options)} may be inconsistent"
        case Flaw.INADMISSIBLE:
            return _not_admissible(heuristic_of(options))
    return None


def _not_admissible(heuristic: Any) -> str:
    others = series((name for name in HEURISTICS if promises_of(name).admissible), "or")
    if isinstance(heuristic, str):
        return f"{heuristic} is not admissible; use {others}"
    return (
        f"{heuristic} is not known to be admissible; if an audit shows that it is, say so "
        f"with --admissible (in Python, admissible=True), or else use {others}"
    )
