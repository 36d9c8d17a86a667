"""Compiles a task's actions and goal to tests and writes on the words of a state.

Each action watches its rarest precondition, so only actions that watch a true fact are tested.
"""

import cython
from cython.cimports.goalward.states.axioms import Axioms, AxiomTables
from cython.cimports.goalward.states.packing import Layout, MaskedBits, field_bits
from cython.cimports.goalward.states.successor_tables import GuardedWrites
from cython.cimports.goalward.states.uncompiled import SmallWatcher
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row
from cython.cimports.goalward.support.native import i32, i64, u64p
from cython.cimports.goalward.task.assignments import Assignment, AssignmentRow, Assignments
from cython.cimports.goalward.task.task import PLAIN, Task

from goalward.task.features import Features

# Looking back a short way finds nearly every merge, and keeps the time for long lists linear.
LOOK_BACK = cython.declare(i32, 8)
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
def watcher_for(layout: Layout, action: i32) -> MaskedBits:
    """As much of the precondition, after the watched fact, as one word can test."""
    pre = layout.task.pre.of(action)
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
def small_watcher_for(task: Task, action: i32) -> SmallWatcher:
    pre = task.pre.of(action)
    return SmallWatcher(pre.data[1] if pre.size > 1 else -1, action if pre.size <= 2 else ~action)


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
        self._assign_watchers()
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

    def _compile(self, budget: Budget) -> None:
        task = self.layout.task
        writer: CodeWriter = CodeWriter(self.layout)
        if task.n_actions <= MOST_COMPILED or task.effect_action.size:
            self._compile_actions(writer, budget)
        self.goal = writer.guarded(task.goal.all(), cython.NULL, 0)
        self.buffers = (writer.code, writer.effects)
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

    def _assign_watchers(self) -> None:
        task = self.layout.task
        watched: Ints = Ints()
        for action in range(task.n_actions):
            pre = task.pre.of(action)
            watched.push(pre.data[0] if pre.size else task.n_facts)
        watching = watched.grouped(task.n_facts + 1)
        del watched
        self.first_watcher = self.pool.ints(watching.size + 1, 0)
        for fact in range(watching.size):
            self.first_watcher[fact + 1] = watching.end(fact)
        size: i64 = cython.sizeof(MaskedBits) if self.actions else cython.sizeof(SmallWatcher)
        memory = self.pool.records(task.n_actions, size)
        self.watchers = cython.cast(cython.pointer[MaskedBits], memory)
        small = cython.cast(cython.pointer[SmallWatcher], memory)
        for place in range(task.n_actions):
            if self.actions:
                self.watchers[place] = watcher_for(self.layout, watching.items.data[place])
            else:
                small[place] = small_watcher_for(task, watching.items.data[place])
