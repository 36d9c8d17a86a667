"""A heuristic that the caller wrote as a function of a State, or of many."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from goalward.api.batches import Batched
from goalward.api.imported import Imported
from goalward.api.spaces import space_of
from goalward.api.states import Space, State
from goalward.frontend.model import Problem
from goalward.frontend.syntax.document import counted
from goalward.heuristics.function import FunctionHeuristic, function_unit, whole_units
from goalward.states.successors import Transitions
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.api.arrays import States

Estimate = Callable[[State], float | Fraction] | Batched


class OwnHeuristic:
    """Goes in SearchOptions.heuristic. `prepare` must see the task before the search does."""

    def __init__(self, function: Estimate | Imported, admissible: bool) -> None:
        self._imported = function if isinstance(function, Imported) else None
        self.function: Any = function.function if isinstance(function, Imported) else function
        self.admissible = admissible
        self.space_of: Callable[[Problem, Task], Space] = space_of  # a loaded task has its own

    def __str__(self) -> str:
        return getattr(self._imported or self.function, "__name__", "the function")

    def prepare(self, problem: Problem, task: Task) -> None:
        self._space = self.space_of(problem, task)
        self._units_in_one = int(1 / function_unit(task))

    def __call__(self, transitions: Transitions) -> FunctionHeuristic:
        assert transitions.task is self._space.task, "the function may read any fact"
        size = 1
        estimates = partial(self._of_one, transitions)
        if isinstance(self.function, Batched):
            from goalward.api.arrays import States

            size = self.function.size
            estimates = partial(self._of_many, transitions, partial(States, self._space))
        guarded = self._imported.guarding(estimates) if self._imported else estimates
        return FunctionHeuristic(transitions, guarded, self.admissible, size)

    def _of_one(self, transitions: Transitions, words: bytes) -> list[int | None]:
        state = self._space.state(words, transitions.is_exact)
        value = self.function(state)
        if not (found := whole_units([value], self._units_in_one)):
            raise self._wrong(value, state)
        return found

    def _of_many(
        self, transitions: Transitions, make: Callable[[bytes, bool], "States"], words: bytes
    ) -> list[int | None]:
        states = make(words, transitions.is_exact)
        values = _as_list(self.function(states))
        if len(values) != len(states):
            given, wanted = counted(len(values), "value"), counted(len(states), "state")
            raise ValueError(f"{self} gave {given} for a batch of {wanted}")
        found = whole_units(values, self._units_in_one)
        if len(found) < len(values):
            raise self._wrong(values[len(found)], states[len(found)])
        return found

    def _wrong(self, value: object, state: State) -> ValueError:
        return ValueError(f"{self} gave {value!r} for {state}; expected 0 or more, or math.inf")


def _as_list(values: Any) -> list[Any]:
    """Of an array, a tensor or any iterable. A network's last layer gives a column."""
    if tuple(getattr(values, "shape", ()))[1:] == (1,):
        values = values[:, 0]
    values = values.tolist() if hasattr(values, "tolist") else values
    return list(values) if hasattr(values, "__iter__") else [values]
