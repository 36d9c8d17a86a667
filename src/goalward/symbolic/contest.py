"""The same search under several orders of the variables, of which the quickest stays.

One order can make it a hundred times slower than another, and nothing cheap foretells which. So
several start, and after each round the slower half leaves. From time to time the champion is then
challenged by the order that best suits the states that it has found.
"""

from typing import NamedTuple

from goalward.search.engine import DEAD_END
from goalward.symbolic.bidirectional import Bidirectional, Step
from goalward.symbolic.courses import Course, pause
from goalward.symbolic.model import Model
from goalward.symbolic.orders import candidate_orders

# Each order's first trial, in work. Most of an action's goes on its relations. Found by trial.
FIRST_TRIAL, TRIAL_PER_ACTION = 25_000_000, 40_000
REIGN = 8  # how much the champion's work grows from one challenge to the next
LARGEST_BOUND = DEAD_END // 2


class Milestone(NamedTuple):
    bound: int  # in the task's cost units
    n_steps: int
    work: int


class Contender:
    """The search under one order, and how it has got on."""

    def __init__(self, model: Model, order: list[int]) -> None:
        self.search, self._parts = Bidirectional(model, order), model.task.scale.parts
        self.course = Course(self.search.cheapest_path, model.budget)
        self.work = self.bound = 0
        self._milestones = [Milestone(0, 0, 0)]

    def advance(self, stop: int) -> None:
        self.search.manager.stop = stop
        self.work += self.course.advance()
        self.bound = min(self.search.bound // self._parts, LARGEST_BOUND)
        if (self.bound, self.search.n_steps) > self._milestones[-1][:2]:
            self._milestones.append(Milestone(self.bound, self.search.n_steps, self.work))

    def rank_at(self, work: int) -> tuple[int, int, int]:
        """How far it had come with this much work, and how early."""
        bound, n_steps, reached_at = max(each for each in self._milestones if each.work <= work)
        return bound, n_steps, -reached_at

    def gain(self) -> float:
        """What its bound has gained from each of the last two doublings of its work."""
        return (self.bound - self.rank_at(self.work // 4)[0]) / 2


class Contest:
    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._seed = model, seed
        self._contenders: list[Contender] = []  # the favourite first
        self.stop = 0  # set this, in work, each time before `hold` is resumed
        self.bound = 0  # the highest that any has proved

    def gain(self) -> float:
        farthest = max(self._contenders, key=lambda each: each.bound, default=None)
        return farthest.gain() if farthest else 0

    async def hold(self) -> list[Step] | None:
        """Gives a cheapest path, or None if there is none."""
        model = self._model
        self._contenders = [Contender(model, o) for o in await candidate_orders(model, self._seed)]
        trial = FIRST_TRIAL + TRIAL_PER_ACTION * model.task.n_actions
        # The favourite is a round ahead, as its work is the least likely to be wasted.
        while len(self._contenders) > 1:
            if winner := await self._round(trial, lead=2):
                return winner.course.result
            trial *= 2
        while not (winner := await self._round(trial) or await self._challenge(trial)):
            trial *= REIGN
        return winner.course.result

    async def _challenge(self, trial: int) -> Contender | None:
        if order := await self._contenders[0].search.better_order(trial):
            self._contenders.append(Contender(self._model, order))
        return await self._round(trial)

    async def _round(self, trial: int, lead: int = 1) -> Contender | None:
        """Bring each one's work up to the trial's, and let the slower half leave.

        If one ends first, it is given instead.
        """
        budget, contenders = self._model.budget, self._contenders
        for contender in contenders:
            due = lead * trial if contender is contenders[0] else trial
            while contender.work < due:
                contender.advance(min(self.stop, budget.work + due - contender.work))
                self.bound = max(self.bound, contender.bound)
                if contender.course.has_ended:
                    return contender
                await pause()
        contenders.sort(key=lambda contender: contender.rank_at(trial), reverse=True)
        del contenders[(len(contenders) + 1) // 2 :]
        return None
