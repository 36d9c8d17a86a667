"""Writes the ground task as JSON, for scripts. docs/export.md describes the format.

A negation is no fact there: conditions name the facts that must be false.
"""

from fractions import Fraction
from functools import cache
from json.encoder import encode_basestring
from typing import Any, BinaryIO

import cython
from cython.cimports.goalward.report.export.text_writer import TextWriter
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Row
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.task import PLAIN, EffectView, Task

from goalward.report.export.json_numbers import exactly, numeric_fields
from goalward.report.export.layers import axiom_layers
from goalward.report.export.names import numbered_actions, numbered_atoms
from goalward.report.json_output import json_pieces


def write_json(task: Task, header: dict[str, object], file: BinaryIO, budget: Budget) -> None:
    """One line for each action and axiom, and for each other key."""
    JsonWriter(task, TextWriter(file, budget), budget).write(header)


@cython.final
@cython.cclass
class JsonWriter:
    task: Task
    out: TextWriter
    budget: Budget
    names: list[str]  # by number
    number: Ints  # by fact. A negation has that of its atom
    chosen: Ints  # scratch space

    def __init__(self, task: Task, out: TextWriter, budget: Budget) -> None:
        self.task, self.out, self.budget = task, out, budget
        self.number, self.chosen = Ints([-1] * task.n_facts), Ints()
        atoms = numbered_atoms(task, budget)
        self.names = list(atoms.names)
        for place, fact in enumerate(atoms.originals):
            self.number.data[cython.cast(i32, fact)] = place
        self._number_the_rest()

    def _number_the_rest(self) -> None:
        task = self.task
        for fact in range(task.n_facts):
            if self.number.data[fact] < 0 and not self.mirrors_its_atom(fact):
                self.budget.spend(4000)
                self.number.data[fact] = len(self.names)
                literal = task.negation.data[fact] and task.literal(fact)
                self.names.append(str(literal.atom) if literal else task.fact_name(fact))
        for fact in range(task.n_facts):
            if self.mirrors_its_atom(fact):
                self.number.data[fact] = self.number.data[task.complement.data[fact]]

    @cython.cfunc
    @cython.exceptval(check=False)
    def mirrors_its_atom(self, fact: i32) -> cython.bint:
        """Whether it is a negation, and the task also has what it negates."""
        return self.task.negation.data[fact] and self.task.complement.data[fact] >= 0

    def write(self, header: dict[str, Any]) -> None:
        task, out = self.task, self.out
        init = set(task.init)
        fields = header | {
            "facts": self.names,
            "derived": sorted({self.number[f] for f in range(task.n_basic, task.n_facts)}),
            "init": sorted(
                {self.number[f] for f in range(task.n_basic) if (f in init) != task.negation[f]}
            ),
        }
        for place, (key, value) in enumerate((fields | numeric_fields(task, self.number)).items()):
            out.text(b",\n" if place else b"{")
            out.text(f'"{key}": '.encode())
            for piece in json_pieces(value):
                out.text(piece.encode())
        out.text(b',\n"goal": {')
        self.condition(task.goal.all())
        out.text(b'},\n"mutex_groups": [')
        for group in range(task.groups.size):
            self.begin_item(group, b"[")
            self.choose(task.groups.of(group), False)
            self.write_chosen(b"]")
        out.text(b'],\n"axioms": [')
        self.axioms()
        out.text(b'],\n"actions": [')
        self.actions()
        out.text(b"]}\n")
        out.flush()

    def axioms(self) -> None:
        task, out = self.task, self.out
        layers: Ints = axiom_layers(task, self.budget)
        by_layer: Lists = Ints([layers[head] for head in task.axiom_head]).grouped(task.n_facts)
        for place in range(task.axiom_head.size):
            axiom = by_layer.items.data[place]
            head = task.axiom_head.data[axiom]
            self.begin_item(place, b'{"head": ')
            out.number(self.number.data[head], b', "layer": ')
            out.number(layers.data[head], b", ")
            self.condition(task.axiom_body.of(axiom))
            out.text(b"}")

    def actions(self) -> None:
        task, out = self.task, self.out
        names, originals = numbered_actions(task, self.budget)
        cost_text = cache(self._cost_text)
        action: i32
        for place in range(task.n_actions):
            action = originals[place]
            self.begin_item(place, b'{"name": ')
            out.text(encode_basestring(names[place]).encode())
            out.text(cost_text(task.exact_cost(action)))
            self.condition(task.pre.of(action))
            self.changes(action, task.effect(action, 0))
            out.text(b', "when": [')
            for index in range(1, task.n_effects(action)):
                out.text(b"{" if index == 1 else b", {")
                self.condition(task.effect(action, index).condition)
                self.changes(action, task.effect(action, index))
                out.text(b"}")
            out.text(b"]}")

    def _cost_text(self, units: int) -> bytes:
        cost: Fraction = units * self.task.scale.exact_unit
        return f', "cost": {"".join(json_pieces(exactly(cost)))}, '.encode()

    @cython.cfunc
    def condition(self, facts: Row) -> cython.int:
        self.out.text(b'"true": [')
        self.choose(facts, False)
        self.write_chosen(b'], "false": [')
        self.choose(facts, True)
        return self.write_chosen(b"]")

    @cython.cfunc
    def changes(self, action: i32, effect: EffectView) -> cython.int:
        task = self.task
        self.out.text(b', "add": [')
        self.choose_changed(effect.add, effect.delete)
        self.write_chosen(b'], "delete": [')
        self.choose_changed(effect.delete, effect.add)
        self.write_chosen(b'], "updates": [')
        if task.numbers is not None:
            is_plain = effect.number == PLAIN
            self.chosen.assign(
                task.updates.of(action) if is_plain else task.effect_updates.of(effect.number)
            )
        return self.write_chosen(b"]")

    @cython.cfunc
    def choose(self, facts: Row, negations: cython.bint) -> cython.int:
        """Either the negations among the facts, or the others."""
        for fact in facts.data[: facts.size]:
            if self.task.negation.data[fact] == negations:
                self.chosen.push(self.number.data[fact])
        self.chosen.sort_unique()
        return 0

    @cython.cfunc
    def choose_changed(self, facts: Row, opposites: Row) -> cython.int:
        """Adding a negation deletes its atom, and the other way round."""
        self.choose(opposites, True)
        return self.choose(facts, False)

    @cython.cfunc
    def write_chosen(self, ending: bytes) -> cython.int:
        count = self.chosen.size
        for place in range(count):
            self.out.number(self.chosen.data[place], b", " if place + 1 < count else b"")
        self.chosen.clear()
        return self.out.text(ending)

    @cython.cfunc
    def begin_item(self, place: i32, opening: bytes) -> cython.int:
        self.out.text(b",\n " if place else b"\n ")
        return self.out.text(opening)
