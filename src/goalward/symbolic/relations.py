"""The actions as transition relations: a few for each cost.

Each direction has its own. They lead from states that obey the mutexes only to others that do,
which is far cheaper than to filter every image (e-deletion, Torralba and Alcázar 2013).
"""

from collections import defaultdict

from goalward.symbolic.bdd.diagrams import Diagram
from goalward.symbolic.conditions import Conditions
from goalward.symbolic.invariants import Invariants
from goalward.symbolic.merging import merged, union_of
from goalward.symbolic.model import NONE, Action, Write

# The nodes that a relation may have. Fewer, larger relations give quicker images, but take long
# to make, so they grow with the steps that they serve. Found by trial.
FIRST_LIMIT, GROWTH, LAST_LIMIT = 2_000, 4, 500_000
WORTH_MERGING = 300  # in work, for each node that all relations may have
ACTION_WORK = 8_000  # of the interpreter


class Relations:
    def __init__(self, conditions: Conditions, backwards: bool) -> None:
        self._conditions, self._encoding = conditions, conditions.encoding
        self._invariants, self._backwards = Invariants(conditions.encoding), backwards
        self._by_cost: dict[int, list[Diagram]] = {}
        self._limit = FIRST_LIMIT
        self._served = 0  # the work of the steps since the last merge
        # The facts of variables that some action changes, whatever their value. The relations
        # cannot keep these from clashing in a predecessor, so that is left to the constraints.
        self._loose_facts = 0
        self._constraints: list[Diagram] = []

    @property
    def costs(self) -> list[int]:
        """In exact units, the cheapest first."""
        return list(self._by_cost)

    async def prepare(self, start: Diagram) -> Diagram:
        """This comes first. Gives the states of the start that obey the invariants."""
        model, singles = self._encoding.model, defaultdict(list)
        if self._backwards:
            start = await _within(start, await self._invariants.constraints())
        for action in range(model.task.n_actions):
            model.budget.charge(ACTION_WORK)
            if relation := await self._relation(model.action(action)):
                singles[model.task.exact_cost(action)].append(relation)
        self._by_cost = {cost: singles.pop(cost) for cost in sorted(singles)}
        await self._merge()
        if self._backwards and self._loose_facts:
            self._constraints = await self._invariants.constraints(about=self._loose_facts)
        return start

    async def suit(self, step_work: int) -> None:
        """Merge the relations further, once the steps have taken as much work as that will."""
        self._served += step_work
        n_split = sum(len(relations) for relations in self._by_cost.values() if len(relations) > 1)
        if self._limit < LAST_LIMIT and 0 < WORTH_MERGING * self._limit * n_split < self._served:
            self._limit, self._served = GROWTH * self._limit, 0
            await self._merge()

    async def onwards(self, states: Diagram, cost: int) -> Diagram:
        """Where a step with this cost takes the search from these states."""
        return await self._image(states, cost, self._backwards)

    async def back(self, states: Diagram, cost: int) -> Diagram:
        """From where a step with this cost takes the search to these states."""
        return await self._image(states, cost, not self._backwards)

    async def filtered(self, states: Diagram) -> Diagram:
        """Those states of an image that obey the invariants."""
        return await _within(states, self._constraints)

    async def _image(self, states: Diagram, cost: int, backwards: bool) -> Diagram:
        return await union_of([await states.image(each, backwards) for each in self._by_cost[cost]])

    async def _merge(self) -> None:
        for cost, relations in self._by_cost.items():
            self._by_cost[cost] = await merged(relations, Diagram.union, self._limit)

    async def _relation(self, action: Action) -> Diagram:
        encoding = self._encoding
        writes: dict[int, list[Write]] = {}  # by variable, from the last that has no condition
        for write in action.writes:
            earlier = writes.get(write.variable, []) if write.condition else []
            writes[write.variable] = [*earlier, write]
        certain = {v: own[-1].value for v, own in writes.items() if not own[-1].condition}
        tests = [encoding.has_value(*each, later=True) for each in certain.items()]
        tests += encoding.none_of(self._ruled_out(action, writes, certain))
        steps = await self._conditions.where(action.pre, tests)
        for variable, own in writes.items():
            if variable not in certain:
                steps = await (steps & await self._next_value(variable, own))
        return await steps.as_relation(encoding.bits_of(writes))

    def _ruled_out(
        self, action: Action, writes: dict[int, list[Write]], certain: dict[int, int]
    ) -> int:
        """The facts that must not hold before the action, lest the search enter a mutex."""
        model, facts_of = self._encoding.model, self._encoding.facts_of
        pre = [fact for fact in action.pre if fact < len(model.variable_of)]
        post = [model.domains[variable][value] for variable, value in certain.items()]
        post += [fact for fact in pre if model.variable_of[fact] not in writes]
        before = self._invariants.rivals_of(pre)
        after = self._invariants.rivals_of(fact for fact in post if fact != NONE)
        required = sum(facts_of[variable] for variable in {model.variable_of[f] for f in pre})
        loose = sum(facts_of[variable] for variable in writes) & ~required
        self._loose_facts |= loose
        if self._backwards:
            return before & (loose | ~after) & ~required
        return after & ~before & ~loose & ~required

    async def _next_value(self, variable: int, writes: list[Write]) -> Diagram:
        steps = self._encoding.unchanged(variable)
        for write in writes:
            fires = await self._conditions.where(write.condition)
            value = self._encoding.has_value(variable, write.value, later=True).states
            steps = await (await (fires & value) | await (steps - fires))
        return steps


async def _within(states: Diagram, constraints: list[Diagram]) -> Diagram:
    for constraint in constraints:
        states = await (states & constraint)
    return states
