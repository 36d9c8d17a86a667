"""Finds the new instances of one rule, by semi-naive evaluation.

Each join is planned afresh from the sizes of the relations, as join order matters more than
anything else here (Corrêa et al. 2023). Parameter combinations are never enumerated blindly.
From a dead end, a join jumps back to the last step that is to blame (backjumping).
"""

from collections.abc import Callable

import cython
from cython.cimports.goalward.grounding.datalog.join import (
    Blame,
    first_row,
    next_row,
    passes,
    unify,
)
from cython.cimports.goalward.grounding.datalog.relations import (
    Index,
    IndexedRelation,
    Template,
    blank_key,
    is_variable,
)
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import ALL_BITS, INFINITE, bit, i32, i32p, i64
from cython.cimports.libc.math import INFINITY

from goalward.frontend.model import EQUALS
from goalward.grounding.datalog.program import DatalogRule, StaticTest

# A literal that shares no variable with those joined so far only multiplies the work. The factor
# is a rough one, that is not derived from anything.
CROSS_PRODUCT_PENALTY = cython.declare(cython.double, 16)
NO_INPUT = cython.declare(i64, -1)


class Tally:
    """The instances of all rules. `look_ahead` is called once, after `patience` rows are tried."""

    def __init__(
        self, most: i64, patience: i64 = INFINITE, look_ahead: Callable[[], None] | None = None
    ) -> None:
        self.found, self.most = 0, most
        self.patience, self.look_ahead = patience, look_ahead


class JoinInput:
    """A literal, and how many of its relation's rows the rule has used."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.seen = self.limit = 0


class JoinTest:
    """A static test, which remembers its verdicts."""

    def __init__(self, test: StaticTest, relations: list[IndexedRelation], budget: Budget) -> None:
        # Like a negative literal, it cannot give its variables values.
        self.template = Template(test.literal._replace(positive=False), relations)
        self.holds = test.holds
        self.verdicts = Ints()
        self.budget = budget

    def passes(self, values: i32p) -> cython.bint:
        row = self.template.insert(values)
        while self.verdicts.size <= row:
            self.budget.spend(1000)
            self.verdicts.push(self.holds(self.template.relation[self.verdicts.size]))
        return self.verdicts.data[row]


class JoinStep:
    """Extends a partial assignment by one literal."""

    def __init__(self, template: Template, first: i32, end: i32) -> None:
        self.template = template
        self.first, self.end = first, end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_known(term: i32, bound: Ints) -> cython.bint:
    return not is_variable(term) or bound.data[term]


@cython.cfunc
@cython.exceptval(check=False)
def shares_a_variable(step: JoinStep, bound: Ints) -> cython.bint:
    terms = step.template.terms.all()
    for term in terms.data[: terms.size]:
        if is_variable(term) and bound.data[term]:
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def always_passes(step: JoinStep) -> cython.bint:
    """Whether it tests for a property that all objects have, such as the type `object`."""
    relation = step.template.relation
    return relation.arity == 1 and step.end - step.first == relation.n_objects > 0


class Join:
    """Plans a rule's joins. What is done with their results is up to a subclass."""

    def __init__(
        self, rule: DatalogRule, relations: list[IndexedRelation], tally: Tally, budget: Budget
    ) -> None:
        self.budget, self.tally = budget, tally
        self.n_variables = len(rule.types)
        self.ground, self.inputs, self.filters, self.inequalities = [], [], [], []
        for literal in rule.body:
            template: Template = Template(literal, relations)
            if not literal.terms or not is_variable(max(literal.terms)):
                self.ground.append(template)
            elif template.positive:
                self.inputs.append(JoinInput(template))
            elif literal.predicate.name == EQUALS:
                self.inequalities.append(template)
            else:
                self.filters.append(template)
        self.tests = [JoinTest(test, relations, budget) for test in rule.tests]
        self.heads = [Template(literal, relations) for literal in rule.heads + rule.demands]
        self.values = blank_key(self.n_variables + 1)
        self.bound = Ints()
        self.has_run = False

    def run(self) -> cython.bint:
        """Find the instances that are new since the last run, and say if there are any.

        Raises OverflowError if the tally passes its limit.
        """
        source: JoinInput
        if not self.is_ready():
            return False
        before = self.tally.found
        for source in self.inputs:
            source.seen, source.limit = source.limit, source.template.relation.size()
        try:
            if self.has_run:
                for position in range(len(self.inputs)):
                    source = self.inputs[position]
                    if source.seen < source.limit:
                        self.evaluate(self.plan(position))
            else:
                self.has_run = True
                self.evaluate(self.plan(NO_INPUT))
        finally:
            self.found += self.tally.found - before
        return self.tally.found > before

    def evaluate(self, first: JoinStep | None) -> cython.int:
        """Add the steps' instances to the tally, and their heads to the relations."""
        raise NotImplementedError

    def is_ready(self) -> cython.bint:
        """Whether the ground literals all hold, and each input has a row."""
        template: Template
        source: JoinInput
        while self.ground:
            template = self.ground[-1]
            if (template.find(self.values.data) >= 0) != template.positive:
                return False
            self.ground.pop()
        for source in self.inputs:
            if not source.template.relation.size():
                return False
        return True

    def plan(self, fresh: i64) -> JoinStep | None:
        """Chain the literals greedily by expected matches, and give the first step.

        Input number `fresh` uses only its new rows and later ones only their old rows, so that
        no instance is found twice.
        """
        source: JoinInput
        test: JoinTest
        step: JoinStep
        waiting: list[JoinStep] = [JoinStep(template, 0, 0) for template in self.inequalities]
        for step in waiting:
            step.is_inequality = True
        for position in range(len(self.inputs)):
            source = self.inputs[position]
            first = source.seen if position == fresh else 0
            end = source.seen if fresh != NO_INPUT and position > fresh else source.limit
            waiting.append(JoinStep(source.template, first, end))
        waiting += [JoinStep(template, 0, 0) for template in self.filters]
        for test in self.tests:
            step = JoinStep(test.template, 0, 0)
            step.computed = test
            waiting.append(step)
        self.bound.clear()
        self.bound.resize(self.n_variables, False)
        start: JoinStep | None = None
        last: JoinStep | None = None
        while waiting:
            best = self.most_selective(waiting, start is None)
            self.budget.spend(30 * len(waiting))
            step = waiting.pop(best)
            self.schedule(step)
            if step.is_test and always_passes(step):
                continue
            if last is None:
                start = step
            else:
                last.following = step
            last = step
        return start

    def most_selective(self, steps: list[JoinStep], is_first: cython.bint) -> i64:
        """The place of the first step with the fewest expected matches."""
        best: i64 = 0
        least: cython.double = INFINITY
        for place in range(len(steps)):
            matches = self.expected_matches(steps[place], is_first)
            if matches == 0:
                return place
            if matches < least:
                best, least = place, matches
        return best

    def expected_matches(self, step: JoinStep, is_first: cython.bint) -> cython.double:
        """For each assignment to the bound variables. A test counts as 0, as it can only prune."""
        if self.n_known(step) == step.template.terms.size:
            return 0
        if not step.template.positive:
            return INFINITY  # it must wait until it is a test
        matches: cython.double = step.end - step.first
        index = self.index_for(step)
        if index is not None:
            matches /= index.n_keys()
        if is_first and step.first:
            return matches / CROSS_PRODUCT_PENALTY  # new rows are few, and rule much out
        if is_first or matches <= 1 or shares_a_variable(step, self.bound):
            return matches
        return matches * CROSS_PRODUCT_PENALTY

    def n_known(self, step: JoinStep) -> i64:
        terms = step.template.terms.all()
        count: i64 = 0
        for term in terms.data[: terms.size]:
            if is_known(term, self.bound):
                count += 1
        return count

    def index_for(self, step: JoinStep) -> Index | None:
        """The index on the step's known columns, or None if that would not help."""
        if step.first == step.end or not self.n_known(step):
            return None
        terms = step.template.terms.all()
        columns = [c for c in range(terms.size) if is_known(terms.data[c], self.bound)]
        return step.template.relation.index(tuple(columns))

    def schedule(self, step: JoinStep) -> cython.int:
        """Set the step up to run next, and count its variables as bound."""
        terms = step.template.terms.all()
        for term in terms.data[: terms.size]:
            if is_variable(term):
                step.variables |= bit(term)
                step.new_variables |= 0 if self.bound.data[term] else bit(term)
        step.is_test = self.n_known(step) == terms.size
        if step.is_test:
            return 0
        assert step.template.positive
        step.index = self.index_for(step)
        step.binds = Ints()
        for term in terms.data[: terms.size]:
            step.binds.push(not is_known(term, self.bound))
            if is_variable(term):
                self.bound.data[term] = True
        return 0


@cython.final
@cython.cclass
class ListingJoin(Join):
    """Records each instance as a row."""

    instances: IndexedRelation

    def __init__(
        self, rule: DatalogRule, relations: list[IndexedRelation], tally: Tally, budget: Budget
    ) -> None:
        Join.__init__(self, rule, relations, tally, budget)
        self.instances = relations[rule.instances.number]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def evaluate(self, first: JoinStep | None) -> cython.int:
        self.extend(first)
        return 0

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def extend(self, step: JoinStep | None) -> Blame:
        """Record each way to complete `values` by the steps from this one on."""
        values = self.values.data
        while step is not None and step.is_test:
            if not passes(step, values):
                return step.variables
            step = step.following
        if step is None:
            self.record()
            return ALL_BITS
        blame: Blame = step.variables
        row = first_row(step, values)
        while row >= 0:
            self.budget.spend(10)
            self.tally.try_row()
            if unify(step, row, values):
                later: Blame = self.extend(step.following)
                if not later & step.new_variables:
                    return later
                blame |= later
            row = next_row(step, row)
        return blame

    @cython.cfunc
    def record(self) -> cython.int:
        head: Template
        self.tally.add(1)
        values = self.values.data
        values[self.n_variables] = self.instances.size()
        self.instances.append(values)
        for head in self.heads:
            head.derive(values)
        return self.budget.spend(20)
