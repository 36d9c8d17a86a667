"""The states in which a conjunction of facts holds.

As in Speck, Geißer, Mattmüller and Torralba (2019), a derived fact has no bit. It stands for the
set of states in which the axioms derive it.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from goalward.symbolic.bdd.diagrams import Diagram
from goalward.symbolic.encoding import Encoding, Test


class Conditions:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self._task = encoding, encoding.model.task
        derived = range(self._task.n_basic, self._task.n_facts)
        self._derived = dict.fromkeys(derived, encoding.manager.nothing)

    async def where(self, facts: Sequence[int], tests: Iterable[Test] = ()) -> Diagram:
        """The states that hold all these facts, and pass the tests."""
        encoding, derived = self.encoding, self._derived
        basic = [encoding.holds(fact) for fact in facts if fact not in derived]
        states = encoding.all_of([*basic, *tests])
        for fact in facts:
            if fact in derived:
                states = await (states & derived[fact])
        return states

    async def derive(self) -> None:
        """Apply the axioms to all states at once. This comes first."""
        task, derived = self._task, self._derived
        users = task.axiom_body.inverted(task.n_facts)
        await self._propagate(range(len(task.axiom_head)), users)
        negations = defaultdict(list)
        for fact in derived:
            if task.negation[fact]:
                negations[task.stratum[fact]].append(fact)
        for _, facts in sorted(negations.items()):
            for fact in facts:
                opposite = task.complement[fact]
                derived[fact] = ~derived.get(opposite, self.encoding.manager.nothing)
            await self._propagate([axiom for fact in facts for axiom in users[fact]], users)

    async def _propagate(self, axioms: Iterable[int], users: Sequence[list[int]]) -> None:
        queue = deque(dict.fromkeys(axioms))
        queued = set(queue)
        while queue:
            axiom = queue.popleft()
            queued.remove(axiom)
            head, body = self._task.axiom_head[axiom], self._task.axiom_body[axiom]
            states = await (self._derived[head] | await self.where(body))
            if states != self._derived[head]:
                self._derived[head] = states
                woken = [user for user in users[head] if user not in queued]
                queue += woken
                queued.update(woken)
