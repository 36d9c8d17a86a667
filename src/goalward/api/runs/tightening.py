"""--anytime where steps have no fixed costs: ask again and again for a plan with a better metric.

Each attempt solves the problem with one more goal, a bound on the metric. So it serves any metric,
and an attempt that is proved unsolvable proves that no plan is within its bound.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from goalward.api.runs.cost_bound import with_cost_below
from goalward.frontend.diagnostics import UnsupportedError
from goalward.frontend.model import Problem
from goalward.grounding.grounder import ground
from goalward.planners.solver import find_plan
from goalward.plans.plan import Outcome, Plan
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.simplify.reachability import unreachable_goals
from goalward.support.budget import Budget, WorkLimitError
from goalward.task.task import Task

LEAST_PATIENCE = 30_000_000  # work for a bold attempt, beyond twice the most that a plan has taken
FIRST_STRIDE = Fraction(1, 4)  # of the first plan's cost
RETREAT = 4  # a stride that failed is divided by this. All three were found by trial
FINEST = 10**9  # as a bound's denominator: doubles cannot tell finer bounds apart


class Tightening:
    """`on_plan` hears of each better plan. `new_counts` gives the counts of one more search."""

    def __init__(
        self,
        problem: Problem,
        options: SearchOptions,
        budget: Budget,
        new_counts: Callable[[], Counts],
        on_plan: Callable[[Plan], None],
    ) -> None:
        self._problem, self._options = problem, options._replace(anytime=False)
        self._budget, self._new_counts, self._on_plan = budget, new_counts, on_plan
        self._best: Plan | None = None
        self._hardest = 0  # the most work that a plan has taken

    def run(self, task: Task) -> Outcome:
        """Until the best plan is proved optimal, the search gives up, or a limit raises."""
        outcome = self._solve(task, self._budget.branch())
        if outcome.plan is None:
            return outcome
        stride = abs(outcome.plan.cost) * FIRST_STRIDE
        least_gain = stride / RETREAT  # a stride below this is not worth an attempt of its own
        while True:
            before = self._incumbent()
            is_proved = self._attempt(before.cost - stride, is_bold=stride > 0)
            if gain := before.cost - self._incumbent().cost:
                stride, least_gain = 2 * gain, min(least_gain or gain, gain)
            elif stride:
                stride = stride / RETREAT if stride / RETREAT >= least_gain else Fraction(0)
            else:
                return Outcome(self._incumbent()._replace(optimal=is_proved))

    def _incumbent(self) -> Plan:
        assert self._best
        return self._best

    def _attempt(self, bound: Fraction, is_bold: bool) -> bool:
        """Look for a plan that costs less than the bound. True if it is proved that none does."""
        coarse = bound
        if bound.denominator > FINEST:
            coarse = Fraction(math.floor(bound * FINEST), FINEST)
        try:
            task = ground(with_cost_below(self._problem, coarse), self._budget)
            patience = LEAST_PATIENCE + 2 * self._hardest
            budget = self._budget.branch(patience) if is_bold else self._budget.branch()
            is_hopeless = bool(unreachable_goals(task)) or self._solve(task, budget).unsolvable
        except (WorkLimitError, UnsupportedError):  # the second, for a bound with too many terms
            return False
        return is_hopeless and coarse == bound

    def _solve(self, task: Task, budget: Budget) -> Outcome:
        def offer(plan: Plan) -> None:
            self._hardest = max(self._hardest, budget.work)
            if self._best is None or plan.cost < self._best.cost:
                self._best = plan
                self._on_plan(plan)

        return find_plan(task, self._options, budget, self._new_counts(), offer)
