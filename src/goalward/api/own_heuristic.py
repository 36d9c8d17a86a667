"""A heuristic that the caller wrote as a function of a State, or of many."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from goalward.api.batches import Batched
from goalward.api.imported import Imported
from goalward.api.spaces import space_of
from goalward.api.states import Space, State
from goalward.frontend.model import Problem
from goalward.frontend.syntax.document import counted
from goalward.grounding.grounder import ground
from goalward.heuristics.function import FunctionHeuristic, function_unit, whole_units
from goalward.states.successors import Transitions
from goalward.task.task import Task

Estimate = Callable[[State], float | Fraction] | Batched


class OwnHeuristic:
    """Goes in SearchOptions.heuristic. `prepare` must see the task before the search does."""

    def __init__(self, function: Estimate | Imported, admissible: bool) -> None:
        self._imported = function if isinstance(function, Imported) else None
        self.function: Any = function.function if isinstance(function, Imported) else function
        self.admissible = admissible
        self.space_of: Callable[[Problem, Task], Space] = space_of  # a loaded task has its own
        # The function's states are of this problem, also if the search is in a restriction of it.
        self.original: Problem | None = None

    def __str__(self) -> str:
        return getattr(self._imported or self.function, "__name__", "the function")

    def prepare(self, problem: Problem, task: Task) -> None:
        self._problem, self._task = problem, task
        self._units_in_one = int(1 / function_unit(task))

    def __call__(self, transitions: Transitions) -> FunctionHeuristic:
        assert transitions.task is self._task, "the function may read any fact"
        if self.original is None or self.original is self._problem:
            space = self.space_of(self._problem, self._task)
        else:
            space = self.space_of(self.original, ground(self.original, transitions.budget))
        size = self.function.size if isinstance(self.function, Batched) else 1
        ask = self._of_many if isinstance(self.function, Batched) else self._of_one
        searched = space if space.task is self._task else space_of(self._problem, self._task)

        def estimates(words: bytes) -> list[int | None]:
            is_exact = transitions.is_exact
            if searched is not space:
                words = _translated(words, is_exact, searched, space)
            return ask(space, words, is_exact)

        guarded = self._imported.guarding(estimates) if self._imported else estimates
        return FunctionHeuristic(transitions, guarded, self.admissible, size)

    def _of_one(self, space: Space, words: bytes, is_exact: bool) -> list[int | None]:
        state = space.state(words, is_exact)
        value = self.function(state)
        if not (found := whole_units([value], self._units_in_one)):
            raise self._wrong(value, state)
        return found

    def _of_many(self, space: Space, words: bytes, is_exact: bool) -> list[int | None]:
        from goalward.api.arrays import States

        states = States(space, words, is_exact)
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


def _translated(words: bytes, is_exact: bool, searched: Space, space: Space) -> bytes:
    size = searched.state_bytes
    states = (searched.state(words[n : n + size], is_exact) for n in range(0, len(words), size))
    return b"".join(state._packed_for(space) for state in states)


def _as_list(values: Any) -> list[Any]:
    """Of an array, a tensor or any iterable. A network's last layer gives a column."""
    if tuple(getattr(values, "shape", ()))[1:] == (1,):
        values = values[:, 0]
    values = values.tolist() if hasattr(values, "tolist") else values
    return list(values) if hasattr(values, "__iter__") else [values]
