"""Evaluating formulas in a lifted state, as database queries.

Variables get their values from the atoms that are true, through indexes. Trying every object of
a type is the last resort. A query is planned once, and then run in any number of states.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from goalward.frontend.model import EQUALS, Problem
from goalward.validation.arithmetic import Slack, Tables, comparer
from goalward.validation.formulas import (
    Formula,
    Frame,
    Junction,
    Quantifier,
    SlotComparison,
    SlotLiteral,
    Slots,
)
from goalward.validation.relations import Extension, Rows, picker

Test = Callable[[], bool]
# Yields once for each solution, which it has written into the frame's values.
Solver = Callable[[], Iterator[bool]]


class Database:
    """A set of atoms over the problem's objects, and the values of its functions."""

    def __init__(self, problem: Problem, atoms: Rows) -> None:
        self.problem = problem
        self.relations: defaultdict[str, Extension] = defaultdict(Extension)
        self.relations.update((name, Extension(rows)) for name, rows in atoms.items())
        self.relations[EQUALS] = Extension(zip(problem.objects, problem.objects, strict=True))
        self.newest: defaultdict[str, Extension] = defaultdict(Extension)  # see `only_new`
        self.tables: Tables = defaultdict(dict)
        self.tables.update((name, dict(table)) for name, table in problem.values.items())
        self.slack = Slack()
        self._members: dict[tuple[str, ...], dict[str, None]] = {}

    def members(self, types: tuple[str, ...]) -> dict[str, None]:
        """The objects of any of the types, in order."""
        if types not in self._members:
            by_type = self.problem.members
            self._members[types] = {name: None for each in types for name in by_type[each]}
        return self._members[types]

    def relation(self, literal: SlotLiteral) -> Extension:
        return (self.newest if literal.only_new else self.relations)[literal.predicate]


class QueryPlanner:
    def __init__(self, database: Database, frame: Frame) -> None:
        self.database = database
        self.frame = frame
        self.values = frame.values

    def test(self, formula: Formula) -> Test:
        """For a formula whose free variables all have values."""
        if isinstance(formula, SlotLiteral):
            rows, values = self.database.relation(formula).rows, self.values
            pick, positive = picker(formula.slots), formula.positive
            return lambda: (pick(values) in rows) == positive
        if isinstance(formula, SlotComparison):
            return comparer(formula, self.database.tables, self.values, self.database.slack)
        if isinstance(formula, Junction):
            return _combine([self.test(part) for part in formula.parts], formula.needs_all)
        solve, positive = self.solver(formula.part, formula.variables), formula.positive
        return lambda: next(solve(), False) == positive

    def solver(self, formula: Formula, variables: Iterable[int]) -> Solver:
        """Finds, maybe repeatedly, all values of `variables` that satisfy the formula."""
        unbound = set(variables)
        parts = _conjuncts(formula, unbound)
        if not unbound:  # as for nearly every effect, so it pays to skip the backtracking
            return _filtered(None, self.test(formula))
        steps: list[Solver] = []
        step: Solver | None = None
        while True:
            ready = [self.test(part) for part in parts if unbound.isdisjoint(part.free)]
            parts = [part for part in parts if not unbound.isdisjoint(part.free)]
            if ready:
                step = _filtered(step, _combine(ready, needs_all=True))
            if step:
                steps.append(step)
            if not unbound:
                return steps[0] if len(steps) == 1 else lambda: _backtrack(steps)
            sources = [index for index, part in enumerate(parts) if _can_generate(part)]
            if sources:
                best = parts.pop(min(sources, key=lambda at: self._fan_out(parts[at], unbound)))
                step = self._generator(best, best.free & unbound)
                unbound -= best.free
            else:
                slot = min(parts[0].free & unbound if parts else unbound)
                step = self._each_object(slot)
                unbound.remove(slot)

    def _fan_out(self, formula: Formula, unbound: set[int]) -> float:
        """A guess at the number of solutions. Only the speed depends on it."""
        if isinstance(formula, Quantifier):
            return self._fan_out(formula.part, unbound.union(formula.variables))
        if isinstance(formula, Junction):
            guesses = [self._fan_out(part, unbound) for part in formula.parts]
            return min(guesses, default=1) if formula.needs_all else sum(guesses)
        size = len(self.database.problem.objects) + 1
        if isinstance(formula, SlotComparison) or not formula.positive:
            return size * size
        if formula.only_new:
            return 0
        if formula.predicate in self.database.problem.domain.strata:
            size *= 2  # its atoms may not have been derived yet
        else:
            size = len(self.database.relation(formula).rows) + 1
        open_share = sum(slot in unbound for slot in formula.slots) / (len(formula.slots) or 1)
        # Given one side, an equality has one solution.
        return 1 if formula.predicate == EQUALS and open_share < 1 else float(size**open_share)

    def _generator(self, formula: Formula, variables: Slots) -> Solver:
        if isinstance(formula, SlotLiteral):
            return self._matches(formula, variables)
        assert isinstance(formula, Junction)
        branches = [self.solver(part, variables) for part in formula.parts]
        values, pick = self.values, picker(sorted(variables))

        def solve() -> Iterator[bool]:
            seen = set()  # or a run of disjunctions would repeat solutions exponentially often
            for branch in branches:
                for _ in branch():
                    if pick(values) not in seen:
                        seen.add(pick(values))
                        yield True

        return solve

    def _matches(self, literal: SlotLiteral, variables: Slots) -> Solver:
        values, slots = self.values, literal.slots
        known = tuple(column for column, slot in enumerate(slots) if slot not in variables)
        index = self.database.relation(literal).index(known)
        key = picker([slots[column] for column in known])
        outputs = [
            (slots.index(slot), slot, self.database.members(self.frame.types[slot]))
            for slot in variables
        ]
        has_repeats = len(known) + len(outputs) < len(slots)
        whole = picker(slots)

        def solve() -> Iterator[bool]:
            for row in index.get(key(values), ()):
                for column, slot, allowed in outputs:
                    if row[column] not in allowed:
                        break
                    values[slot] = row[column]
                else:
                    if not has_repeats or whole(values) == row:
                        yield True

        return solve

    def _each_object(self, slot: int) -> Solver:
        values, members = self.values, self.database.members(self.frame.types[slot])

        def solve() -> Iterator[bool]:
            for name in members:
                values[slot] = name
                yield True

        return solve


def _conjuncts(formula: Formula, variables: set[int]) -> list[Formula]:
    """Opens conjunctions and existentials, whose variables join `variables`."""
    parts, pending = [], [formula]
    while pending:
        part = pending.pop()
        if isinstance(part, Junction) and (part.needs_all or len(part.parts) == 1):
            pending += reversed(part.parts)
        elif isinstance(part, Quantifier) and part.positive and not variables.isdisjoint(part.free):
            variables.update(part.variables)
            pending.append(part.part)
        else:
            parts.append(part)
    return parts


def _can_generate(formula: Formula) -> bool:
    return isinstance(formula, Junction) or (isinstance(formula, SlotLiteral) and formula.positive)


def _combine(tests: list[Test], needs_all: bool) -> Test:
    def combined() -> bool:
        for test in tests:
            if test() != needs_all:
                return not needs_all
        return needs_all

    return tests[0] if len(tests) == 1 else combined


def _filtered(solve: Solver | None, accepts: Test) -> Solver:
    """Without `solve`, the one candidate is what the slots hold."""
    if solve is None:
        return lambda: iter((True,) if accepts() else ())
    return lambda: (True for _ in solve() if accepts())


def _backtrack(steps: list[Solver]) -> Iterator[bool]:
    """Nested loops, one for each of two or more steps, without recursion."""
    loops, innermost = [steps[0]()], len(steps) - 1
    while loops:
        for _ in loops[-1]:
            if len(loops) < innermost:
                loops.append(steps[len(loops)]())
                break
            yield from steps[innermost]()
        else:
            loops.pop()
