"""How much work a direction's step is likely to take."""

from goalward.symbolic.courses import pause

# Found by trial. Too low an estimate is soon put right, but one too high misleads to the end.
MOST_GROWTH = 3  # of the work, from one step to the next
LEAST_PER_NODE = 500


class Pace:
    """A step takes about as much work for each node of its states as the last one did."""

    def __init__(self) -> None:
        self._spent = 0  # since a step last began or ended
        self.total = self.n_steps = 0
        self._g = self._size = self._work = 0  # of the latest step
        self._estimate = 0
        self._spent_at_g = 0  # on earlier steps

    @property
    def expected(self) -> int:
        """Free steps prove nothing, so all steps count since g last rose."""
        return self._spent_at_g + max(self._estimate, self._spent)

    def count(self, work: int) -> None:
        """The scheduler calls this at each pause."""
        self._spent += work
        self.total += work

    async def end_step(self) -> int:
        """Gives its work. What the direction does before the next step is part of neither."""
        await pause()
        self._work, self._spent = self._spent if self.n_steps else 0, 0
        return self._work

    async def begin_step(self, size: int, g: int) -> None:
        await pause()
        alike = self._work * size // max(self._size, 1)
        self._estimate = max(min(alike, MOST_GROWTH * self._work), LEAST_PER_NODE * size)
        self._spent_at_g = self._spent_at_g + self._work if g == self._g else 0
        self._spent, self._size, self._g = 0, size, g
        self.n_steps += 1
        await pause()
