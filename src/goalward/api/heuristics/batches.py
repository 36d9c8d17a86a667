"""Marks a heuristic as one that takes many states at once."""

import sys
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    from goalward.api.states.arrays import States

BATCH_SIZE = 256  # a small network gains little from more, and the search would stray further

BatchEstimate = Callable[["States"], Any]


class Batched:
    """It can be called as the function can."""

    def __init__(self, function: BatchEstimate, size: int) -> None:
        if not callable(function):
            raise TypeError("batched takes a function; give a size as batched(size=...)")
        if not (isinstance(size, int) and 0 < size < 2**31):
            raise ValueError("the size of a batch must be a whole number above 0")
        update_wrapper(self, function, updated=())
        self.function, self.size = function, size

    def __call__(self, states: "States") -> Any:
        return self.function(states)

    def __reduce__(self) -> str | tuple[Any, ...]:
        """As a decorator, this has taken the name by which the function would be pickled."""
        name = getattr(self, "__qualname__", "")
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            return name
        return Batched, (self.function, self.size)


@overload
def batched(function: BatchEstimate, *, size: int = ...) -> Batched: ...


@overload
def batched(*, size: int = ...) -> Callable[[BatchEstimate], Batched]: ...


def batched(function: BatchEstimate | None = None, *, size: int = BATCH_SIZE) -> Any:
    """The function then gets `States`, at most `size` of them, and gives a value for each."""
    return partial(Batched, size=size) if function is None else Batched(function, size)
