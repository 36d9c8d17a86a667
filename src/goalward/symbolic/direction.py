"""Uniform-cost search from one end, a whole layer of states at a time."""

from collections import defaultdict
from collections.abc import Awaitable, Callable

from goalward.symbolic.bdd.diagrams import Diagram
from goalward.symbolic.courses import pause
from goalward.symbolic.merging import union_of
from goalward.symbolic.pace import Pace
from goalward.symbolic.relations import Relations

OnReach = Callable[["Direction", int, Diagram], Awaitable[None]]


SIMPLER = 1.1  # all closed states may have this many times a layer's nodes. Found by trial


class Direction:
    """Costs are in exact units. A state's g is its distance from this direction's `start`."""

    def __init__(self, start: Diagram, relations: Relations) -> None:
        self.start, self.relations, self.pace = start, relations, Pace()
        self.g = 0  # all states with a lower one have been expanded
        # By rising g: the states that a step with a cost reaches, then those that free steps add.
        self._layers = {0: [start]}
        self.closed = start  # all of those
        self._open: defaultdict[int, list[Diagram]] = defaultdict(list)  # by g

    async def search(self, on_reach: OnReach) -> None:
        """Until no state is open. `on_reach` hears of all that it generates, with their g."""
        g, frontier = 0, await self.relations.prepare(self.start)
        self.closed = frontier
        while True:
            await self._expand_layer(frontier, g, on_reach)
            if not self._open:
                return
            self.g = g = min(self._open)
            await pause()  # the search may be over now
            frontier = await self._close(g)

    async def _expand_layer(self, frontier: Diagram, g: int, on_reach: OnReach) -> None:
        layer, costs = frontier, self.relations.costs
        while frontier and 0 in costs:
            await self._expand(frontier, g, [0], on_reach)
            frontier = await self._close(g)
            layer = await (layer | frontier)
        if layer:
            await self._expand(layer, g, [cost for cost in costs if cost], on_reach)

    async def _expand(self, states: Diagram, g: int, costs: list[int], on_reach: OnReach) -> None:
        # States that were expanded before give nothing new, and with them the set may be simpler.
        size, closed_size = states.size(), self.closed.size()
        if closed_size < SIMPLER * size:
            states, size = self.closed, closed_size
        await self.relations.suit(await self.pace.end_step())
        await self.pace.begin_step(size, g)
        for cost in costs:
            if image := await self.relations.onwards(states, cost):
                await on_reach(self, g + cost, image)
                self._open[g + cost].append(image)

    async def _close(self, g: int) -> Diagram:
        """Move the open states with this g to a layer, and give those that are new."""
        states = await union_of(self._open.pop(g, [self.start.manager.nothing]))
        if states := await self.relations.filtered(await (states - self.closed)):
            self.closed = await (self.closed | states)
            self._layers.setdefault(g, []).append(states)
        return states

    async def nearest(self, states: Diagram, limit: float) -> tuple[int, Diagram] | None:
        """The least g below the limit at which some of these states are closed, and those."""
        if limit > 0 and (states := await (states & self.closed)):
            for g in [g for g in self._layers if g < limit]:
                for part in self._layers[g]:
                    if shared := await (states & part):
                        return g, shared
        return None

    async def step_back(self, state: Diagram, g: int) -> tuple[int, Diagram]:
        """The cost of a step that reaches the state with this g, and states that it comes from."""
        # A free step is tried last, and from the earliest part, so that it is sure to lead back.
        for cost in reversed(self.relations.costs):
            if g - cost in self._layers:
                sources = await self.relations.back(state, cost)
                for part in self._layers[g - cost]:
                    if shared := await (sources & part):
                        return cost, shared
        raise AssertionError("a state that was reached has a predecessor")
