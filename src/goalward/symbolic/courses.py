"""Long computations are coroutines here, so that they can stop anywhere and go on later."""

from collections.abc import Callable, Coroutine, Generator
from types import coroutine
from typing import Generic, TypeVar

from goalward.support.budget import Budget

RESUME_WORK = 1_000  # of the interpreter

T = TypeVar("T")


@coroutine
def pause() -> Generator[None, None, None]:
    """Let whoever advances this computation choose what to do next."""
    yield


class Course(Generic[T]):
    """A computation, which begins when it is first advanced."""

    result: T  # once it has ended

    def __init__(self, begin: Callable[[], Coroutine[None, None, T]], budget: Budget) -> None:
        self._begin, self._budget = begin, budget
        self._coroutine: Coroutine[None, None, T] | None = None
        self.has_ended = False

    def advance(self) -> int:
        """To its next pause, or its end. Gives the work that this took."""
        before = self._budget.work
        self._budget.charge(RESUME_WORK)
        self._coroutine = self._coroutine or self._begin()
        try:
            self._coroutine.send(None)
        except StopIteration as end:
            self.result, self.has_ended = end.value, True
        return self._budget.work - before
