"""Which goals may come next."""

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from itertools import count

CANDIDATES = 32  # goals among which the nearest is looked for; found by trial


class GoalQueue:
    """Hands out each goal after those that it waits for, and the more urgent first.

    Where the goals that are left all wait for each other, `fallback` decides.
    """

    def __init__(
        self, later: list[set[int]], fallback: Iterable[int], urgency: Mapping[int, int]
    ) -> None:
        self.done: set[int] = set()
        self._later = [sorted(others) for others in later]
        self._fallback, self._urgency, self._arrivals = iter(fallback), urgency, count()
        self._waits_for = [0] * len(later)
        for others in later:
            for other in others:
                self._waits_for[other] += 1
        self._ready: list[tuple[int, int, int]] = []
        for goal, n_earlier in enumerate(self._waits_for):
            if not n_earlier:
                self._release(goal)

    def candidates(self) -> list[int]:
        """Some goals of the same urgency. There are none at the end."""
        ready = self._ready
        first: list[tuple[int, int, int]] = []
        while ready and len(first) < CANDIDATES:
            if ready[0][-1] in self.done:
                heappop(ready)
            elif first and ready[0][0] != first[0][0]:
                break
            else:
                first.append(heappop(ready))
        for entry in first:
            heappush(ready, entry)
        if not first and len(self.done) < len(self._later):
            self._release(next(goal for goal in self._fallback if goal not in self.done))
            return self.candidates()
        return [goal for _, _, goal in first]

    def tick_off(self, goals: list[int]) -> None:
        for goal in goals:
            self.done.add(goal)
            for other in self._later[goal]:
                self._waits_for[other] -= 1
                if not self._waits_for[other]:
                    self._release(other)

    def sequence(self) -> list[int]:
        goals: list[int] = []
        while candidates := self.candidates():
            goals += candidates
            self.tick_off(candidates)
        return goals

    def _release(self, goal: int) -> None:
        heappush(self._ready, (-self._urgency.get(goal, 0), next(self._arrivals), goal))
