"""One state as a database that changes in place, so that a step costs only what it changes.

Atoms are numbered as they are met. The true ones are linked into chains: one for each predicate,
and one for each object in each of its columns.
"""

from typing import Any

import cython
from cython.cimports.goalward.grounding.datalog.relations import object_for
from cython.cimports.goalward.lifted.rules import Literal, Rule, Source
from cython.cimports.goalward.lifted.state import (
    NO_ATOM,
    NO_CELL,
    NO_GOAL,
    AtomStatus,
    Cell,
    Chain,
    atom_of,
    mix,
)
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Records
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i32p, i64, u64, u64p


class State:
    """It starts as the task's initial state."""

    def __init__(self, task: Any, budget: Budget) -> None:
        self.task, self.budget, self.pool = task, budget, Pool()
        self.stages = []
        self.n_objects, self.n_predicates = len(task.program.objects), len(task.predicates)
        self.arity = self.pool.ints(self.n_predicates, 0)
        self.first_column = self.pool.ints(self.n_predicates, 0)
        n_columns: i64 = 0
        widest: i64 = 0
        for number, predicate in enumerate(task.predicates):
            self.arity[number], self.first_column[number] = predicate.arity, n_columns
            n_columns += predicate.arity
            widest = max(widest, predicate.arity)
        words = widest // 2 + 1
        self.atoms = KeyTable(words, 0, budget)
        self.key = Ints([0] * 2 * words)
        self.statuses = Records(cython.sizeof(AtomStatus))
        self.cells = Records(cython.sizeof(Cell))
        n_chains = self.n_predicates + n_columns * self.n_objects
        if n_chains >> 31:
            raise MemoryError
        self.chains = cython.cast(
            cython.pointer[Chain], self.pool.records(n_chains, cython.sizeof(Chain))
        )
        for chain in range(n_chains):
            self.chains[chain] = Chain(NO_CELL, 0)
        self.signatures = self.pool.words(self.n_objects)
        self.kinds = self.pool.words(self.n_objects)
        self._load_all()
        self.n_distinct = self.pool.ints(n_columns, 0)
        for chain in range(self.n_predicates, n_chains):
            if self.chains[chain].length:
                self.n_distinct[(chain - self.n_predicates) // self.n_objects] += 1
        budget.spend(3 * n_chains)

    def _load_all(self) -> None:
        """What never changes comes first, as the signatures are then the objects' kinds."""
        task = self.task
        for number in range(self.n_predicates):
            if number not in task.fluents:
                self.load(number, task.initial(number))
        for place, goal in enumerate(task.goals):
            self.note_goal(place, goal)
        self._single_out_constants()
        for subject in range(self.n_objects):
            self.kinds[subject] = self.signatures[subject]
        for number in task.fluents:
            self.load(number, task.initial(number))

    def _single_out_constants(self) -> None:
        rule: Rule
        literal: Literal
        for rule in self.task.rules:
            for literal in rule.conditions + rule.effects:
                for term in literal.terms.data[: literal.terms.size]:
                    if term < 0:
                        self.signatures[~term] += mix(0, term)

    def load(self, predicate: i32, rows: list) -> cython.int:  # type: ignore[type-arg]
        numbers = self.task.program.object_numbers
        for place in range(self.key.size):
            self.key.data[place] = 0
        self.key.data[0] = predicate
        for row in reversed(rows):  # a chain has its newest atom first
            for column in range(self.arity[predicate]):
                self.key.data[1 + column] = numbers[row[column]]
            self.flip(self.number_key())
            self.budget.spend(100)
        return 0

    def note_goal(self, place: i32, goal: Literal) -> cython.int:
        atom = atom_of(self.fact(goal, cython.NULL))
        objects = self.objects(atom)
        for subject in objects.data[: objects.size]:
            self.signatures[subject] += mix(self.role(atom, subject), goal.positive)
        if goal.source != Source.DERIVED:
            self.status(atom).goal[not goal.positive] = place
            self.n_unmet += not self.holds(goal, cython.NULL)
        return 0

    def spell(self, literal: Literal, values: i32p) -> u64p:
        """Write into `key` the atom that the literal stands for."""
        key, terms = self.key.data, literal.terms.all()
        key[0] = literal.predicate
        for column in range(self.key.size - 1):
            key[1 + column] = object_for(terms.data[column], values) if column < terms.size else 0
        return cython.cast(u64p, key)

    def number_key(self) -> i32:
        atom = self.atoms.insert(cython.cast(u64p, self.key.data))
        if atom == self.statuses.size:
            self.statuses.claim(1)
            status = self.status(atom)
            status.first_cell, status.is_true = NO_CELL, False
            status.goal[0] = status.goal[1] = NO_GOAL
        return atom

    def holds(self, literal: Literal, values: i32p) -> cython.bint:
        """The literal must not be a derived one."""
        terms = literal.terms.all()
        is_true: cython.bint
        if literal.source == Source.EQUALITY:
            is_true = object_for(terms.data[0], values) == object_for(terms.data[1], values)
        elif terms.size == 1:
            is_true = self.is_of_sort(object_for(terms.data[0], values), literal.predicate)
        else:
            atom = self.find(literal, values)
            is_true = atom != NO_ATOM and self.status(atom).is_true
        return is_true == literal.positive

    def flip(self, atom: i32) -> cython.int:
        """Make a true atom false, or a false one true."""
        status, objects = self.status(atom), self.objects(atom)
        if status.first_cell == NO_CELL:
            self.make_cells(atom)
        self.n_unmet += self.goals_lost(atom)
        self.code ^= mix(0, atom)
        status.is_true = not status.is_true
        for place in range(objects.size + 1):
            number: i32 = status.first_cell + place
            cell = self.cell(number)
            if status.is_true:
                link(self, number)
            else:
                unlink(self, cell)
            if place < objects.size:
                self.signatures[objects.data[place]] += cell.role if status.is_true else -cell.role
        return self.budget.spend(8 + 8 * objects.size)

    def make_cells(self, atom: i32) -> cython.int:
        predicate, objects = self.predicate(atom), self.objects(atom)
        self.status(atom).first_cell = self.cells.size
        cells = cython.cast(cython.pointer[Cell], self.cells.claim(objects.size + 1))
        for column in range(objects.size):
            subject = objects.data[column]
            chain = self.chain_with(predicate, column, subject)
            cells[column] = Cell(atom, chain, NO_CELL, NO_CELL, self.role(atom, subject))
        cells[objects.size] = Cell(atom, predicate, NO_CELL, NO_CELL, 0)
        return 0

    def role(self, atom: i32, subject: i32) -> u64:
        objects = self.objects(atom)
        code = mix(0, self.predicate(atom))
        for value in objects.data[: objects.size]:
            code = mix(code, -1 if value == subject else value)
        return code


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def link(state: State, number: i32) -> cython.void:
    cell = state.cell(number)
    chain = state.chains + cell.chain
    cell.next, cell.previous = chain.first, NO_CELL
    if chain.first != NO_CELL:
        state.cell(chain.first).previous = number
    chain.first = number
    chain.length += 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def unlink(state: State, cell: cython.pointer[Cell]) -> cython.void:
    chain = state.chains + cell.chain
    if cell.previous == NO_CELL:
        chain.first = cell.next
    else:
        state.cell(cell.previous).next = cell.next
    if cell.next != NO_CELL:
        state.cell(cell.next).previous = cell.previous
    chain.length -= 1
