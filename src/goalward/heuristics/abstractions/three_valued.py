"""Derived facts in a projection's states, in three-valued logic (Ivankovic and Haslum 2015).

What lies outside the pattern may hold, but need not. A negation may hold unless its complement
must, and must unless its complement may.
"""

import cython
from cython.cimports.goalward.heuristics.abstractions.projection import Projection, value_in
from cython.cimports.goalward.states.axioms import Axioms
from cython.cimports.goalward.support.buffers import Row
from cython.cimports.goalward.support.native import ALL_BITS, LANES, bit


class ThreeValued:
    def __init__(self, axioms: Axioms) -> None:
        self.may = Axioms(axioms.tables, axioms.budget)
        self.must = Axioms(axioms.tables, axioms.budget)

    def evaluate(self, projection: Projection, codes: Row) -> cython.int:
        """Lane i is the abstract state with the i-th code."""
        assert codes.size <= LANES
        task, layout, may, must = self.may.task, projection.layout, self.may.lanes, self.must.lanes
        for fact in range(task.n_facts):
            may[fact] = ALL_BITS if task.is_basic(fact) or task.is_constraint(fact) else 0
            must[fact] = 0
        for place in range(projection.n_digits):
            digit = projection.digits + place
            for lane in range(codes.size):
                fact = layout.fields[digit.variable].facts[value_in(codes.data[lane], digit)]
                if fact >= 0:
                    must[fact] |= bit(lane)
            facts = layout.variables.facts.of(digit.variable)
            for fact in facts.data[: facts.size]:
                may[fact] = must[fact]
        self.derive()
        return self.may.budget.spend(
            6 * task.n_facts + 4 * task.axiom_body.items.size + 8 * codes.size * projection.n_digits
        )

    def derive(self) -> cython.int:
        task, tables, givens = self.may.task, self.may.tables, self.may.tables.givens.all()
        side: Axioms
        for side in (self.may, self.must):
            for fact in givens.data[: givens.size]:
                side.conclude(fact, ALL_BITS)
            for fact in range(task.n_facts):
                if side.lanes[fact] and (task.is_basic(fact) or task.is_constraint(fact)):
                    side.fire(fact)
            side.propagate()
        for stratum in range(tables.negations.size):
            negations = tables.negations.of(stratum)
            for fact in negations.data[: negations.size]:
                opposite = task.complement.data[fact]
                self.may.conclude(fact, ~self.must.lanes[opposite] if opposite >= 0 else ALL_BITS)
                self.must.conclude(fact, ~self.may.lanes[opposite] if opposite >= 0 else ALL_BITS)
            self.may.propagate()
            self.must.propagate()
        return 0
