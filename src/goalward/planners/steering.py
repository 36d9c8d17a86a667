"""Searches a task under made-up costs, which draw the search to some actions or away from them."""

from collections import defaultdict
from fractions import Fraction

from goalward.heuristics.pricing import Advice
from goalward.planners.solver import find_plan
from goalward.plans.plan import Plan, plan_of
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.task.task import Task

# A typical step's made-up cost. It is small since heuristics are quickest with few distinct costs.
TYPICAL = 4
DEAREST = 10 * TYPICAL


class Steering:
    def __init__(self, task: Task, budget: Budget, counts: Counts) -> None:
        self.task, self._budget, self.counts = task, budget, counts
        self._transitions = Transitions(task, budget)
        self._stepper = Stepper(self._transitions)
        # A ground action with a disjunction has a copy for each way to satisfy that.
        self.copies: defaultdict[int, list[int]] = defaultdict(list)  # by label
        for action, label in enumerate(task.action_label):
            self.copies[label].append(action)

    def actions_of(self, plan: Plan) -> list[int]:
        actions, state = [], self._stepper.initial()
        for label in plan.labels:
            copies = self.copies[label]
            if len(copies) > 1:
                facts = set(self._stepper.facts(state))
                copies = [copy for copy in copies if facts.issuperset(self.task.pre[copy])]
            actions.append(copies[0])
            state = self._stepper.apply(state, copies[0])
        return actions

    def mild_costs(self, plan: Plan) -> list[int]:
        """Half is for being a step, and half is the true cost, measured by this plan's steps."""
        costs, half = self.task.cost, TYPICAL // 2
        total = sum(costs[action] for action in self.actions_of(plan)) or 1
        mild = {c: min(half + half * c * len(plan.labels) // total, DEAREST) for c in set(costs)}
        return [mild[cost] for cost in costs]

    def plan(self, costs: list[int], options: SearchOptions, work: int) -> Plan | None:
        """With its true cost. The options' `max_cost` is a made-up one. Raises WorkLimitError."""
        task = self.task.with_costs(costs, Advice(Fraction(1)))
        own = Counts()  # as its bounds say nothing about the true costs
        try:
            found = find_plan(task, options, self._budget.branch(work), own).plan
        finally:
            add_effort(self.counts, own)
        if found is None:
            return None
        return plan_of(self._transitions, self.actions_of(found), False)


def add_effort(counts: Counts, more: Counts) -> None:
    more = more.total()
    counts.expanded += more.expanded
    counts.generated += more.generated
    counts.evaluated += more.evaluated
    counts.reopened += more.reopened
