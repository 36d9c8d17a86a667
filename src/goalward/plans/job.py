"""What all ways of making a plan cheaper share.

A *method* is a generator function of a Job. It offers plans to the job's incumbent, and yields
wherever it can be paused.
"""

from collections.abc import Callable, Iterator
from itertools import count

from goalward.plans.incumbent import Incumbent
from goalward.plans.shortening import is_plan, without_needless_actions
from goalward.search.engine import DEAD_END, Counts
from goalward.states.successors import Transitions

BETWEEN_YIELDS = 20_000  # the work of a method's own Python code
ELIMINATION_PER_STEP = 3000  # enough to look for needless actions in a few hundred steps


class Job:
    def __init__(
        self, transitions: Transitions, best: Incumbent, counts: Counts, seed: int
    ) -> None:
        self.transitions, self.best, self.counts = transitions, best, counts
        self.task, self.budget = transitions.task, transitions.budget
        # The draws of different seeds and tries are stretches of one sequence, far apart.
        self.seeds = count(seed << 52, 1 << 32)
        self._stop = 0

    def run(self, tries: Iterator[None], work: int) -> bool:
        """Let a method go on for about this much work. False if it has nothing more to try."""
        self._stop = self.budget.work + work
        for _ in tries:
            self.budget.charge(BETWEEN_YIELDS)
            if self.budget.work >= self._stop:
                return True
        return False

    @property
    def work_left(self) -> int:
        """Until the method is to yield. It is never 0, which an engine would take for no limit."""
        return max(self._stop - self.budget.work, 1)

    def propose(self, actions: list[int]) -> None:
        """Offer what may not be a plan. One that is only as good is taken, as it opens new ways."""
        if actions != self.best.actions and is_plan(self.transitions, actions):
            work = ELIMINATION_PER_STEP * len(actions)
            fewer = without_needless_actions(self.transitions, actions, work)
            self.best.take(self.transitions, fewer, or_equal=True)

    def cost_of(self, actions: list[int]) -> int:
        """Rounded, as the engines add it up."""
        return min(sum(map(self.task.cost.__getitem__, actions)), DEAD_END - 1)


Method = Callable[[Job], Iterator[None]]
