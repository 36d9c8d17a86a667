"""A heuristic that the caller wrote as a function of a State, or of many."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from goalward.api.heuristics.batches import Batched
from goalward.api.heuristics.imported import Imported
from goalward.api.states.spaces import space_of
from goalward.api.states.state import Space, State
from goalward.frontend.model import Problem
from goalward.frontend.syntax.document import counted
from goalward.grounding.grounder import ground
from goalward.heuristics.function import (
    FunctionHeuristic,
    function_unit,
    whole_units,
    whole_units_of_array,
)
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
        size = 1
        ask: Callable[[bytes, bool], Iterable[int | None]] = partial(self._of_one, space)
        if isinstance(self.function, Batched):
            from goalward.api.states.arrays import States

            size, ask = self.function.size, partial(self._of_many, partial(States, space))
        searched = space if space.task is self._task else space_of(self._problem, self._task)

        def estimates(words: bytes) -> Iterable[int | None]:
            is_exact = transitions.is_exact
            if searched is not space:
                words = _translated(words, is_exact, searched, space)
            return ask(words, is_exact)

        guarded = self._imported.guarding(estimates) if self._imported else estimates
        return FunctionHeuristic(transitions, guarded, self.admissible, size)

    def _of_one(self, space: Space, words: bytes, is_exact: bool) -> list[int | None]:
        state = space.state(words, is_exact)
        value = self.function(state)
        if not (found := whole_units([value], self._units_in_one)):
            raise self._wrong(value, state)
        return found

    def _of_many(
        self, make_states: Callable[[bytes, bool], Sequence[State]], words: bytes, is_exact: bool
    ) -> Iterable[int | None]:
        states = make_states(words, is_exact)
        given = self.function(states)
        if quick := whole_units_of_array(given, len(states), self._units_in_one):
            return quick
        values = _as_list(given)
        if len(values) != len(states):
            got, wanted = counted(len(values), "value"), counted(len(states), "state")
            raise ValueError(f"{self} gave {got} for a batch of {wanted}")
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
