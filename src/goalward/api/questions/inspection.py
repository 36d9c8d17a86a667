"""`audit`, `state_space` and `relax`: questions about a task's heuristics."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from goalward.api.options import OptionError, chosen_heuristic, search_options
from goalward.api.runs.ground_search import search
from goalward.api.runs.run import Run
from goalward.api.states.state import Space
from goalward.explain.audit.audit import Audit, audit
from goalward.explain.audit.initial_estimate import initial_estimate
from goalward.explain.audit.relaxed import Relaxed
from goalward.explain.audit.relaxed_plan import Change, relaxed_steps
from goalward.explain.audit.state_graph import Census
from goalward.explain.wording import atoms_of, in_units
from goalward.frontend.model import Number, Problem, exact
from goalward.heuristics.catalogue import make_heuristic
from goalward.plans.plan import Plan
from goalward.states.successors import Transitions
from goalward.support.budget import Budget, WorkLimitError, in_charge
from goalward.task.task import Task

if TYPE_CHECKING:
    from array import array

    from goalward.api.states.arrays import States

MOST_STATES = 1_000_000
ESTIMATES = ("hmax", "lmcut", "hplus", "hff", "hadd")
WORK = 1_000_000_000  # for each value, at an effort of 1
MOST_WORK = 1 << 60  # a budget counts in 64 bits
NO_TRUE_COSTS = "this task's true costs cannot be found"

T = TypeVar("T")


class TooManyStatesError(Exception):
    """More states are reachable than were allowed."""


class StateSpace(NamedTuple):
    """Every reachable state, breadth first from the initial one, and every arc, by its source."""

    states: "States"
    h_star: "array[float]"  # by state; inf in a dead end
    is_goal: "array[int]"
    sources: "array[int]"  # by arc, as are the rest
    actions: "array[int]"  # places in `Task.actions`
    targets: "array[int]"
    costs: "array[float]"


def most_states(limit: int | None) -> int:
    if not (limit is None or (isinstance(limit, int) and 0 < limit < 2**31)):
        raise OptionError(f"the number of states must be from 1 to {2**31 - 1:,}")
    return limit or MOST_STATES


def audited_heuristic(heuristic: Any, h_table: str | PathLike[str] | None) -> Any:
    """A name, or a maker as for SearchOptions. Raises OptionError."""
    return search_options(heuristic=chosen_heuristic(heuristic, h_table) or "hff").heuristic


def audit_of(run: Run, problem: Problem, task: Task, heuristic: Any, limit: int) -> Audit:
    make: Any = partial(make_heuristic, heuristic) if isinstance(heuristic, str) else heuristic
    if not isinstance(heuristic, str):
        make.prepare(problem, task)
    with in_charge(run.budget):
        return audit(_census(run, task, limit, make), str(heuristic))


def state_space(run: Run, space: Space, action_order: Iterable[int], limit: int) -> StateSpace:
    from goalward.api.states.arrays import States
    from goalward.explain.audit.state_arrays import state_arrays

    with in_charge(run.budget):
        census = _census(run, space.task, limit, lambda transitions: None)
        return StateSpace(States(space, census.states()), **state_arrays(census, action_order))


def _census(run: Run, task: Task, limit: int, make: Callable[[Transitions], Any]) -> Census:
    """It has met every reachable state, in exact arithmetic."""
    run.enter("search")
    if task.numbers is not None:
        from goalward.explain.why.unprovable import obstacle_to_proof

        if obstacle := obstacle_to_proof(task, run.budget):
            raise OptionError(f"{NO_TRUE_COSTS}: {obstacle}")
    transitions = Transitions(task, run.budget)
    census = Census(transitions, limit, make(transitions), keeps_arcs=True)
    census.order_by_name()
    census.run()
    if not census.exhaustive:
        raise TooManyStatesError(
            f"more than {limit:,} states are reachable, and true costs need them all; "
            "use a smaller problem, or allow more states"
        )
    if not transitions.is_exact:
        raise OptionError(f"{NO_TRUE_COSTS}: a value grows too large for exact arithmetic")
    return census


def relax(run: Run, problem: Problem, task: Task, effort: float) -> Relaxed:
    if not effort > 0:
        raise OptionError("the effort must be above 0")
    if task.numbers is not None:
        raise OptionError(
            "relax shows what ignoring deletes does to facts, and cannot show this task's numbers "
            "or the costs that depend on them; use audit to hold a heuristic against true costs"
        )
    run.enter("search")
    space = Space(problem, task)
    start = space.stepper.facts(space.stepper.initial())
    values: dict[str, Number | float | None] = {}
    actions = {}

    def estimate(name: str, budget: Budget) -> tuple[int, list[int]]:
        return initial_estimate(make_heuristic(name, Transitions(task, budget)))

    for name in ESTIMATES:
        found = _within(run.budget, effort * WORK, partial(estimate, name))
        values[name] = found and in_units(task, found[0])
        if found and values[name] != math.inf:
            actions[name] = found[1]
    chosen = actions.get("hplus", actions.get("hff"))
    steps = None if chosen is None else relaxed_steps(task, start, chosen)
    is_optimal = steps is not None and sum(step.cost for step in steps) == values["hplus"]

    def solve(budget: Budget) -> Plan | None:
        search(run, problem, task, search_options(optimal=True), budget=budget)
        return run.best

    best = _within(run.budget, effort * WORK, solve)
    values["hstar"] = math.inf if run.status == "unsolvable" else best and exact(best.cost)
    plan = _changes(space, best) if best else None
    return Relaxed(values, atoms_of(task, start), steps, is_optimal, plan)


def _within(budget: Budget, work: float, compute: Callable[[Budget], T]) -> T | None:
    """None if it takes more work than that."""
    branch = budget.branch(int(min(work, MOST_WORK)))
    try:
        found = compute(branch)
        branch.poll()  # other polls may come by the clock, and the answer must not depend on that
    except WorkLimitError:
        return None
    return found


def _changes(space: Space, plan: Plan) -> list[Change]:
    changes = []
    before = space.initial().facts
    for action, cost, state in space.follow(plan):
        after = state.facts
        changes.append(Change(action, cost, sorted(after - before), sorted(before - after)))
        before = after
    return changes
