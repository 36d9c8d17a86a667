"""Symbolic bidirectional uniform-cost search (Torralba, Alcázar, Kissmann and Edelkamp 2017).

Each direction tests what it generates against what the other has closed. Every state of a plan
that costs less than the sum of their g has been expanded by one of them, so that plan is known.
"""

import math
from functools import partial
from typing import NamedTuple

from goalward.symbolic.bdd.diagrams import Diagram, Manager
from goalward.symbolic.conditions import Conditions
from goalward.symbolic.courses import Course, pause
from goalward.symbolic.direction import Direction
from goalward.symbolic.encoding import Encoding
from goalward.symbolic.model import Model
from goalward.symbolic.relations import Relations
from goalward.symbolic.sifting import sifted_order

SHORTEST_GO = 1_000_000  # of one direction, in work
PREPARATION = 3  # the forward work, for each unit that prepares the backward search


class Step(NamedTuple):
    cost: int
    facts: frozenset[int]  # the basic ones of the state that it leads to


class Meeting(NamedTuple):
    forward_g: int
    backward_g: int
    states: Diagram


class Bidirectional:
    """The search under one order of the variables. Costs are in exact units."""

    def __init__(self, model: Model, order: list[int]) -> None:
        self.manager = Manager(model.budget)
        self.bound = 0  # no plan costs less
        self.n_steps = 0
        self._model, self._order = model, order
        self._meeting: Meeting | None = None  # that of the cheapest plan so far
        self._cost = math.inf

    async def cheapest_path(self) -> list[Step] | None:
        """None if there is no plan. Set `manager.stop` each time before it is resumed."""
        task = self._model.task
        encoding = self._encoding = Encoding(self._model, self._order, self.manager)
        conditions = Conditions(encoding)
        await conditions.derive()
        initial, goal = encoding.state(task.init), await conditions.where(list(task.goal))
        self._forward = Direction(initial, Relations(conditions, backwards=False))
        self._backward = Direction(goal, Relations(conditions, backwards=True))
        await self._look_for_meeting(self._forward, 0, initial)
        await self._alternate()
        return self._meeting and await self._path_through(self._meeting)

    async def better_order(self, work: int) -> list[int] | None:
        """One that suits the states that it has found, if about this much work finds one."""
        if not self.n_steps:
            return None
        sets = [each.closed for each in (self._forward, self._backward) if each.pace.n_steps]
        return await sifted_order(self._encoding, sets, work)

    async def _alternate(self) -> None:
        """Advance whichever direction has the easier step before it."""
        budget, directions = self._model.budget, (self._forward, self._backward)
        courses = {
            each: Course(partial(each.search, self._look_for_meeting), budget)
            for each in directions
        }
        while (bound := self._forward.g + self._backward.g) < self._cost:
            self.bound, self.n_steps = bound, sum(each.pace.n_steps for each in directions)
            await pause()
            chosen = self._backward if self._is_backward_due() else self._forward
            # A step that proves far harder than expected waits until the other's are as hard.
            go = SHORTEST_GO + chosen.pace.expected // 4
            self.manager.stop = min(self.manager.stop, budget.work + go)
            chosen.pace.count(courses[chosen].advance())
            if courses[chosen].has_ended:
                return

    def _is_backward_due(self) -> bool:
        forward, backward = self._forward.pace, self._backward.pace
        if backward.n_steps:
            return backward.expected < forward.expected
        # Preparing it may never end: the goal states that obey the invariants can be irregular.
        return PREPARATION * backward.total < forward.total

    async def _look_for_meeting(self, direction: Direction, g: int, states: Diagram) -> None:
        is_forward = direction is self._forward
        other = self._backward if is_forward else self._forward
        found = await other.nearest(states, self._cost - g if self._meeting else math.inf)
        if found and g + found[0] < self._cost:  # the other may have found a better meanwhile
            rest, shared = found
            self._meeting = Meeting(g, rest, shared) if is_forward else Meeting(rest, g, shared)
            self._cost = g + rest

    async def _path_through(self, meeting: Meeting) -> list[Step]:
        self.bound = meeting.forward_g + meeting.backward_g
        middle = self._encoding.pick(meeting.states)
        costs, states = await self._way_back(self._forward, middle, meeting.forward_g)
        later_costs, later = await self._way_back(self._backward, middle, meeting.backward_g)
        states = [*reversed(states), middle, *later]
        return list(map(Step, [*reversed(costs), *later_costs], states[1:]))

    async def _way_back(
        self, direction: Direction, facts: frozenset[int], g: int
    ) -> tuple[list[int], list[frozenset[int]]]:
        """The costs of the steps from this state to the direction's start, and their states."""
        costs, states = [], []
        while not await ((state := self._encoding.state(facts)) & direction.start):
            cost, sources = await direction.step_back(state, g)
            g, facts = g - cost, self._encoding.pick(sources)
            costs.append(cost)
            states.append(facts)
        return costs, states
