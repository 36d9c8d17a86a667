"""One compilation of a temporal problem, grounded, and what a search needs to work on it."""

from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from goalward.frontend.schedule import TimedStep
from goalward.grounding.grounder import ground
from goalward.heuristics.pricing import Pricing
from goalward.search.engine import Counts
from goalward.search.engines.lazy import LazySearch
from goalward.search.lookahead import Lookahead
from goalward.simplify.reachability import unreachable_goals
from goalward.simplify.relevance import without_irrelevant
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.task.costs import rounded_down
from goalward.task.features import Preserves
from goalward.task.task import Task
from goalward.temporal.compiling.compilation import Compilation, Origin, Role
from goalward.temporal.dispatching.workload import Workload
from goalward.temporal.scheduling.events import Events
from goalward.temporal.scheduling.gate import Scheduling
from goalward.temporal.scheduling.sequences import Sequence, with_goals
from goalward.temporal.scheduling.ticks import EPSILON, in_units
from goalward.temporal.scheduling.timeline import Timeline


class Stage(NamedTuple):
    compilation: Compilation
    transitions: Transitions
    is_hopeless: bool  # its goal is out of reach
    closings: list[int]  # the facts that say that a split action is not running
    invariants: list[int]  # those that say that it is not, or else that its invariant holds

    @property
    def has_deadlines(self) -> bool:
        """Whether a sequence can fail to have a schedule."""
        return bool(self.compilation.running or self.compilation.first_timed)

    def origin_of(self, action: int) -> Origin:
        return self.compilation.origins[self.transitions.task.action(action).name]

    def steps_of(self, sequence: Sequence) -> list[TimedStep]:
        """By their start."""
        steps = []
        for action, start, end in zip(*sequence[:3], strict=True):
            name, arguments = self.transitions.task.action(action)
            origin = self.compilation.origins[name]
            if origin.role <= Role.START:
                duration = in_units(end - start)
                steps.append(TimedStep(in_units(start), origin.source.name, arguments, duration))
        return sorted(steps, key=lambda step: step.start)


def staged(compilation: Compilation, budget: Budget) -> Stage:
    task = ground(compilation.problem, budget).preserving(Preserves.NOTHING)
    if unreachable_goals(task):
        return Stage(compilation, Transitions(task, budget), True, [], [])
    task = with_goals(task, [*task.goal, *_facts_of(task, compilation.running, positive=False)])
    # A timed effect that nothing needs must still be able to happen, for what comes after it.
    timed = _facts_of(task, compilation.last_phases, positive=True)
    relevant = without_irrelevant(with_goals(task, [*task.goal, *timed]), budget)
    optional = set(_facts_of(relevant, compilation.last_phases, positive=True))
    task = with_goals(relevant, [goal for goal in relevant.goal if goal not in optional])
    closings = _facts_of(task, compilation.running, positive=False)
    bodies = {(fact,) for fact in closings}
    heads = {head for n, head in enumerate(task.axiom_head) if tuple(task.axiom_body[n]) in bodies}
    invariants = [goal for goal in task.goal if goal in heads]
    return Stage(compilation, Transitions(task, budget), False, closings, invariants)


def _facts_of(task: Task, predicates: set[str], positive: bool) -> list[int]:
    if not predicates:
        return []
    facts = (fact for fact in range(task.n_basic) if task.negation[fact] != positive)
    return [fact for fact in facts if (each := task.literal(fact)) and each.atom.name in predicates]


class Workshop:
    """A stage, with a timeline and a budget for one member of a portfolio."""

    def __init__(self, stage: Stage, budget: Budget, counts: Counts) -> None:
        self.stage, self.counts = stage, counts
        self.transitions = stage.transitions.fork(budget)
        self.timeline = Timeline(Events(stage.compilation, self.transitions))

    @cached_property
    def aside(self) -> "Workshop":
        """The same with a timeline of its own, for use while a search has this one's."""
        twin = copy(self)
        twin.timeline = Timeline(self.timeline.events, self.timeline.is_lenient)
        return twin

    def lenient(self) -> "Workshop":
        """The same with a timeline on which deadlines may be missed."""
        twin = copy(self)
        twin.timeline = Timeline(self.timeline.events, is_lenient=True)
        return twin

    @cached_property
    def ff(self) -> Any:
        """A heuristic that knows nothing of time."""
        if self.transitions.task.numbers is None:
            from goalward.heuristics.relaxation.hadd import AdditiveFF

            return AdditiveFF(self.transitions, Pricing.STEPS)
        from goalward.heuristics.numeric.subgoaling import RepeatedFF

        return RepeatedFF(self.transitions, Pricing.STEPS)

    @cached_property
    def workload(self) -> Any:
        return Workload(self.timeline.events)

    @cached_property
    def priced(self) -> Transitions:
        """The task with each action's effort as its cost, unless costs depend on the state."""
        task = self.transitions.task
        if task.numbers is not None and task.numbers.has_varying_costs:
            return self.transitions
        costs = [effort // EPSILON for effort in self.workload.effort][: task.n_actions]
        task = task.with_costs(*rounded_down(costs, task.action_label, Fraction(1)))
        return Transitions(task, self.transitions.budget)

    def gate(self, prefix: list[int], *, is_timed: bool = False, keeps_all: bool = False) -> Any:
        has_deadlines = is_timed or self.stage.has_deadlines
        return Scheduling(self.timeline, prefix, self.stage.invariants, has_deadlines, keeps_all)

    def search(self, heuristic: Any, gate: Any, *evaluators: Any) -> Any:
        """Until it is dropped, the timeline is its own."""
        lookahead = Lookahead(heuristic.transitions)
        return LazySearch(
            heuristic, self.counts, evaluators, lookahead=lookahead, tree=True, gate=gate
        )
