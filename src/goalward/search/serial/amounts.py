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
    votes: dict[tuple[int, int, bool], int]  # by variable, direction and whether it is alone

    def __init__(self, transitions: Transitions) -> None:
        task = self.task = transitions.task
        self.updates = {}
        for number, update in enumerate(task.numbers.updates):
            self.updates.setdefault(update.variable, []).append(number)
        updated = Lists(sorted(self.updated_by(action)) for action in range(task.n_actions))
        self.updaters = updated.inverted(len(task.numbers.names))
        self.votes = {}
        for fact in range(task.constraint.size):
            pulls = self.pulls(fact)
            for variable, direction in pulls:
                vote = variable, direction, len(pulls) == 1
                self.votes[vote] = self.votes.get(vote, 0) + max(task.users().length(fact), 1)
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

    def pulls(self, fact: int) -> set[tuple[int, int]]:
        """Each variable of a constraint, with 1 if more of it helps and -1 if less does."""
        if not self.task.is_constraint(fact):
            return set()
        polynomial, sign = self.task.numbers.constraints[self.task.constraint[fact]]
        terms = () if sign is Sign.DEFINED else polynomial
        return {(v, 1 if factor > 0 else -1) for monomial, factor in terms for v in monomial}

    def direction(self, variable: int, unmet: list[int]) -> int:
        """1 if more of it seems better, -1 if less does, and 0 if neither.

        Conditions on it alone say most, and one that has yet to be met has a veto.
        """
        for is_alone in (True, False):
            more, less = [self.votes.get((variable, way, is_alone), 0) for way in (1, -1)]
            if more or less:
                break
        direction = 1 if more > MAJORITY * less else -1 if less > MAJORITY * more else 0
        is_vetoed = any((variable, -direction) in self.pulls(fact) for fact in unmet)
        return 0 if is_vetoed else direction
