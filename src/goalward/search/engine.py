"""What all engines share: their counts, their verdict, and evaluation in batches."""

from typing import Any, NamedTuple

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.nearest import Nearest
from cython.cimports.goalward.search.state_space import StateSpace
from cython.cimports.goalward.states.packing import Layout
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Longs, Row
from cython.cimports.goalward.support.native import INFINITE, LANES, copy_words, i32, i64, u64p

from goalward.task.features import Preserves

UNKNOWN = -1
DEAD_END = INFINITE
FITTING_SAMPLE = 100  # states; not tuned
FIGURES = (
    *("expanded", "generated", "evaluated", "reopened", "expanded_below_cost"),
    *("lower_bound", "initial_h", "best_h", "h_unit"),
)


class Counts:
    """A search's figures, current at any moment."""

    def __init__(self) -> None:
        self.expanded = self.generated = self.evaluated = self.reopened = 0
        self.expanded_below_cost = self.lower_bound = self.initial_h = UNKNOWN
        self.best_h, self.h_unit = DEAD_END, 1
        self.nearest: Nearest | None = None
        self.branches: list[Counts] = []

    def branch(self) -> "Counts":
        """The counts of one member of a portfolio."""
        self.branches.append(Counts())
        return self.branches[-1]

    def total(self) -> "Counts":
        """These figures or, for a portfolio, those of all its members together."""
        if not self.branches:
            return self
        total: Counts = Counts()
        part: Counts
        parts = [part.total() for part in self.branches]
        for part in parts:
            total.expanded += part.expanded
            total.generated += part.generated
            total.evaluated += part.evaluated
            total.reopened += part.reopened
            total.best_h = min(total.best_h, part.best_h)
            total.note_nearest(part.nearest)
            if part.lower_bound != UNKNOWN:  # the others' heuristics say nothing about the cost
                total.lower_bound = max(total.lower_bound, part.lower_bound)
                total.initial_h, total.h_unit = max(total.initial_h, part.initial_h), part.h_unit
        if len(parts) == 1:  # it means nothing across several searches
            total.expanded_below_cost = parts[0].expanded_below_cost
        return total

    def figures(self, layout: Layout) -> tuple[Any, ...]:
        """The total, as plain values. The nearest state is among them if it has this layout."""
        total: Counts = self.total()
        nearest: Nearest | None = total.nearest
        state = nearest.packed_state() if nearest is not None and nearest.layout is layout else None
        return state, *[getattr(total, name) for name in FIGURES]

    def restore(self, figures: tuple[Any, ...], layout: Layout) -> None:
        """Take on the `figures` of a search that runs in another process."""
        state, *values = figures
        self.branches = []
        for name, value in zip(FIGURES, values, strict=True):
            setattr(self, name, value)
        if state is not None:
            nearest: Nearest = Nearest(layout)
            nearest.observe_packed(state)
            self.note_nearest(nearest)

    def note_nearest(self, nearest: Nearest | None) -> None:
        if nearest is not None and (self.nearest is None or nearest.n_unmet < self.nearest.n_unmet):
            self.nearest = nearest


class Ending(NamedTuple):
    """How a search ended. With no plan and no proof, it gave up."""

    transitions: Transitions
    plan: list[int] | None = None
    optimal: bool = False
    exhaustive: bool = False


def _proves_costs(transitions: Transitions) -> bool:
    from goalward.task.cost_bounds import lowering_action

    return lowering_action(transitions.task, transitions.budget) is None


class Engine:
    """A search that can be paused. A subclass defines `step`, and sets `optimal` if it is."""

    def __init__(self, space: StateSpace, heuristic: Heuristic | None, counts: Counts) -> None:
        self.space = space
        self.transitions = space.transitions
        self.task = space.transitions.task
        self.budget = space.transitions.budget
        self.heuristic: Heuristic = heuristic
        self.counts = counts
        if heuristic is not None and heuristic.unit is not None:
            counts.h_unit = heuristic.unit
        self.plan = None
        self.optimal = False
        self.exhaustive = True
        self.observer = None
        self.batch, self.values = Longs(), Longs()

    def run(self, work: i64 = 0) -> Ending | None:
        """Search to the end, or for about this much work. None if it has not ended.

        After a plan, a further call searches on for another.
        """
        self.plan = None
        stop = self.budget.work + work if work else INFINITE
        try:
            while self.budget.work < stop:
                has_ended = self.step()
                if self.observer is not None:
                    self.observer.pause()
                if has_ended and not self._drops_false_plan():
                    is_exact = self.transitions.is_exact
                    optimal = self.optimal and is_exact
                    return Ending(
                        self.transitions, self.plan, optimal, self.exhaustive and is_exact
                    )
            return None
        finally:
            self.counts.note_nearest(self.space.nearest)

    def _drops_false_plan(self) -> bool:
        """If rounding has made a goal of a state that is none, the search goes on."""
        if (
            self.plan is None
            or self.task.numbers is None
            or self.transitions.cost_of(self.plan) is not None
        ):
            return False
        self.plan, self.optimal, self.exhaustive = None, False, False
        return True

    def costs_vary(self) -> bool:
        """Whether a step's cost depends on the state, so that `task.cost` is only a part of it."""
        return self.task.numbers is not None and self.task.numbers.has_varying_costs

    def costs_are_safe(self) -> bool:
        """Whether each step is proved to cost at least its fixed cost, and so at least 0."""
        return not self.costs_vary() or self.transitions.shared(_proves_costs)

    def state_of(self, node: i32) -> bytes:
        """As a Stepper has it."""
        if not 0 <= node < self.space.size():
            raise IndexError(node)
        size = self.space.words * cython.sizeof(i64)
        return cython.cast(cython.p_char, self.space.state(node))[:size]

    def fit_transitions(self) -> None:
        """Make them quicker on states like the latest. They must be this search's own fork."""
        size = self.space.size()
        recent = range(size // 2, size, size // (2 * FITTING_SAMPLE) + 1)
        self.transitions.fit_to([self.state_of(node) for node in recent])

    def step(self) -> cython.bint:
        """Take one node. True ends the search, with `plan` set if one was found."""
        raise NotImplementedError

    def succeed(self, node: i32) -> cython.bint:
        assert self.transitions.is_goal(self.space.state(node))
        self.plan = self.space.path_to(node)
        return True

    def evaluate(self, nodes: Row) -> cython.int:
        """Fill `values`, one for each node."""
        words = self.space.words
        self.values.clear()
        self.values.claim(nodes.size)
        for first in range(0, nodes.size, 64):
            count = min(nodes.size - first, LANES)
            self.batch.clear()
            states = cython.cast(u64p, self.batch.claim(count * words))
            for lane in range(count):
                copy_words(states + lane * words, self.space.state(nodes.data[first + lane]), words)
            self.heuristic.evaluate(states, count, self.values.data + first)
        return 0

    def note_h(self, node: i32, h: i64) -> cython.int:
        """Each value that the search acts on passes here. An unproved dead end spoils proofs."""
        if h == INFINITE and not self.heuristic.safe:
            self.exhaustive = self.optimal = False
        if node == 0 and self.counts.initial_h == UNKNOWN and self.heuristic.unit is not None:
            self.counts.initial_h = h
        self.counts.best_h = min(self.counts.best_h, h)
        return 0

    def note_lower_bound(self, bound: i64) -> cython.int:
        """The search has ruled out all cheaper plans, if it is optimal and the task kept one."""
        if (
            self.optimal
            and self.transitions.is_exact
            and self.task.preserves >= Preserves.A_CHEAPEST_PLAN
        ):
            self.counts.lower_bound = max(self.counts.lower_bound, bound)
        return 0
