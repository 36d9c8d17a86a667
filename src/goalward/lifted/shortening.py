"""Action elimination (Nakhost and Müller 2010) for a long plan of a task that is not ground."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.goalward.lifted.ground_steps import GroundSteps
from cython.cimports.goalward.lifted.sparse_map import SparseMap
from cython.cimports.goalward.lifted.state import State, atom_of, is_positive
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Row
from cython.cimports.goalward.support.native import i32, i64

MOST_WORK = cython.declare(i64, 300_000_000)  # as it grows with the square of a plan's length


def without_needless_steps(
    task: Any, plan: Sequence[Sequence[int]], budget: Budget
) -> list[Sequence[int]]:
    """Drop each step, with all that then fail to apply, if the goal is still reached."""
    if not task.is_strips:
        return list(plan)
    trials = Trials(State(task, budget), plan)
    stop = budget.work + MOST_WORK
    kept: Ints = Ints(range(len(plan)))
    place: i64 = 0
    while place < kept.size and budget.work < stop:
        if trials.succeeds(Row(kept.data + place + 1, kept.size - place - 1)):
            kept.truncate(place)
            kept.push_all(trials.taken.all())
        else:
            trials.take(kept.data[place])
            place += 1
    return [plan[step] for step in kept]


@cython.final
@cython.cclass
class Trials:
    """Tries the rest of a plan from the state after the steps that have been taken for good."""

    state: State
    steps: GroundSteps
    outcomes: SparseMap  # by atom that the trial has set: whether it is true
    taken: Ints  # by the last trial

    def __init__(self, state: State, plan: Sequence[Sequence[int]]) -> None:
        self.state, self.steps = state, GroundSteps(state)
        self.outcomes, self.taken = SparseMap(), Ints()
        for step in plan:
            row: Ints = Ints(step)
            self.steps.append(row.all())

    @cython.cfunc
    def take(self, step: i32) -> cython.int:
        gives = self.steps.gives.of(step)
        for fact in gives.data[: gives.size]:
            if not self.state.has_fact(fact):
                self.state.flip(atom_of(fact))
        return 0

    @cython.cfunc
    def succeeds(self, rest: Row) -> cython.bint:
        self.outcomes.clear()
        self.taken.clear()
        for step in rest.data[: rest.size]:
            if self.allows(step):
                gives = self.steps.gives.of(step)
                for fact in gives.data[: gives.size]:
                    self.outcomes.set(atom_of(fact), is_positive(fact))
                self.taken.push(step)
        unmet = self.state.n_unmet
        for atom in self.outcomes.keys.data[: self.outcomes.keys.size]:
            if self.outcomes.get(atom) != self.state.status(atom).is_true:
                unmet += self.state.goals_lost(atom)
        self.state.budget.spend(5 * rest.size + 20 * self.taken.size)
        return not unmet

    @cython.cfunc
    @cython.exceptval(check=False)
    def allows(self, step: i32) -> cython.bint:
        needs = self.steps.needs.of(step)
        for fact in needs.data[: needs.size]:
            if self.outcomes.has(atom_of(fact)):
                if self.outcomes.get(atom_of(fact)) != is_positive(fact):
                    return False
            elif not self.state.has_fact(fact):
                return False
        return True
