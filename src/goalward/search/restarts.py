"""Short searches, each with parts and tie-breaking drawn at random.

The time that a greedy search takes has a heavy tail: another try often ends long before the
first would. Run lengths follow Luby, Sinclair and Zuckerman (1993).
"""

import random
from collections.abc import Callable
from typing import Any


def luby(index: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ..., from index 1."""
    while index & (index + 1):
        index -= (1 << index.bit_length() - 1) - 1
    return (index + 1) // 2


class Restarts:
    """`engine` is the current search. Each is complete, so whichever ends speaks for all."""

    def __init__(self, make: Callable[[random.Random], Any], unit: int, seed: int) -> None:
        self.make, self.unit = make, unit
        self.rng = random.Random(seed)
        self.tries = self.left = 0
        self.engine: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.engine, name)

    def run(self, work: int) -> bool:
        for _ in range(max(1, work // self.unit)):
            if not self.left:
                self.tries += 1
                self.engine, self.left = self.make(self.rng), luby(self.tries)
            self.left -= 1
            if self.engine.run(self.unit):
                return True
        return False
