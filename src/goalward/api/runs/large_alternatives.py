"""--diverse and --max-cost on a task that the default solves without grounding it.

No tolls can steer the lifted searches. They break ties by the order of the objects and the facts,
so another order gives another plan. Where it does not, a step of the repeated plan is forbidden.
"""

import random
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from goalward.api.runs.by_size import LARGE, solve_by_size
from goalward.api.runs.restrictions import without_steps
from goalward.api.runs.run import Run, trial
from goalward.api.runs.step_patterns import StepPattern
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.grounding.limits import TooLargeError
from goalward.planners.steering import add_effort
from goalward.plans.plan import Plan
from goalward.plans.ranking import how_many_found, multiset_of
from goalward.search.options import SearchOptions

MOST_TRIES = 5  # for one plan
PATIENCE = 3  # for one try, in multiples of the first plan's work

Item = TypeVar("Item")


def solved_without_grounding(run: Run, problem: Problem, options: SearchOptions) -> bool:
    """If not, the run has its ground task where that was made on the way."""
    if options.anytime:
        return False
    with suppress(TooLargeError):
        run.ground(problem, LARGE)
        return False
    run.budget.busy_with = None
    run.enter("search")
    budget = run.budget.branch()
    with trial(problem, budget) as first:
        solve_by_size(first, problem, options._replace(diverse=0, max_cost=None))
    add_effort(run.counts.branch(), first.counts)
    run.task = first.task
    if not first.best or _is_too_dear(first.best, options) or (first.task and options.diverse):
        return False
    run.take(problem, first.best)
    if options.diverse:
        _diversify(run, problem, options, first.best, PATIENCE * budget.work)
    return True


def _diversify(run: Run, problem: Problem, options: SearchOptions, first: Plan, work: int) -> None:
    rng, effort = random.Random(options.seed), run.counts.branch()
    seen, tries = {multiset_of(first)}, 0
    forbidden: list[StepPattern] = []
    while len(seen) < options.diverse and tries < MOST_TRIES:
        tries += 1
        variant = without_steps(shuffled(problem, rng), forbidden)
        with trial(variant, run.budget.branch(work)) as attempt:
            solve_by_size(attempt, variant, SearchOptions(seed=options.seed))
        add_effort(effort, attempt.counts)
        plan = attempt.best
        if plan is None or _is_too_dear(plan, options):
            del forbidden[-1:]
        elif multiset_of(plan) not in seen:
            seen.add(multiset_of(plan))
            run.take(problem, plan)
            tries = 0
        elif plan.steps:
            forbidden.append(StepPattern(*rng.choice(plan.steps)))
    if len(seen) < options.diverse:
        run.diagnostics.append(Diagnostic("note", how_many_found(len(seen))))


def _is_too_dear(plan: Plan, options: SearchOptions) -> bool:
    return options.max_cost is not None and plan.cost > options.max_cost


def shuffled(problem: Problem, rng: random.Random) -> Problem:
    """The same problem, with its objects and its initial facts in a random order."""

    def mixed(items: Iterable[Item]) -> list[Item]:
        copy = list(items)
        rng.shuffle(copy)
        return copy

    constants = problem.domain.constants
    others = mixed(name for name in problem.objects if name not in constants)
    return problem._replace(
        objects={name: problem.objects[name] for name in [*constants, *others]},
        members={kind: tuple(mixed(names)) for kind, names in problem.members.items()},
        init={predicate: mixed(rows) for predicate, rows in problem.init.items()},
    )
