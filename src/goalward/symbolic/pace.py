"""How much work a direction's step is likely to take."""

from goalward.symbolic.courses import pause


class Pace:
    """A step takes about as much work for each node of its states as the last one did."""

    def __init__(self) -> None:
        self.spent = 0  # on the step under way; the scheduler adds to it
        self.n_steps = 0
        self._size = 0
        self._estimate = 0
        self._g = 0
        self._spent_at_g = 0  # on earlier steps

    @property
    def expected(self) -> int:
        """Free steps prove nothing, so all steps count since g last rose."""
        return self._spent_at_g + max(self._estimate, self.spent)

    async def begin_step(self, size: int, g: int) -> None:
        await pause()  # which brings `spent` up to date
        self._estimate = self.spent * size // self._size if self._size else 0
        self._spent_at_g = self._spent_at_g + self.spent if g == self._g and self._size else 0
        self.spent, self._size, self._g = 0, size, g
        self.n_steps += 1
        await pause()
