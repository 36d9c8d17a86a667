"""What happens to a plan between the search and the user: it is validated, and gets its metric."""

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.model import FunctionTerm, Number, Problem, exact
from goalward.grounding.classical import counts_steps, is_classical
from goalward.plans.plan import Plan

if TYPE_CHECKING:
    from goalward.frontend.schedule import TimedStep


class Vetted(NamedTuple):
    plan: Plan
    metric: Number | None  # its value after the plan; None if the problem has none
    schedule: "list[TimedStep] | None" = None  # of a temporal plan


class Withheld(Exception):
    """The validator has not accepted a plan, so nobody may see it."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.diagnostic = Diagnostic("error", reason)


def vetted(problem: Problem, plan: Plan, poll: Callable[[], object]) -> Vetted:
    """A plan of a problem with numbers is replayed in exact arithmetic. Raises Withheld."""
    if is_classical(problem):
        return Vetted(plan, _classical_metric(problem, plan))
    return validated(problem, plan, poll)


def validated(problem: Problem, plan: Plan, poll: Callable[[], object]) -> Vetted:
    """The plan, with the cost that the validator gives it. Raises Withheld."""
    from goalward.validation.validator import validate_steps

    try:
        verdict = validate_steps(problem, plan.steps, poll)
    except UnsupportedError as error:
        reason = error.diagnostics[0].message
        raise Withheld(f"a plan was found, but cannot be validated: {reason}") from None
    if not verdict.valid:
        raise Withheld(
            "internal error: the search found a plan that the validator rejects, so it is not "
            f"shown: {verdict.message}"
        )
    # Where actions share a name, the same steps may have a cheaper reading than the search's.
    optimal = plan.optimal and verdict.cost == plan.cost
    return Vetted(plan._replace(cost=Fraction(verdict.cost), optimal=optimal), verdict.metric)


def _classical_metric(problem: Problem, plan: Plan) -> Number | None:
    if problem.metric is None:
        return None
    counter = problem.metric.expression
    assert isinstance(counter, FunctionTerm)
    return exact(plan.cost + (0 if counts_steps(problem) else problem.values[counter.name][()]))
