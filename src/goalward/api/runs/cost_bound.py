"""A bound on a plan's cost, as one more goal of the lifted problem."""

from fractions import Fraction

from goalward.frontend.made_up import NOWHERE, STEPS
from goalward.frontend.model import (
    And,
    Comparison,
    Effect,
    Problem,
    Update,
    exact,
)
from goalward.grounding.classical import counts_steps, is_classical
from goalward.grounding.grounder import ground
from goalward.support.budget import Budget
from goalward.task.task import Task


def with_cost_below(problem: Problem, cost: Fraction) -> Problem:
    """The problem whose plans are those of this one that cost less. It must have a metric."""
    # The metric stays, so grounding counts the steps if it reads (total-time).
    return _bounded(problem, _metric_within(problem, cost, may_equal=False), only_rises=False)


def with_cost_at_most(
    problem: Problem, cost: Fraction, budget: Budget, task: Task | None = None
) -> Problem:
    """`task` is the problem's ground task, if that is at hand."""
    if counts_steps(problem) and not (problem.metric and problem.metric.maximises):
        bound = Comparison("<=", STEPS, exact(cost), NOWHERE)
        return _bounded(_counting_steps(problem), bound, only_rises=True)
    bound = _metric_within(problem, cost, may_equal=True)
    only_rises = is_classical(problem) or _only_rises(task or ground(problem, budget), budget)
    return _bounded(problem, bound, only_rises)


def _only_rises(task: Task, budget: Budget) -> bool:
    """Whether the metric has a value in every state, and no step improves it."""
    from goalward.task.cost_bounds import lowering_action

    numbers = task.numbers
    return numbers is None or (numbers.objective is None and lowering_action(task, budget) is None)


def _metric_within(problem: Problem, cost: Fraction, may_equal: bool) -> Comparison:
    from goalward.validation.replay import Replay

    assert problem.metric
    expression, maximises, position = problem.metric
    first = Replay(problem).metric() or 0
    operator, bound = (">", first - cost) if maximises else ("<", first + cost)
    return Comparison(operator + "=" * may_equal, expression, exact(bound), position)


def _counting_steps(problem: Problem) -> Problem:
    count = Effect((), And(()), (), (), (Update("increase", STEPS, 1, NOWHERE),))
    domain = problem.domain._replace(
        functions=problem.domain.functions | {STEPS.name: ()},
        actions=tuple(a._replace(effects=(*a.effects, count)) for a in problem.domain.actions),
    )
    return problem._replace(domain=domain, values=problem.values | {STEPS.name: {(): 0}})


def _bounded(problem: Problem, bound: Comparison, only_rises: bool) -> Problem:
    """A cost that only rises also bounds each step, so that a blind search comes to an end."""
    domain = problem.domain
    if only_rises:
        actions = (a._replace(precondition=And((a.precondition, bound))) for a in domain.actions)
        domain = domain._replace(actions=tuple(actions))
    return problem._replace(domain=domain, goal=And((problem.goal, bound)))
