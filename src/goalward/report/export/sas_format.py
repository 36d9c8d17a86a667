"""Writes version 3 of the format that Fast Downward's translator hands to its search."""

from typing import BinaryIO

import cython
from cython.cimports.goalward.report.export.sas_task import ANY_VALUE, NO_FACT, SasTask
from cython.cimports.goalward.report.export.text_writer import TextWriter
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Row
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.task import Task

from goalward.report.export.names import ActionNames


def write_sas(task: Task, costs: dict[int, int], file: BinaryIO, budget: Budget) -> int:
    """`costs` has a whole number for each exact cost. Gives the number of operators."""
    writer: SasWriter = SasWriter(SasTask(task, budget), TextWriter(file, budget))
    writer.write(costs)
    return writer.sas.action.size


@cython.final
@cython.cclass
class SasWriter:
    sas: SasTask
    out: TextWriter

    def __init__(self, sas: SasTask, out: TextWriter) -> None:
        self.sas, self.out = sas, out

    def write(self, costs: dict[int, int]) -> None:
        sas, out = self.sas, self.out
        out.text(b"begin_version\n3\nend_version\nbegin_metric\n")
        out.number(set(costs.values()) != {1}, b"\nend_metric\n")
        out.number(sas.facts.size, b"\n")
        for variable in range(sas.facts.size):
            self.variable(variable)
        out.number(sas.groups.size, b"\n")
        for group in range(sas.groups.size):
            out.text(b"begin_mutex_group\n")
            self.values(sas.groups.of(group), b"\n")
            out.text(b"end_mutex_group\n")
        out.text(b"begin_state\n")
        for value in sas.initial.data[: sas.initial.size]:
            out.number(self.place_of(value), b"\n")
        out.text(b"end_state\nbegin_goal\n")
        self.values(sas.goal.all(), b"\n")
        out.text(b"end_goal\n")
        self.operators(costs)
        out.number(sas.rule_variable.size, b"\n")
        for rule in range(sas.rule_variable.size):
            out.text(b"begin_rule\n")
            self.values(sas.rule_body.of(rule), b"\n")
            out.number(sas.rule_variable.data[rule], b" 1 0\nend_rule\n")
        out.flush()

    def variable(self, variable: i32) -> None:
        names = self.value_names(variable)
        lines = ["begin_variable", f"var{variable}", self.sas.layer.data[variable], len(names)]
        self.out.text("\n".join([*map(str, lines), *names, "end_variable\n"]).encode())

    def value_names(self, variable: i32) -> list[str]:
        task, facts = self.sas.task, self.sas.facts[variable]
        atoms = [None if fact == NO_FACT else task.literal(fact) for fact in facts]
        texts = [
            literal and f"{literal.atom.name}({', '.join(literal.atom.arguments)})"
            for literal in atoms
        ]
        if len(facts) > 2 or (all(texts) and texts[0] != texts[1]):
            return [f"Atom {text}" if text else "<none of those>" for text in texts]
        text = texts[0] or texts[1] or f"new-axiom@{variable}()"
        names = [f"Atom {text}", f"NegatedAtom {text}"]
        return names[::-1] if atoms[0] and not atoms[0].positive else names

    def operators(self, costs: dict[int, int]) -> None:
        sas, out = self.sas, self.out
        names = ActionNames(sas.task)
        out.number(sas.action.size, b"\n")
        for operator in range(sas.action.size):
            action = sas.action.data[operator]
            out.text(b"begin_operator\n")
            out.text(names.bare(action).encode())
            out.text(b"\n")
            self.conditions_and_effects(operator)
            out.number(costs[sas.task.exact_cost(action)], b"\nend_operator\n")

    @cython.cfunc
    def conditions_and_effects(self, operator: i32) -> cython.int:
        """A precondition on a variable that changes goes with the effects. The others prevail."""
        sas, out = self.sas, self.out
        pre, effects = sas.pre.of(operator), sas.effects.of(operator)
        prevailing = sas.scratch
        prevailing.clear()
        for value in pre.data[: pre.size]:
            if self.among(effects, sas.variable_of.data[value]) == ANY_VALUE:
                prevailing.push(value)
        self.values(prevailing.all(), b"\n")
        out.number(effects.size, b"\n")
        for effect in range(sas.effects.start(operator), sas.effects.end(operator)):
            value = sas.effects.items.data[effect]
            before = self.among(pre, sas.variable_of.data[value])
            self.values(sas.effect_condition.of(effect), b" ")
            out.number(sas.variable_of.data[value], b" ")
            out.number(ANY_VALUE if before == ANY_VALUE else self.place_of(before), b" ")
            out.number(self.place_of(value), b"\n")
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def among(self, values: Row, variable: i32) -> i32:
        """One of these values that is the variable's, or ANY_VALUE."""
        for value in values.data[: values.size]:
            if self.sas.variable_of.data[value] == variable:
                return value
        return ANY_VALUE

    @cython.cfunc
    def values(self, values: Row, ending: bytes) -> cython.int:
        """Their count, and then each one's variable and place."""
        self.out.number(values.size, ending)
        for value in values.data[: values.size]:
            self.out.number(self.sas.variable_of.data[value], b" ")
            self.out.number(self.place_of(value), ending)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def place_of(self, value: i32) -> i32:
        """Among the values of its variable."""
        return value - self.sas.facts.start(self.sas.variable_of.data[value])
