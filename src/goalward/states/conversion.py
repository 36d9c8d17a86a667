"""Makes packed states from facts and values, and rows of numbers from packed states.

States are bytes here, as for a Stepper, and several lie end to end.
"""

from collections.abc import Iterable, Sequence

import cython
from cython.cimports.goalward.states.packing import Layout
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.matrix import Matrix
from cython.cimports.goalward.support.native import i32, i64, u64, u64p
from cython.cimports.libc.string import memcpy

NO_COLUMN = -1


def packed(transitions: Transitions, facts: Iterable[int], values: Sequence[float]) -> bytes:
    """The state with these basic facts, and these values as the task's grid scales them."""
    layout, pool = transitions.layout, Pool()
    state = pool.words(layout.words)
    true: Ints = Ints(facts)
    layout.pack(true.data, true.size, state)
    if transitions.arithmetic is not None:
        for variable in range(len(values)):
            layout.numbers(state)[variable] = values[variable]
        transitions.retest(transitions.initial, state)
    if transitions.axioms is not None:
        transitions.axioms.derive(state, 0, 1)
    return cython.cast(cython.p_char, state)[: layout.words * cython.sizeof(u64)]


@cython.final
@cython.cclass
class Columns:
    """Says which column each fact and numeric variable goes to. Threads may share it."""

    layout: Layout
    of_fact: Ints
    of_variable: Ints
    pool: Pool
    scales: cython.p_double  # by variable
    constants: list[float]  # by column: what it holds if no fact or variable sets it

    def __init__(
        self,
        layout: Layout,
        of_fact: Sequence[int],
        of_variable: Sequence[int],
        scales: Sequence[int],
        constants: list[float],
    ) -> None:
        self.layout, self.constants = layout, constants
        self.of_fact, self.of_variable, self.pool = Ints(of_fact), Ints(of_variable), Pool()
        self.scales = cython.cast(
            cython.p_double, self.pool.records(len(scales), cython.sizeof(cython.double))
        )
        for variable in range(len(scales)):
            self.scales[variable] = scales[variable]

    def matrix(self, states: bytes, item_type: str) -> Matrix:
        """A row for each state. A fact is 1 or 0."""
        layout, pool = self.layout, Pool()
        count: i64 = len(states) // (layout.words * cython.sizeof(u64))
        matrix: Matrix = Matrix(count, len(self.constants), item_type)
        if count and any(self.constants):
            self.fill_with_constants(matrix)
        true = pool.ints(layout.task.n_facts + 1, 0)
        state = cython.cast(u64p, cython.cast(cython.p_char, states))
        for index in range(count):
            row = matrix.row(index)
            for fact in true[: layout.unpack(state, true)]:
                if self.of_fact.data[fact] >= 0:
                    matrix.put(row, self.of_fact.data[fact], 1)
            for variable in range(self.of_variable.size):
                if self.of_variable.data[variable] >= 0:
                    value = layout.numbers(state)[variable] / self.scales[variable]
                    matrix.put(row, self.of_variable.data[variable], value)
            state += layout.words
        return matrix

    @cython.cfunc
    def fill_with_constants(self, matrix: Matrix) -> cython.int:
        column: i32
        for column, value in enumerate(self.constants):
            matrix.put(matrix.row(0), column, value)
        for index in range(1, matrix.shape[0]):
            memcpy(matrix.row(index), matrix.row(0), matrix.strides[0])
        return 0
