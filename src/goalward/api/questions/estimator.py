"""A built-in heuristic that Python code can call on states."""

from collections.abc import Iterable
from functools import cache, partial
from threading import Lock
from typing import TYPE_CHECKING, Any, overload

from goalward.api.options import search_options
from goalward.api.states.arrays import States, batch_of
from goalward.api.states.state import State
from goalward.explain.wording import in_units
from goalward.frontend.model import Number
from goalward.heuristics.catalogue import make_heuristic
from goalward.heuristics.function import values_of
from goalward.support.budget import Budget

if TYPE_CHECKING:
    from goalward.api.planning import Task


class Heuristic:
    """From `Task.heuristic`. Values are exact, and math.inf in a dead end. Threads take turns."""

    def __init__(self, task: "Task", name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"expected the name of a heuristic, not {type(name).__name__}")
        search_options(heuristic=name)  # it refuses an unknown name
        self.task, self.__name__ = task, name
        self._space, self._lock = task._space, Lock()
        self._in_units = cache(partial(in_units, self._space.task))
        self._idle = self._make()
        self.admissible: bool = self._idle.admissible

    @overload
    def __call__(self, states: State) -> Number | float: ...

    @overload
    def __call__(self, states: Iterable[State]) -> list[Number | float]: ...

    def __call__(self, states: State | Iterable[State]) -> Any:
        """The value of one state, or a list for many, which is quicker."""
        if isinstance(states, State):
            return self._of_own([states])[0] if self._owns(states) else self._of_foreign(states)
        if isinstance(states, States) and states.task == self.task:
            return self._of_own(states)
        listed = list(states)
        return self._of_own(listed) if all(map(self._owns, listed)) else list(map(self, listed))

    def __repr__(self) -> str:
        return f"<Heuristic {self.__name__} of {self.task!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Heuristic, (self.task, self.__name__)

    def _owns(self, state: State) -> bool:
        if not isinstance(state, State):
            raise TypeError(f"expected a State or many, not {type(state).__name__}")
        return state._space is self._space or state.task == self.task

    def _of_own(self, states: Iterable[State]) -> list[Number | float]:
        """An exception, such as Ctrl-C, may spoil the scratch space, so that is then dropped."""
        packed = batch_of(self._space, states)._packed
        with self._lock:
            heuristic, self._idle = self._idle or self._make(), None
            values = values_of(heuristic, packed)
            self._idle = heuristic
        return list(map(self._in_units, values))

    def _of_foreign(self, state: State) -> Number | float:
        """It may not be reachable here, and then what grounding has left out could matter."""
        task = self.task.replace(init=state)
        return Heuristic(task, self.__name__)(task.initial_state)

    def _make(self) -> Any:
        return make_heuristic(self.__name__, self._space.transitions.fork(Budget()))
