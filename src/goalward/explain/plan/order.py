"""A partial order, from constraints that are given in bulk to its transitive reduction."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby, pairwise
from operator import itemgetter


class Precedences:
    """Over events from 0. Each constraint agrees with their numbers.

    Where many events precede many, a junction stands between them, so that the constraints stay
    linear in number.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._inputs: list[list[int]] = [[] for _ in range(size)]  # junctions follow the events

    def require(self, earlier: Sequence[int], later: Sequence[int]) -> None:
        """Both are in order. The last of the first may also be the first of the second."""
        if not earlier or not later:
            return
        if earlier[-1] == later[0]:
            self._inputs[later[0]] += earlier[:-1]
            earlier, later = later[:1], later[1:]
        if len(earlier) > 1 and len(later) > 1:
            earlier = [self._junction(earlier)]
        for event in later:
            self._inputs[event] += earlier

    def after_prefixes(self, events: Sequence[int], waiting: Iterable[tuple[int, int]]) -> None:
        """For each (count, event) that is waiting, so many of the first `events` precede it."""
        done = 0
        prefix: list[int] = []
        for count, event in sorted(waiting):
            if count > done:
                done, prefix = count, [self._junction([*prefix, *events[done:count]])]
            self._inputs[event] += prefix

    def before_suffixes(self, events: Sequence[int], leading: Iterable[tuple[int, int]]) -> None:
        """Each (index, event) that is leading precedes the `events` from that index on."""
        groups = [(index, [*group]) for index, group in groupby(sorted(leading), itemgetter(0))]
        leaders: list[int] = []
        for (index, group), (end, _) in pairwise([*groups, (len(events), [])]):
            leaders = [self._junction([*leaders, *(event for _, event in group)])]
            for event in events[index:end]:
                self._inputs[event] += leaders

    def reduced(self, count: int, poll: Callable[[], object]) -> list[list[int]]:
        """For the first `count` events, those that directly precede each: the transitive reduction.

        Sets of events are the bits of integers. Each is made late, and dropped after its last use.
        """
        size, inputs = self._size, self._inputs
        nodes = self._in_order_of_use(count)
        uses = Counter(chain.from_iterable(map(inputs.__getitem__, nodes)))
        members = [0] * len(inputs)  # of a junction
        ancestors = [0] * len(inputs)  # of an event, or of any of a junction's members
        direct = []
        for node in nodes:
            poll()
            given = implied = 0
            for source in inputs[node]:
                given |= 1 << source if source < size else members[source]
                implied |= ancestors[source]
                uses[source] -= 1
                if not uses[source]:
                    members[source] = ancestors[source] = 0
            if node >= size:
                members[node], ancestors[node] = given, implied
                continue
            everything = given | implied
            direct.append(bits(everything ^ implied))
            ancestors[node] = everything if node in uses else 0
        return direct

    def _in_order_of_use(self, count: int) -> list[int]:
        """The first events, each after the junctions that it is the first to need."""
        nodes = []
        seen: set[int] = set()
        for event in range(count):
            needed = [event]
            for node in needed:
                fresh = {each for each in self._inputs[node] if each >= self._size} - seen
                seen |= fresh
                needed += fresh
            nodes += [*sorted(needed[1:]), event]
        return nodes

    def _junction(self, nodes: Sequence[int]) -> int:
        self._inputs.append(list(nodes))
        return len(self._inputs) - 1


def bits(number: int) -> list[int]:
    found = []
    while number:
        found.append(number.bit_length() - 1)
        number ^= 1 << found[-1]
    return found[::-1]


def depths(direct: Sequence[Sequence[int]]) -> list[int]:
    """For each event, the length of the longest chain before it."""
    found: list[int] = []
    for before in direct:
        found.append(1 + max([found[event] for event in before]) if before else 0)
    return found
