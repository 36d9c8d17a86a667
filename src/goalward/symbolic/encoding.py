"""States as bits, and conditions on them as diagrams.

Halving a variable's values again and again gives each its code. A code that ends early leaves its
last bit free, so every pattern of bits stands for a state.
"""

from collections.abc import Iterable
from typing import NamedTuple

from goalward.symbolic.bdd.diagrams import Diagram, Manager
from goalward.symbolic.bits import as_bits
from goalward.symbolic.model import NONE, Model

TEST_WORK = 500  # of the interpreter, for one Test


class Test(NamedTuple):
    """A set that tests one variable."""

    level: int  # the variable's first
    states: Diagram


def n_bits(domain: list[int]) -> int:
    return (len(domain) - 1).bit_length()


class Encoding:
    def __init__(self, model: Model, order: list[int], manager: Manager) -> None:
        self.model, self.order, self.manager = model, order, manager
        self._levels = [range(0)] * len(order)  # by variable: those of its value before a step
        end = 0
        for variable in order:
            start, end = end, end + 2 * n_bits(model.domains[variable])
            self._levels[variable] = range(start, end, 2)
        self.facts_of = [as_bits(f for f in domain if f != NONE) for domain in model.domains]
        self._exclusions: dict[int, Test] = {}
        self._values: dict[tuple[int, int, bool], Test] = {}
        self._value_of = {f: value for domain in model.domains for value, f in enumerate(domain)}
        self._all_ones = [self._ones(variable) for variable in range(len(order))]

    def level_of(self, variable: int) -> int:
        """Its first."""
        return self._levels[variable].start

    def all_of(self, tests: list[Test]) -> Diagram:
        self.model.budget.charge(TEST_WORK * (2 + len(tests)))
        return self.manager.stack([test.states for test in sorted(tests, key=_depth)])

    def holds(self, fact: int) -> Test:
        """The fact is a basic one."""
        return self.has_value(self.model.variable_of[fact], self._value_of[fact])

    def has_value(self, variable: int, value: int, later: bool = False) -> Test:
        """Before a step or, if `later`, after it."""
        key = variable, value, later
        if key not in self._values:
            self._values[key] = self._among(variable, 1 << value, later)
        return self._values[key]

    def none_of(self, facts: int) -> list[Test]:
        tests = []
        while facts:
            variable = self.model.variable_of[facts.bit_length() - 1]
            own = facts & self.facts_of[variable]
            facts ^= own
            if own not in self._exclusions:
                domain = self.model.domains[variable]
                self.model.budget.charge(TEST_WORK * len(domain) // 2)
                kept = (value for value, f in enumerate(domain) if f == NONE or not own >> f & 1)
                self._exclusions[own] = self._among(variable, as_bits(kept))
            tests.append(self._exclusions[own])
        return tests

    def unchanged(self, variable: int) -> Diagram:
        """The steps that leave it as it is."""
        branch, same, differ = self.manager.branch, self.manager.everything, self.manager.nothing
        for level in reversed(self._levels[variable]):
            same = branch(level, branch(level + 1, same, differ), branch(level + 1, differ, same))
        return same

    def bits_of(self, variables: Iterable[int]) -> Diagram:
        """The set in which all their bits are 1."""
        return self.all_of([self._all_ones[variable] for variable in variables])

    def state(self, facts: Iterable[int]) -> Diagram:
        """The one in which just these basic facts hold."""
        values = [0] * len(self.order)
        for fact in facts:
            values[self.model.variable_of[fact]] = self._value_of[fact]
        return self.all_of([self.has_value(*each) for each in enumerate(values)])

    def pick(self, states: Diagram) -> frozenset[int]:
        """The basic facts of one of the states."""
        ones, facts = states.least(), set()
        for values, levels in zip(self.model.domains, self._levels, strict=True):
            self.model.budget.charge(TEST_WORK * (1 + len(levels)))
            for level in levels:
                half = len(values) // 2
                values = values[:half] if half and level not in ones else values[half:]
            facts.add(values[0])
        return frozenset(facts - {NONE})

    def _ones(self, variable: int) -> Test:
        manager, levels = self.manager, self._levels[variable]
        ones = manager.everything
        for level in reversed(levels):
            ones = manager.branch(level, manager.nothing, ones)
        return Test(levels.start, ones)

    def _among(self, variable: int, values: int, later: bool = False) -> Test:
        level = self.level_of(variable)
        return Test(level, self._halve(values, len(self.model.domains[variable]), level + later))

    def _halve(self, chosen: int, n_values: int, level: int) -> Diagram:
        if chosen.bit_count() in (0, n_values):
            return self.manager.everything if chosen else self.manager.nothing
        self.model.budget.charge(2 * TEST_WORK)
        half = n_values // 2
        low = self._halve(chosen % (1 << half), half, level + 2)
        high = self._halve(chosen >> half, n_values - half, level + 2)
        return self.manager.branch(level, low, high)


def _depth(test: Test) -> int:
    return -test.level
