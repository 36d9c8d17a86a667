"""Compiles a task's actions and goal to tests and writes on the words of a state.

Each action watches its rarest precondition, so only actions that watch a true fact are tested. At
first that is a guess, which a search can correct from the states that it has met.
"""

import cython
from cython.cimports.goalward.states.axioms import Axioms, AxiomTables
from cython.cimports.goalward.states.packing import Field, Layout, MaskedBits, StatePart, field_bits
from cython.cimports.goalward.states.successor_tables import GuardedWrites
from cython.cimports.goalward.states.uncompiled import SmallWatcher
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Records, Row
from cython.cimports.goalward.support.native import i32, i32p, i64, u64p
from cython.cimports.goalward.task.assignments import Assignment, AssignmentRow, Assignments
from cython.cimports.goalward.task.task import PLAIN, Task

from goalward.task.features import Features

# Looking back a short way finds nearly every merge, and keeps the time for long lists linear.
LOOK_BACK = cython.declare(i32, 8)
FEW_TESTS = cython.declare(i64, 50)  # in a state; they take about as long as all else
MOST_COMPILED = 1_000_000  # actions; see uncompiled.pxd. Their code takes 60 to 160 MB


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def merge(target: cython.pointer[MaskedBits], other: MaskedBits) -> cython.bint:
    """Make the target stand for both, if they are different bits of one word.

    Two values of one variable thus stay apart, so that a test of both fails.
    """
    if target.word != other.word or target.mask & other.mask:
        return False
    target.mask |= other.mask
    target.bits |= other.bits
    return True


@cython.final
@cython.cclass
class CodeWriter:
    layout: Layout
    code: Records  # of MaskedBits
    effects: Records  # of GuardedWrites

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.code = Records(cython.sizeof(MaskedBits))
        self.effects = Records(cython.sizeof(GuardedWrites))

    @cython.cfunc
    @cython.inline
    def emit(self, bits: MaskedBits, first: i64) -> cython.int:
        """Append the bits to the list that starts at `first`, or merge them into it."""
        code = cython.cast(cython.pointer[MaskedBits], self.code.memory)
        for place in range(max(first, self.code.size - LOOK_BACK), self.code.size):
            if merge(code + place, bits):
                return 0
        cython.cast(cython.pointer[MaskedBits], self.code.claim(1))[0] = bits
        return 0

    @cython.cfunc
    def guarded(self, condition: Row, writes: cython.pointer[Assignment], n: i64) -> GuardedWrites:
        first_test = self.code.size
        for fact in condition.data[: condition.size]:
            self.emit(self.layout.bits_of[fact], first_test)
        first_write = self.code.size
        for write in writes[:n]:
            self.emit(field_bits(self.layout.fields + write.variable, write.value), first_write)
        return GuardedWrites(first_test, first_write, self.code.size)

    @cython.cfunc
    def add_effects(self, assignments: AssignmentRow) -> cython.int:
        """One entry for each run of assignments that the same effect makes."""
        first: i64 = 0
        while first < assignments.size:
            effect = assignments.data[first].effect
            end = first + 1
            while end < assignments.size and assignments.data[end].effect == effect:
                end += 1
            condition = Row(cython.NULL, 0)
            if effect != PLAIN:
                condition = self.layout.task.effect_condition.of(effect)
            entry = self.guarded(condition, assignments.data + first, end - first)
            cython.cast(cython.pointer[GuardedWrites], self.effects.claim(1))[0] = entry
            first = end
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def watcher_for(layout: Layout, action: i32, pre: Row) -> MaskedBits:
    """As much of the precondition, after the watched fact, as one word can test."""
    if pre.size < 2:
        return MaskedBits(0, 0, 0, action)
    watcher: MaskedBits = layout.bits_of[pre.data[1]]
    watcher.tag = action
    for fact in pre.data[2 : pre.size]:
        if not merge(cython.address(watcher), layout.bits_of[fact]):
            watcher.tag = ~action
    return watcher


@cython.cfunc
@cython.exceptval(check=False)
def small_watcher_for(action: i32, pre: Row) -> SmallWatcher:
    return SmallWatcher(pre.data[1] if pre.size > 1 else -1, action if pre.size <= 2 else ~action)


@cython.cfunc
def rarest_first(preconditions: Lists, frequency: i32p) -> Lists:
    """A copy with the two rarest facts of each row in front. Of equals, the earlier is first."""
    ordered: Lists = Lists()
    for action in range(preconditions.size):
        ordered.items.push_all(preconditions.of(action))
        ordered.end_row()
        pre = ordered.of(action)
        for front in range(min(pre.size, 2)):
            for place in range(front + 1, pre.size):
                if frequency[pre.data[place]] < frequency[pre.data[front]]:
                    pre.data[front], pre.data[place] = pre.data[place], pre.data[front]
    return ordered


@cython.cfunc
@cython.exceptval(check=False)
def count_tests(preconditions: Lists, frequency: i32p) -> i64:
    """Of the actions that watch their first precondition, in all the states that were counted."""
    tests: i64 = 0
    for action in range(preconditions.size):
        if preconditions.length(action):
            tests += frequency[preconditions.of(action).data[0]]
    return tests


class NumericTables:
    def start(self, state: u64p) -> cython.int:
        """Give the state the initial values, and the constraints that they satisfy."""
        raise NotImplementedError

    def update(self, state: u64p, action: i32, successor: u64p) -> cython.bint:
        """Change the successor's values, which are still the state's. False if one grew inexact."""
        raise NotImplementedError

    def retest(self, state: u64p, successor: u64p) -> i64:
        """Give the successor its constraints, from the state's. Returns how many were tested."""
        raise NotImplementedError


class SuccessorTables:
    """They never change once made, and keep no budget, so any number of searches may share them."""

    def __init__(self, task: Task, budget: Budget) -> None:
        self.layout = Layout(task)
        self.pool = Pool()
        self._compile(budget)
        self._assign_watchers(task.pre)
        self.initial = self.pool.words(self.layout.words)
        self.layout.pack(task.init.data, task.init.size, self.initial)
        if task.numbers is not None:
            from goalward.states.arithmetic import Arithmetic  # other tasks do not wait for it

            self.arithmetic = Arithmetic(self.layout)
            self.arithmetic.start(self.initial)
        if Features.AXIOMS in task.features:
            self.axioms = AxiomTables(self.layout)
            axioms: Axioms = Axioms(self.axioms, budget)
            axioms.derive(self.initial, 0, 1)

    def fitted_to(self, states: list[bytes], budget: Budget) -> "SuccessorTables":
        """Tables that test far fewer actions in states like these, if there are such; or itself."""
        layout, task = self.layout, self.layout.task
        pool: Pool = Pool()
        frequency, facts = pool.ints(task.n_facts, 0), pool.ints(task.n_facts + 1, 0)
        n_states: i64 = len(states)
        packed: bytes
        for packed in states:
            state = cython.cast(u64p, cython.cast(cython.p_char, packed))
            for fact in facts[: layout.unpack(state, facts)]:
                frequency[fact] += 1
        budget.spend(n_states * task.n_facts // 4 + 4 * task.n_actions)
        # With so few tests left, listing the actions would take half as long.
        few_enough = count_tests(task.pre, frequency) // 2 - FEW_TESTS * n_states
        if few_enough <= 0:
            return self
        ordered = rarest_first(task.pre, frequency)
        budget.spend(20 * task.pre.items.size)
        return self._watching(ordered) if count_tests(ordered, frequency) <= few_enough else self

    def _watching(self, preconditions: Lists) -> "SuccessorTables":
        """The same code, with each action watching the first of these preconditions."""
        twin: SuccessorTables = SuccessorTables.__new__(SuccessorTables)
        twin.pool, twin.buffers = Pool(), self.buffers
        twin.layout, twin.initial, twin.goal = self.layout, self.initial, self.goal
        twin.axioms, twin.arithmetic = self.axioms, self.arithmetic
        twin.code, twin.actions = self.code, self.actions
        twin.effects, twin.first_effect = self.effects, self.first_effect
        twin._assign_watchers(preconditions)
        return twin

    def _compile(self, budget: Budget) -> None:
        task = self.layout.task
        writer: CodeWriter = CodeWriter(self.layout)
        if task.n_actions <= MOST_COMPILED or task.effect_action.size:
            self._compile_actions(writer, budget)
        self.goal = writer.guarded(task.goal.all(), cython.NULL, 0)
        self.buffers = (writer.code, writer.effects, self.pool)  # all that a twin points into
        self.code = cython.cast(cython.pointer[MaskedBits], writer.code.memory)
        self.effects = cython.cast(cython.pointer[GuardedWrites], writer.effects.memory)

    def _compile_actions(self, writer: CodeWriter, budget: Budget) -> None:
        task = self.layout.task
        assignments: Assignments = Assignments(self.layout.variables)
        self.first_effect = self.pool.ints(task.n_actions + 1, 0)
        self.actions = cython.cast(
            cython.pointer[GuardedWrites],
            self.pool.records(task.n_actions, cython.sizeof(GuardedWrites)),
        )
        for action in range(task.n_actions):
            budget.spend(40)
            writes = assignments.of(action)
            if task.has_effects(action):
                self.actions[action] = writer.guarded(task.pre.of(action), cython.NULL, 0)
                writer.add_effects(writes)
            else:
                self.actions[action] = writer.guarded(task.pre.of(action), writes.data, writes.size)
            self.first_effect[action + 1] = writer.effects.size

    def _assign_watchers(self, preconditions: Lists) -> None:
        task = self.layout.task
        watched: Ints = Ints()
        for action in range(task.n_actions):
            pre = preconditions.of(action)
            watched.push(pre.data[0] if pre.size else task.n_facts)
        watching = watched.grouped(task.n_facts + 1)
        del watched
        self.first_watcher = self.pool.ints(watching.size + 1, 0)
        for fact in range(watching.size):
            self.first_watcher[fact + 1] = watching.end(fact)
        self._find_watched_part()
        size: i64 = cython.sizeof(MaskedBits) if self.actions else cython.sizeof(SmallWatcher)
        memory = self.pool.records(task.n_actions, size)
        self.watchers = cython.cast(cython.pointer[MaskedBits], memory)
        small = cython.cast(cython.pointer[SmallWatcher], memory)
        for place in range(task.n_actions):
            action = watching.items.data[place]
            if self.actions:
                self.watchers[place] = watcher_for(self.layout, action, preconditions.of(action))
            else:
                small[place] = small_watcher_for(action, preconditions.of(action))

    def _find_watched_part(self) -> None:
        """Facts that usually hold are seldom watched, so this part is often far quicker to read."""
        layout = self.layout
        bits = self.pool.words(layout.words)
        for fact in range(layout.task.n_facts):
            if self.first_watcher[fact] < self.first_watcher[fact + 1]:
                bits[layout.bits_of[fact].word] |= layout.bits_of[fact].mask
        memory = self.pool.records(layout.n_wide, cython.sizeof(Field))
        self.watched = StatePart(cython.cast(cython.pointer[Field], memory), 0, bits)
        for field in layout.wide_fields[: layout.n_wide]:
            if bits[field.word] >> field.shift & field.mask:
                self.watched.wide_fields[self.watched.n_wide] = field
                self.watched.n_wide += 1
        for word in range(layout.words):
            bits[word] &= layout.flag_mask[word]
