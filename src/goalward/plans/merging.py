"""Weaves a short sequence of steps, the *thread*, into a long one, the *skeleton*.

It is dynamic programming, as in aligning two strings. After each step of the skeleton there is one
walk for each prefix of the thread. Of two that compete for a place, the one stays whose price and
debt are lower. All that lies between the steps, such as driving, is made up by repair.
"""

import cython
from cython.cimports.goalward.plans.merging import LONGEST_THREAD
from cython.cimports.goalward.plans.repair import (
    NO_PURPOSE,
    NO_TRAIL,
    Repair,
    Step,
    Walk,
    steps_in,
)
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.support.bitsets import clear_words
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row, has
from cython.cimports.goalward.support.native import (
    ALL_BITS,
    INFINITE,
    bit,
    copy_words,
    i32,
    i64,
    u64,
)


@cython.cfunc
@cython.exceptval(check=False)
def is_undone(
    repair: Repair, walk: cython.pointer[Walk], last: Step, following: Step
) -> cython.bint:
    """Whether the walk has lost what one step of the thread has won for the next."""
    return (
        last.purpose != NO_PURPOSE
        and not repair.layout.holds(walk.state, last.purpose)
        and has(repair.task.pre.of(following.action), last.purpose)
    )


class Merger:
    def __init__(self, repair: Repair) -> None:
        self.repair, self.pool = repair, Pool()
        for taken in range(LONGEST_THREAD + 1):
            self.walks[taken].state = self.pool.words(repair.layout.words)
        self.trial.state = self.pool.words(repair.layout.words)
        self.readers = self.pool.words(repair.layout.variables.size + 1)
        self.undo, self.marks = Ints(), Ints()

    def merge(
        self,
        skeleton: Records,
        thread: cython.pointer[Step],
        length: i32,
        is_last: cython.bint,
        merged: Records,
    ) -> i64:
        """Fill `merged` with a path, and give its price or INFINITE. The last must be a plan."""
        assert length <= LONGEST_THREAD
        repair, walks = self.repair, cython.address(self.walks[0])
        repair.trails.clear()
        self.note_dues(skeleton)
        self.start(walks)
        for taken in range(1, length + 1):
            walks[taken].price = INFINITE
        self.note_readers(thread, length)
        # A step need not be tried again after one that has nothing to do with it.
        is_affected: u64 = ALL_BITS
        for place in range(skeleton.size + 1):
            for taken in range(length):
                source, target = walks + taken, walks + taken + 1
                is_worth_trying = is_affected & bit(taken) or target.price == INFINITE
                if source.price != INFINITE and is_worth_trying:
                    is_affected |= bit(taken + 1) * self.insert(thread[taken], source, target)
            if place == skeleton.size:
                break
            action = steps_in(skeleton)[place].action
            is_affected = self.readers_of(repair.task.pre.of(action))
            is_affected |= self.readers_of(repair.task.add.of(action))
            self.pass_step()
            n_alive: i32 = 0
            for taken in range(length + 1):
                walk = walks + taken
                if walk.price == INFINITE:
                    continue
                if not repair.take(walk, steps_in(skeleton)[place]) or (
                    0 < taken < length and is_undone(repair, walk, thread[taken - 1], thread[taken])
                ):
                    walk.price = INFINITE
                else:
                    n_alive += 1
            if not n_alive:
                return INFINITE
        walk = walks + length
        if walk.price == INFINITE or (is_last and not repair.finish(walk)):
            return INFINITE
        repair.list_steps(walk.trail, merged)
        return walk.price

    def start(self, walk: cython.pointer[Walk]) -> cython.int:
        copy_words(walk.state, self.repair.origin, self.repair.layout.words)
        walk.price, walk.trail = 0, NO_TRAIL
        return 0

    def note_dues(self, skeleton: Records) -> cython.int:
        """Regress the goal through the skeleton, and remember how to undo each step of that."""
        repair, task = self.repair, self.repair.task
        n_variables = repair.layout.variables.size
        for variable in range(n_variables):
            repair.due[variable] = -1
        self.undo.clear()
        self.marks.clear()
        self.set_due(repair.goal.all(), True)
        for place in range(skeleton.size - 1, -1, -1):
            action = steps_in(skeleton)[place].action
            self.marks.push(self.undo.size)
            self.set_due(task.add.of(action), False)
            self.set_due(task.pre.of(action), True)
        return repair.transitions.budget.spend(n_variables // 8 + 4 * self.undo.size)

    def set_due(self, facts: Row, is_due: cython.bint) -> cython.int:
        due, variable_of = self.repair.due, self.repair.layout.variables.variable_of.data
        for fact in facts.data[: facts.size]:
            if (variable := variable_of[fact]) >= 0:
                self.undo.push(due[variable])
                self.undo.push(variable)
                due[variable] = fact if is_due else -1
        return 0

    def pass_step(self) -> cython.int:
        """Make due what comes after the skeleton's next step."""
        mark = self.marks.pop()
        while self.undo.size > mark:
            variable = self.undo.pop()
            self.repair.due[variable] = self.undo.pop()
        return 0

    def note_readers(self, thread: cython.pointer[Step], length: i32) -> cython.int:
        variables = self.repair.layout.variables
        clear_words(self.readers, variables.size)
        for taken in range(length):
            pre = self.repair.task.pre.of(thread[taken].action)
            for fact in pre.data[: pre.size]:
                if variables.variable_of.data[fact] >= 0:
                    self.readers[variables.variable_of.data[fact]] |= bit(taken)
        return 0

    def readers_of(self, facts: Row) -> u64:
        """The steps of the thread that read their variables. A derived fact may concern any."""
        variable_of = self.repair.layout.variables.variable_of.data
        readers: u64 = 0
        for fact in facts.data[: facts.size]:
            readers |= self.readers[variable_of[fact]] if variable_of[fact] >= 0 else ALL_BITS
        return readers

    def insert(
        self, step: Step, source: cython.pointer[Walk], target: cython.pointer[Walk]
    ) -> cython.bint:
        """Replace the target with the source and the step, if that is no worse."""
        repair, trial = self.repair, cython.address(self.trial)
        is_contested = target.price != INFINITE
        if (
            is_contested
            and step.purpose != NO_PURPOSE
            and not repair.layout.holds(source.state, step.purpose)
        ):
            choice = repair.choose(source.state, step.purpose, step.action, True)
            lead = target.price - source.price - repair.extra_debt(source.state, target.state)
            if choice.detour > lead + repair.routes.least_price // 2:
                return False
        copy_words(trial.state, source.state, repair.layout.words)
        trial.price, trial.trail = source.price, source.trail
        n_trails = repair.trails.size
        is_better = repair.take(trial, step)
        if is_better and is_contested:
            loss = trial.price + repair.extra_debt(trial.state, target.state) - target.price
            is_better = loss < 0 or (loss == 0 and draw(cython.address(repair.random), 2) == 0)
        if is_better:
            target[0], trial[0] = trial[0], target[0]
        else:
            repair.trails.truncate(n_trails)
        return is_better
