"""Counts a rule's instances, and derives its heads, without listing the instances.

This is variable elimination along the order of the join, done depth first. What is left of a
join depends only on its *context*: the variables with
values that a later literal or head still has. So it is counted once for each context.
"""

import cython
from cython.cimports.goalward.grounding.datalog.join import (
    Join,
    JoinStep,
    first_row,
    next_row,
    passes,
    unify,
)
from cython.cimports.goalward.grounding.datalog.relations import Template, blank_key
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Row, has, row_at
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i32p, i64, i64p, u64p, words_of

# A stage forgets its counts when it has this many, which bounds the memory and costs only time.
MOST_CONTEXTS = cython.declare(i32, 1 << 17)


def _variables(template: Template) -> set[int]:
    return {term for term in template.terms.data[: template.terms.size] if term >= 0}


@cython.final
@cython.cclass
class Stage:
    """A step that gives variables values, and all that can be settled once it has."""

    step: JoinStep  # None in the first stage, which has what needs no variable
    bound: set[int]  # the variables that have values before it
    tests: list[JoinStep]
    heads: list[Template]
    following: "Stage"

    # If the step binds one variable, those that it must differ from need not be in the context.
    variable: i32
    rivals: Ints
    excluded: Ints  # the rivals' values

    context: Ints
    key: Ints  # the context's values
    counts: KeyTable  # by key: a count, and what was excluded from it. None if no key comes twice

    def __init__(self, step: JoinStep | None, bound: set[int]) -> None:
        self.step, self.bound = step, bound
        self.tests, self.heads = [], []
        self.rivals, self.excluded = Ints(), Ints()

    def reads(self) -> set[int]:
        test: JoinStep
        templates = [self.step.template, *self.heads]
        for test in self.tests:
            templates.append(test.template)
        return set().union(*map(_variables, templates))

    def set_rivals_apart(self, read_later: set[int]) -> None:
        """Take out the inequalities that alone would keep a variable in the context."""
        test: JoinStep
        new = _variables(self.step.template) - self.bound
        if len(new) > 1:
            return
        (self.variable,) = new
        tests, self.tests = self.tests, [test for test in self.tests if not test.is_inequality]
        needed = self.reads() | read_later
        self.tests = []
        for test in tests:
            if rival := _variables(test.template) - needed:
                self.rivals.push(rival.pop())
            else:
                self.tests.append(test)
        self.rivals.sort_unique()
        self.excluded.resize(self.rivals.size, 0)

    def remember_by(self, context: set[int], budget: Budget) -> None:
        self.context, self.key = Ints(sorted(context)), blank_key(len(context))
        key_words = words_of(self.key.size * cython.sizeof(i32))
        self.counts = KeyTable(
            key_words, 1 + words_of(self.rivals.size * cython.sizeof(i32)), budget
        )

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def read_context(self, values: i32p) -> u64p:
        for place in range(self.rivals.size):
            self.excluded.data[place] = values[self.rivals.data[place]]
        for place in range(self.context.size):
            self.key.data[place] = values[self.context.data[place]]
        return cython.cast(u64p, self.key.data)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def count_for(self, context: i32) -> i64p:
        return cython.cast(i64p, self.counts.record(context) + self.counts.key_words)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def excluded_from(self, context: i32) -> Row:
        return row_at(cython.cast(i32p, self.count_for(context) + 1), self.rivals.size)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_only_in(values: Row, place: i64, others: Row) -> cython.bint:
    """Whether this is a value's first place, and the others do not have it."""
    value = values.data[place]
    return not has(others, value) and not has(row_at(values.data, place), value)


@cython.final
@cython.cclass
class CountingJoin(Join):
    """At every moment the tally is a number of real instances, none of them counted twice."""

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def evaluate(self, first: JoinStep | None) -> cython.int:
        stages = self.stages(first)
        self.choose_contexts(stages[1:])
        return self.settle(stages[0])

    def stages(self, step: JoinStep | None) -> list[Stage]:
        stage: Stage = Stage(None, set())
        stages = [stage]
        stage_of: dict[int, int] = {}  # by variable
        while step is not None:
            self.budget.spend(1000)
            if step.is_test:
                stage.tests.append(step)
            else:
                stage.following = Stage(step, set(stage_of))
                stage = stage.following
                for variable in _variables(step.template):
                    stage_of.setdefault(variable, len(stages))
                stages.append(stage)
            step = step.following
        for head in self.heads:
            stage = stages[max([stage_of[variable] for variable in _variables(head)], default=0)]
            stage.heads.append(head)
        return stages

    def choose_contexts(self, stages: list[Stage]) -> None:
        """A stage remembers counts if a variable has dropped out since the stage before."""
        stage: Stage
        contexts = []
        read: set[int] = set()
        for stage in reversed(stages):
            stage.set_rivals_apart(read)
            read |= stage.reads()
            contexts.append(read & stage.bound)
            read.update(stage.rivals)
        n_dropped = 0
        for stage, context in zip(stages, reversed(contexts), strict=True):
            if len(stage.bound) - len(context) > n_dropped:
                stage.remember_by(context, self.budget)
            n_dropped = len(stage.bound) - len(context) - stage.rivals.size

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def settle(self, stage: Stage) -> cython.int:
        """The stage's variables have their values. Count the ways to go on."""
        test: JoinStep
        head: Template
        values, before = self.values.data, self.tally.found
        for test in stage.tests:
            if not passes(test, values):
                return 0
        if stage.following is None:
            self.tally.add(1)
        else:
            self.count(stage.following)
        if self.tally.found > before:
            for head in stage.heads:
                head.derive(values)
        return 0

    @cython.cfunc
    def count(self, stage: Stage) -> cython.int:
        if stage.counts is None:
            return self.try_rows(stage)
        self.budget.spend(10)
        key = stage.read_context(self.values.data)
        context = stage.counts.find(key)
        if context >= 0:
            return self.recall(stage, context)
        before = self.tally.found
        self.try_rows(stage)
        if stage.counts.size == MOST_CONTEXTS:
            stage.counts.clear()
        context = stage.counts.insert(key)
        stage.count_for(context)[0] = self.tally.found - before
        for place in range(stage.excluded.size):
            stage.excluded_from(context).data[place] = stage.excluded.data[place]
        return 0

    @cython.cfunc
    def try_rows(self, stage: Stage) -> cython.int:
        step, values = stage.step, self.values.data
        row = first_row(step, values)
        while row >= 0:
            self.budget.spend(10)
            if unify(step, row, values) and not has(stage.excluded.all(), values[stage.variable]):
                self.settle(stage)
            row = next_row(step, row)
        return 0

    @cython.cfunc
    def recall(self, stage: Stage, context: i32) -> cython.int:
        """The count is as remembered, but for the values that only then or now are excluded."""
        count = stage.count_for(context)[0]
        then, now = stage.excluded_from(context), stage.excluded.all()
        for place in range(now.size):
            if is_only_in(now, place, then):
                count -= self.count_aside(stage, now.data[place])
        self.tally.add(count)
        for place in range(then.size):
            if is_only_in(then, place, now):
                self.try_value(stage, then.data[place])
        return 0

    @cython.cfunc
    def try_value(self, stage: Stage, value: i32) -> cython.int:
        self.budget.spend(10)
        self.values.data[stage.variable] = value
        return self.settle(stage) if passes(stage.step, self.values.data) else 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def count_aside(self, stage: Stage, value: i32) -> i64:
        """The ways to go on with this value, which the tally has from an earlier visit."""
        found, self.tally.found = self.tally.found, 0
        try:
            self.try_value(stage, value)
            return self.tally.found
        finally:
            self.tally.found = found
