"""A heuristic that asks a Python function, and the other way round."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import cython
from cython.cimports.cpython.buffer import PyObject_CheckBuffer
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Longs, Pool
from cython.cimports.goalward.support.native import (
    INFINITE,
    LANES,
    LARGEST,
    i32,
    i64,
    i64p,
    u64,
    u64p,
)
from cython.cimports.goalward.task.task import Task
from cython.cimports.libc.math import llrint
from cython.cimports.libc.string import memcpy

from goalward.heuristics.promises import Promises
from goalward.task.costs import DEAREST, TYPICAL, coarsening, common_unit
from goalward.task.features import Features

FINEST = Fraction(1, 10**6)  # how finely a function's values are told apart
WHOLE_DOUBLES = cython.declare(cython.double, 2**53)  # below this, doubles hold every whole number

# From some of a Stepper's states, end to end, to a whole number of units or None for each.
Estimates = Callable[[bytes], Iterable[int | None]]


@cython.final
@cython.cclass
class FunctionHeuristic(Heuristic):
    """The function counts in `exact_unit`s, and gets at most `batch_size` states at once."""

    function = cython.declare(object)
    batch_size = cython.declare(i64, visibility="readonly")
    exact_unit = cython.declare(object, visibility="readonly")
    parts = cython.declare(object)  # exact units in one `unit`

    def __init__(
        self, transitions: Transitions, function: Estimates, admissible: bool, batch_size: int
    ) -> None:
        promises = Promises(Features.NUMERIC, admissible=admissible, safe=admissible)
        Heuristic.__init__(self, transitions, promises)
        self.function, self.batch_size = function, batch_size
        self.exact_unit = function_unit(self.task)
        in_cost_unit = self.task.cost_unit // self.exact_unit
        self.parts = coarsening([cost * in_cost_unit for cost in self.task.cost], DEAREST, TYPICAL)
        self.unit: Fraction = self.exact_unit * self.parts

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def evaluate(self, states: u64p, count: i32, values: i64p) -> cython.int:
        """There may be any number of states."""
        words: i64 = self.layout.words
        largest: Any = LARGEST
        done: i64 = 0
        while done < count:
            size: i64 = min(count - done, self.batch_size) * words * cython.sizeof(u64)
            found = self.ask(cython.cast(cython.p_char, states + done * words)[:size])
            if isinstance(found, Longs) and self.parts == 1:
                memcpy(
                    values + done, cython.cast(Longs, found).data, len(found) * cython.sizeof(i64)
                )
                done += len(found)
                continue
            for value in found:
                values[done] = INFINITE if value is None else min(value // self.parts, largest)
                done += 1
        return 0

    def exact_values(self, states: bytes) -> list[int | None]:
        found: list[int | None] = []
        step: i64 = self.batch_size * self.layout.words * cython.sizeof(u64)
        for start in range(0, len(states), step):
            found.extend(self.ask(states[start : start + step]))
        return found

    @cython.cfunc
    def ask(self, states: bytes) -> Any:
        self.budget.poll()  # there is no telling how long the function takes
        return self.function(states)


def function_unit(task: Task) -> Fraction:
    """It divides every plan's cost, and estimates between two such costs keep their order."""
    return common_unit([task.scale.exact_unit, FINEST])


def whole_units(values: list[Any], units_in_one: int) -> list[int | None]:
    """None for a dead end. The list stops before a value that is no number from 0 up.

    Plan costs are whole units, so rounding cannot lift an estimate above one.
    """
    found: list[int | None] = []
    factor: cython.double = min(units_in_one, WHOLE_DOUBLES)
    for value in values:
        if type(value) is float and fits_a_double(value, factor):
            found.append(llrint(cython.cast(cython.double, value) * factor))
            continue
        if not (hasattr(value, "__float__") and value >= 0):
            break
        if value == math.inf:
            found.append(None)
        else:
            number = value if isinstance(value, int | Fraction) else Fraction(float(value))
            found.append(round(number * units_in_one))
    return found


def whole_units_of_array(values: Any, count: i64, units_in_one: int) -> Longs | None:
    """The same without Python's numbers, if these are `count` ordinary floats in a buffer."""
    if not PyObject_CheckBuffer(values):
        return None
    view = memoryview(values)
    if view.format not in ("f", "d") or view.shape not in ((count,), (count, 1)):
        return None
    raw: bytes = view.tobytes()
    data = cython.cast(cython.p_char, raw)
    is_single: cython.bint = view.format == "f"
    factor: cython.double = min(units_in_one, WHOLE_DOUBLES)
    found: Longs = Longs()
    value: cython.double
    for index in range(count):
        if is_single:
            value = cython.cast(cython.p_float, data)[index]
        else:
            value = cython.cast(cython.p_double, data)[index]
        if not fits_a_double(value, factor):
            return None
        found.push(llrint(value * factor))
    return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def fits_a_double(value: cython.double, factor: cython.double) -> cython.bint:
    """Whether it is from 0 up, and doubles can tell its nearest whole number of units."""
    return factor < WHOLE_DOUBLES and 0 <= value * factor < WHOLE_DOUBLES


def values_of(heuristic: Heuristic, states: bytes) -> list[int]:
    """Asks a compiled heuristic about a Stepper's states, which lie end to end."""
    words, pool = heuristic.layout.words, Pool()
    count: i64 = len(states) // (words * cython.sizeof(u64))
    first, values = cython.cast(u64p, cython.cast(cython.p_char, states)), pool.longs(count, 0)
    for done in range(0, count, 64):
        heuristic.evaluate(first + done * words, min(count - done, LANES), values + done)
    return [value for value in values[:count]]
