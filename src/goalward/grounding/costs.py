"""Action costs as exact integers."""

import math
from fractions import Fraction

from goalward.frontend.model import Number
from goalward.grounding.program import Program


class Costs:
    """Every cost in the task is a whole number of `unit`s, and the unit is as large as may be."""

    def __init__(self, program: Program) -> None:
        terms = [cost for rule in program.actions for cost in rule.costs]
        values = program.problem.values
        self._functions = {t[0]: values.get(t[0], {}) for t in terms if isinstance(t, tuple)}
        numbers = {term for term in terms if not isinstance(term, tuple)}
        for table in self._functions.values():
            numbers.update(table.values())
        self._numerator = math.gcd(*(number.numerator for number in numbers)) or 1
        self._denominator = math.lcm(*(number.denominator for number in numbers))
        self._objects = program.objects
        self.unit = Fraction(self._numerator, self._denominator)

    def constant(self, number: Number) -> int:
        return int(number * self._denominator) // self._numerator

    def value(self, function: str, arguments: list[int]) -> int:
        objects = self._objects
        return self.constant(self._functions[function][tuple([objects[n] for n in arguments])])
