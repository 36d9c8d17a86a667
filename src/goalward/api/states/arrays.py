"""Many states of one task as one array, for numpy and its kin."""

import math
from collections.abc import Iterable, Sequence
from pickle import UnpicklingError
from typing import TYPE_CHECKING, Any, overload

from goalward.api.states.atoms import check_signature, read_call
from goalward.api.states.state import Space, State
from goalward.frontend.printing import series
from goalward.states.conversion import NO_COLUMN, Columns
from goalward.support.matrix import ITEM_TYPES, HasArray
from goalward.task.grid import as_double

if TYPE_CHECKING:
    from goalward.api.planning import Task

MOST_COLUMN_LISTS = 16  # that a task remembers


class States(HasArray, Sequence[State]):
    """A sequence of states, and by the buffer protocol also their `array()`.

    The states stay packed, so take slices of one whose array would be too large.
    """

    def __init__(self, space: Space, packed: bytes, is_exact: bool = True) -> None:
        self._space, self._packed, self._is_exact = space, packed, is_exact

    @property
    def task(self) -> "Task":
        return self._space.owner

    @property
    def columns(self) -> tuple[str, ...]:
        """The task's facts, and then its numeric variables."""
        return self.task.facts + self.task.variables

    def array(self, dtype: str = "float32", columns: Iterable[str] | None = None) -> memoryview:
        """A new array with a row for each state. A fact is 1 or 0, and a missing value is NaN.

        `columns` may name any facts and functions, such as those of the task that was learned from.
        """
        if dtype not in ITEM_TYPES:
            raise ValueError(f"dtype must be {series(map(repr, ITEM_TYPES), 'or')}")
        names, known = None if columns is None else tuple(columns), self._space.columns
        if (found := known.get(names)) is None:
            if len(known) >= MOST_COLUMN_LISTS:
                known.clear()
            found = known[names] = _columns(self._space, self.columns if names is None else names)
        mapping, has_numbers = found
        if has_numbers and dtype == "uint8":
            raise ValueError("numeric values do not fit uint8; use floats, or columns=task.facts")
        return memoryview(mapping.matrix(self._packed, dtype))

    def __len__(self) -> int:
        return len(self._packed) // self._space.state_bytes

    @overload
    def __getitem__(self, index: int) -> State: ...

    @overload
    def __getitem__(self, index: slice | Iterable[int]) -> "States": ...

    def __getitem__(self, index: int | slice | Iterable[int]) -> "State | States":
        """Also by several numbers, as for a shuffled batch."""
        size, packed = self._space.state_bytes, self._packed
        starts = range(0, len(packed), size)
        if isinstance(index, slice):
            chosen: Iterable[int] = starts[index]
        elif isinstance(index, Iterable):
            chosen = map(starts.__getitem__, index)
        else:
            return self._space.state(packed[starts[index] : starts[index] + size], self._is_exact)
        return States(self._space, b"".join(packed[n : n + size] for n in chosen), self._is_exact)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, States):
            return NotImplemented
        return (self._packed, self.task) == (other._packed, other.task)

    def __hash__(self) -> int:
        return hash(self._packed)

    def __repr__(self) -> str:
        return f"<States: {len(self):,} of {self.task!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.task, self._space.packer.digest, self._packed, self._is_exact)


def batch_of(space: Space, states: Iterable[State]) -> States:
    """Raises ValueError for a state of another task, since it need not fit this one's packing."""
    if isinstance(states, States) and states._space is space:
        return states
    pieces, is_exact = [], True
    for state in states:
        if not isinstance(state, State):
            raise TypeError(f"expected a State, not {type(state).__name__}")
        if state._space is not space and state.task != space.owner:
            raise ValueError(
                "this state is of another task; use its own task's batch, "
                "and array(columns=...) for the same columns"
            )
        pieces.append(state._packed_for(space))
        is_exact &= state._is_exact
    return States(space, b"".join(pieces), is_exact)


def _unpickled(task: "Task", packing: bytes, packed: bytes, is_exact: bool) -> States:
    if task._space.packer.digest != packing:
        raise UnpicklingError("another version of goalward packed these states; store their array")
    return States(task._space, packed, is_exact)


def _columns(space: Space, names: Sequence[str]) -> tuple[Columns, bool]:
    """And whether one is of a function."""
    task, domain = space.task, space.problem.domain
    calls = list(map(read_call, names))
    place = {str(call): column for column, call in enumerate(calls)}
    if len(place) < len(calls):
        raise ValueError("a column is named twice")
    constants, has_numbers = [], False
    for call, text in zip(calls, place, strict=True):
        is_function = call.name in domain.functions and call.name not in domain.predicates
        has_numbers |= is_function
        if is_function:
            check_signature(call, "function", domain.functions)
            value = None if space.is_dropped(text) else space.first_values.get(text)
            constants.append(math.nan if value is None else as_double(value))
        elif call.name in domain.strata:
            raise ValueError(f"{call} is derived, and a column must be a basic fact")
        else:
            check_signature(call, "predicate", domain.predicates)
            constants.append(float(text in space.constant))
    of_fact = [place.get(space.fluents.get(fact, ""), NO_COLUMN) for fact in range(task.n_facts)]
    variables = task.numbers.names if task.numbers else ()
    of_variable = [place.get(str(name), NO_COLUMN) for name in variables]
    layout = space.transitions.layout
    return Columns(layout, of_fact, of_variable, space.packer.scales, constants), has_numbers
