"""Counts a rule's instances, and derives its heads, without listing the instances.

This is variable elimination along the order of the join, done depth first. What is left of a
join depends only on its *context*: the variables with
values that a later literal or head still has. So it is counted once for each context.
"""

import cython
from cython.cimports.goalward.grounding.datalog.join import (
    Blame,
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
from cython.cimports.goalward.support.native import ALL_BITS, bit, i32, i32p, i64, u64p, words_of

# A stage forgets its counts when it has this many, which bounds the memory and costs only time.
MOST_CONTEXTS = cython.declare(i32, 1 << 17)

# What a stage remembers of a context. The values that were excluded from the count follow it.
Memory = cython.struct(count=i64, blame=Blame)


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
    counts: KeyTable  # by key: a Memory. None if no key comes twice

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
        extra_words = words_of(cython.sizeof(Memory) + self.rivals.size * cython.sizeof(i32))
        self.counts = KeyTable(key_words, extra_words, budget)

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
    def memory_of(self, context: i32) -> cython.pointer[Memory]:
        after_key = self.counts.record(context) + self.counts.key_words
        return cython.cast(cython.pointer[Memory], after_key)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def excluded_from(self, context: i32) -> Row:
        return row_at(cython.cast(i32p, self.memory_of(context) + 1), self.rivals.size)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def rival_with(self, value: i32) -> Blame:
        """A rival that excludes the value, or 0."""
        for place in range(self.rivals.size):
            if self.excluded.data[place] == value:
                return bit(self.rivals.data[place])
        return 0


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
        self.settle(stages[0])
        return 0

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
    @cython.exceptval(0, check=True)
    def settle(self, stage: Stage) -> Blame:
        """The stage's variables have their values. Count the ways to go on."""
        test: JoinStep
        head: Template
        values, before = self.values.data, self.tally.found
        for test in stage.tests:
            if not passes(test, values):
                return test.variables
        if stage.following is None:
            self.tally.add(1)
        else:
            blame: Blame = self.count(stage.following)
            if self.tally.found == before:
                return blame
        for head in stage.heads:
            head.derive(values)
        return ALL_BITS

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def count(self, stage: Stage) -> Blame:
        if stage.counts is None:
            return self.try_rows(stage)
        self.budget.spend(10)
        key = stage.read_context(self.values.data)
        context = stage.counts.find(key)
        if context >= 0:
            return self.recall(stage, context)
        before = self.tally.found
        blame: Blame = self.try_rows(stage)
        if stage.counts.size == MOST_CONTEXTS:
            stage.counts.clear()
        context = stage.counts.insert(key)
        stage.memory_of(context)[0] = Memory(self.tally.found - before, blame)
        for place in range(stage.excluded.size):
            stage.excluded_from(context).data[place] = stage.excluded.data[place]
        return blame

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def try_rows(self, stage: Stage) -> Blame:
        step, values = stage.step, self.values.data
        blame: Blame = step.variables
        row = first_row(step, values)
        while row >= 0:
            self.budget.spend(10)
            if unify(step, row, values):
                if rival := stage.rival_with(values[stage.variable]):
                    blame |= rival
                else:
                    later: Blame = self.settle(stage)
                    if not later & step.new_variables:
                        return later
                    blame |= later
            row = next_row(step, row)
        return blame

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def recall(self, stage: Stage, context: i32) -> Blame:
        """The count is as remembered, but for the values that only then or now are excluded."""
        memory = stage.memory_of(context)[0]
        then, now = stage.excluded_from(context), stage.excluded.all()
        for place in range(now.size):
            if memory.count and is_only_in(now, place, then):
                memory.count -= self.count_aside(stage, now.data[place])
        self.tally.add(memory.count)
        for place in range(then.size):
            value = then.data[place]
            if is_only_in(then, place, now):
                memory.blame |= self.try_value(stage, value)
            else:
                memory.blame |= stage.rival_with(value)
        return memory.blame

    @cython.cfunc
    @cython.exceptval(0, check=True)
    def try_value(self, stage: Stage, value: i32) -> Blame:
        self.budget.spend(10)
        self.values.data[stage.variable] = value
        return self.settle(stage) if passes(stage.step, self.values.data) else stage.step.variables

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
