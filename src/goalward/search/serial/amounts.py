"""Which actions change each numeric variable, and whether more of it tends to be better."""

import cython
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Lists
from cython.cimports.goalward.task.task import Task

from goalward.task.numbers import COST, Sign

# A battery is a resource although charging asks that it is not full, as far more conditions ask
# that it is not empty. This is how many times more it takes.
MAJORITY = 4


@cython.final
@cython.cclass
class Amounts:
    """It never changes, so searches share it."""

    task: Task
    updaters = cython.declare(Lists, visibility="readonly")  # by variable: actions
    updates: dict[int, list[int]]  # by variable
    votes: dict[tuple[int, bool], int]  # by variable and whether more is better

    def __init__(self, transitions: Transitions) -> None:
        task = self.task = transitions.task
        self.updates = {}
        for number, update in enumerate(task.numbers.updates):
            self.updates.setdefault(update.variable, []).append(number)
        updated = Lists(sorted(self.updated_by(action)) for action in range(task.n_actions))
        self.updaters = updated.inverted(len(task.numbers.names))
        self.votes = {}
        for fact, number in enumerate(task.constraint):
            if (
                number >= 0
                and (constraint := task.numbers.constraints[number]).sign != Sign.DEFINED
            ):
                uses = max(task.users().length(fact), 1)
                for monomial, coefficient in constraint.polynomial:
                    for variable in monomial:
                        vote = variable, coefficient > 0
                        self.votes[vote] = self.votes.get(vote, 0) + uses
        transitions.budget.spend(200 * (task.n_actions + len(task.numbers.constraints)))

    def updated_by(self, action: int) -> set[int]:
        task = self.task
        updates = list(task.updates[action])
        for effect in range(task.first_effect[action], task.first_effect[action + 1]):
            updates += task.effect_updates[effect]
        return {task.numbers.updates[update].variable for update in updates} - {COST}

    def updates_of(self, variables: set[int]) -> list[int]:
        """Those of the cost too."""
        return [u for variable in (COST, *variables) for u in self.updates.get(variable, ())]

    def direction(self, variable: int) -> int:
        """1 if more of it is better, -1 if less is, and 0 if neither. It is only a guess."""
        more, less = self.votes.get((variable, True), 0), self.votes.get((variable, False), 0)
        return 1 if more > MAJORITY * less else -1 if less > MAJORITY * more else 0
