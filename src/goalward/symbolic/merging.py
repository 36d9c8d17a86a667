"""Makes few diagrams of many, as far as each stays small (Torralba, Edelkamp and Kissmann 2013)."""

from collections import deque
from collections.abc import Callable, Iterable

from goalward.symbolic.bdd.diagrams import Diagram, Operation
from goalward.symbolic.courses import pause

WORK_PER_NODE = 300  # a merge that takes more for each node that is allowed is given up


async def union_of(sets: Iterable[Diagram]) -> Diagram:
    """Of at least one set, in a balanced tree."""
    queue = deque(sets)
    while len(queue) > 1:
        queue.append(await (queue.popleft() | queue.popleft()))
    return queue[0]


async def merged(
    diagrams: Iterable[Diagram], combine: Callable[[Diagram, Diagram], Operation], most_nodes: int
) -> list[Diagram]:
    """Neighbours are combined in pairs, then pairs of those, and so on."""
    growing: list[Diagram] = []
    full: list[Diagram] = []
    for diagram in diagrams:
        (growing if diagram.size() <= most_nodes else full).append(diagram)
        await pause()
    while len(growing) > 1:
        pairs = zip(growing[::2], growing[1::2], strict=False)
        odd, growing = growing[len(growing) // 2 * 2 :], []
        for one, other in pairs:
            both = await combine(one, other).within(WORK_PER_NODE * most_nodes)
            if both is None or both.size() > most_nodes:
                both, larger = sorted((one, other), key=Diagram.size)
                full.append(larger)
            growing.append(both)
        growing += odd
    return full + growing
