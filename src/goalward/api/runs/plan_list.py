"""The plans of `top` and `diverse` as they come, vetted and ready for a Result."""

from collections.abc import Callable
from functools import cache

from goalward.api.runs.vetting import Vetted, vetted
from goalward.frontend.model import Problem, exact
from goalward.grounding.classical import is_classical
from goalward.plans.plan import Plan
from goalward.report.result import Alternative


class PlanList:
    """There may be thousands, so what they share is worked out once."""

    def __init__(self, problem: Problem, poll: Callable[[], object]) -> None:
        self._problem, self._poll = problem, poll
        self._is_classical = is_classical(problem)
        self._text = cache(str)
        self.first: Vetted | None = None
        self.plans: list[Alternative] = []

    def add(self, plan: Plan) -> Vetted:
        """Gives the first plan. Raises Withheld."""
        if self.plans and self._is_classical:
            cost, metric = exact(plan.cost), self.plans[0].metric
            if metric is not None:  # it is the cost, counted from its first value
                metric = exact(metric + cost - self.plans[0].cost)
        else:
            found = vetted(self._problem, plan, self._poll)
            self.first = self.first or found
            cost, metric = exact(found.plan.cost), found.metric
        lines = list(map(self._text, plan.steps))
        self.plans.append(Alternative(lines, cost, metric, list(plan.steps)))
        assert self.first
        return self.first
