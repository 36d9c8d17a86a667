"""Why a plan does not use some action: what using it would cost, or why no plan can."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from goalward.api.options import OptionError
from goalward.api.runs.routes import solve
from goalward.api.runs.run import Run, trial
from goalward.api.runs.step_patterns import (
    Matcher,
    StepPattern,
    read_pattern,
    type_clash,
)
from goalward.frontend.made_up import USED
from goalward.frontend.model import (
    Action,
    And,
    Condition,
    Effect,
    Exists,
    Number,
    Or,
    Problem,
)
from goalward.frontend.printing import show_number
from goalward.report.result import Result
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget, TimeLimitError
from goalward.task.names import Call
from goalward.task.task import Task
from goalward.temporal.compiling.rewriting import renamed

NO_PLAN = "no plan exists: "
# In work, of which 700 million take about a second.
PROOF = 1_500_000_000
IMPROVEMENT = 700_000_000
LEAST_PATIENCE = 2_000_000_000  # for a plan that uses the action
PATIENCE = 10  # besides that, in multiples of the work for the first plan


class WhyNot(NamedTuple):
    """A plan that is not `optimal` is the best that was found with a few seconds' work."""

    action: str
    status: Literal["usable", "impossible", "unknown"]
    plan: list[str] | None = None  # the best that uses the action
    cost: Number | None = None
    optimal: bool = False  # among those that use it
    best_cost: Number | None = None  # of all plans
    best_optimal: bool = False
    extra_cost: Number | None = None
    reason: str | None = None  # why there is no such plan, or none was found
    steps: list[Call] | None = None
    uses: list[int] | None = None  # the steps that match, from 1

    @property
    def summary(self) -> str:
        if self.cost is None or self.best_cost is None or self.extra_cost is None:
            verdict = "No plan uses" if self.status == "impossible" else "Found no plan that uses"
            return f"{verdict} {self.action}: {self.reason}"
        own = "The cheapest plan that uses" if self.optimal else "The best plan found that uses"
        other = "the cheapest of all" if self.best_optimal else "the best found"
        extra = f"{show_number(self.extra_cost)} more than" if self.extra_cost else "the same as"
        proofs = {
            (True, True): "Both are proved.",
            (True, False): "Only the first is proved.",
            (False, True): "Only the second is proved.",
            (False, False): "Neither is proved optimal.",
        }
        return (
            f"{own} {self.action} costs {show_number(self.cost)}, {extra} {other} "
            f"({show_number(self.best_cost)}). {proofs[self.optimal, self.best_optimal]}"
        )


def why_not(problem: Problem, action: str, budget: Budget) -> WhyNot:
    """`action` may be a pattern. Raises OptionError for a bad one, and the budget's limits."""
    if problem.is_temporal:
        raise OptionError("why-not compares costs, and is for tasks without time")
    pattern = read_pattern(action, problem)
    answer = WhyNot(str(pattern), "impossible")
    if clash := type_clash(pattern, problem):
        return answer._replace(reason=clash)
    started = budget.work
    first = _tried(problem, SearchOptions(), budget.branch())
    if first.status == "unsolvable":
        return answer._replace(reason=f"the task has no plan at all, as {_reason(first)}")
    if first.best is None:
        return answer._replace(status="unknown", reason="the search found no plan at all")
    patience = LEAST_PATIENCE + PATIENCE * (budget.work - started)
    demand = using(problem, pattern)._replace(goal=And((problem.goal, USED)))
    run = _tried(demand, SearchOptions(), budget.branch(patience))
    best = (
        _improved(first, budget, may_prove=True) if run.status != "unsolvable" else first.result()
    )
    is_settled = best.optimal and _uses(best, pattern, problem)
    found = [_improved(run, budget, best.optimal)] if run.best and not is_settled else []
    if found := found + [best] * bool(_uses(best, pattern, problem)):
        return _compared(min(found, key=_rank), best, pattern, problem)
    answer = answer._replace(best_cost=best.cost, best_optimal=best.optimal)
    if reason := _why_impossible(problem, pattern, run, budget, patience):
        return answer._replace(reason=reason)
    return answer._replace(status="unknown", reason="the search gave up, so one may exist")


def using(problem: Problem, pattern: StepPattern) -> Problem:
    """The problem in which a step that matches the pattern also makes USED true."""
    matcher = Matcher([pattern])

    def marking(action: Action) -> Action:
        marks = (Effect((), matches, (USED,), ()) for matches in matcher.atoms(action))
        return action._replace(effects=(*action.effects, *marks))

    domain = problem.domain._replace(
        predicates=problem.domain.predicates | {USED.predicate: ()},
        actions=tuple(map(marking, problem.domain.actions)),
    )
    return matcher.declared_in(problem._replace(domain=domain))


def _tried(
    problem: Problem, options: SearchOptions, budget: Budget, task: Task | None = None
) -> Run:
    with trial(problem, budget) as run:
        solve(run, problem, options, grounded=(lambda: task) if task else None)
    return run


def _improved(first: Run, budget: Budget, may_prove: bool) -> Result:
    """The run's plan, or a better one. That of a task too large to ground stays as it is."""
    problem, task = first.problem, first.task
    results = [first.result()]
    tries = [(SearchOptions(optimal=True), PROOF)] * may_prove
    for options, work in [*tries, (SearchOptions(anytime=True), IMPROVEMENT)]:
        if problem and task and not results[-1].optimal:
            # The first is raised if the task's numbers allow no proof. A limit keeps the plan.
            with suppress(OptionError, TimeLimitError, MemoryError):
                results.append(_tried(problem, options, budget.branch(work), task).result())
    return min((result for result in results if result.solved), key=_rank)


def _rank(result: Result) -> tuple[Number | None, bool]:
    return result.cost, not result.optimal


def _uses(result: Result, pattern: StepPattern, problem: Problem) -> list[int]:
    steps = enumerate(result.steps or (), start=1)
    return [number for number, step in steps if pattern.matches(step, problem)]


def _compared(own: Result, best: Result, pattern: StepPattern, problem: Problem) -> WhyNot:
    """A plan that uses the action is also a plan, so each result may improve on the other."""
    assert own.cost is not None and best.cost is not None
    best_cost = min(best.cost, own.cost)
    return WhyNot(
        str(pattern),
        "usable",
        own.plan,
        own.cost,
        own.optimal or (best.optimal and own.cost == best_cost),
        best_cost,
        best.optimal,
        own.cost - best_cost,
        steps=own.steps,
        uses=_uses(own, pattern, problem),
    )


def _why_impossible(
    problem: Problem, pattern: StepPattern, failed: Run, budget: Budget, patience: int
) -> str | None:
    """None if that is not proved. `failed` has looked for a plan that uses the action."""

    def reaching(goal: Condition, within: Problem) -> Run:
        probe = within._replace(goal=goal, metric=None)
        return _tried(probe, SearchOptions(), budget.branch(patience))

    application = reaching(USED, using(problem, pattern))
    if application.status == "unsolvable":
        precondition = reaching(_precondition(problem, pattern), problem)
        if precondition.status == "unsolvable":
            return re.sub(r"\bthe goal(s?) ", r"the precondition\1 ", _reason(precondition))
        if precondition.best:
            return "wherever its precondition holds, one of its effects is undefined or conflicts"
        return "it never applies"
    if failed.status != "unsolvable":
        return None
    lost = _lost_goal(failed.task, budget) if failed.task else None
    start = "it can be applied, but" if application.best else "if it ever applies,"
    return f"{start} the goal{f' {lost}' if lost else ''} is lost after it"


def _lost_goal(task: Task, budget: Budget) -> str | None:
    """One that h² shows never to hold together with USED."""
    from goalward.simplify.h2 import find_mutexes

    goals = {task.fact_name(goal): goal for goal in task.goal}
    used = goals.pop(f"({USED.predicate})", None)
    mutexes = find_mutexes(task, budget, IMPROVEMENT, forwards_only=True)
    if used is None or mutexes is None:
        return None
    return next((name for name, goal in goals.items() if mutexes.are_mutex(goal, used)), None)


def _precondition(problem: Problem, pattern: StepPattern) -> Condition:
    """What must hold for some step that matches."""
    options: list[Condition] = []
    for action in filter(pattern.fits, problem.domain.actions):
        binding = {action.parameters[place].name: name for place, name in pattern.objects.items()}
        condition = renamed(action.precondition, binding)
        free = tuple(each for each in action.parameters if each.name not in binding)
        options.append(Exists(free, condition) if free else condition)
    return options[0] if len(options) == 1 else Or(tuple(options))


def _reason(unsolvable: Run) -> str:
    return unsolvable.diagnostics[-1].message.removeprefix(NO_PLAN)
