"""A few instances of rules, with their conditions and effects as facts."""

import cython
from cython.cimports.goalward.lifted.rules import Literal, Rule
from cython.cimports.goalward.lifted.state import State
from cython.cimports.goalward.support.buffers import Lists, Row


class GroundSteps:
    def __init__(self, state: State) -> None:
        self.state, self.rules = state, state.task.rules
        self.rows, self.needs, self.gives = Lists(), Lists(), Lists()

    def append(self, row: Row) -> cython.int:
        literal: Literal
        rule: Rule = self.rules[row.data[0]]
        self.rows.items.push_all(row)
        self.rows.end_row()
        for literal in rule.conditions:
            if not literal.is_fixed:
                self.needs.push(self.state.fact(literal, row.data + 1))
        self.needs.end_row()
        for literal in rule.effects:
            self.gives.push(self.state.fact(literal, row.data + 1))
        self.gives.end_row()
        return self.state.budget.spend(25 * (len(rule.conditions) + len(rule.effects)))

    def clear(self) -> cython.void:
        self.rows.clear()
        self.needs.clear()
        self.gives.clear()
