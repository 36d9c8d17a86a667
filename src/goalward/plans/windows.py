"""Cuts a plan so that a part of it, the *window*, can be solved as a task of its own.

The window need not be consecutive steps. Steps that do not interfere may change places, so those
of a few agents can be drawn together (compare Siddiqui and Haslum 2015).
"""

from collections.abc import Iterable

import cython
from cython.cimports.goalward.plans.flags import set_flags
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.search.serial.flags import any_flagged
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Row
from cython.cimports.goalward.support.native import i32, i64, u64

from goalward.plans.subtasks import Window


@cython.final
@cython.cclass
class Cutter:
    """Draws windows of one plan."""

    transitions: Transitions
    plan: list[int]
    reads: Lists  # by step: the variables that it reads or changes
    writes: Lists  # by step: those that it changes
    random: u64

    def __init__(self, transitions: Transitions, plan: list[int], seed: int) -> None:
        self.transitions, self.plan, self.random = transitions, plan, seed % 2**64
        self.reads, self.writes = Lists(), Lists()
        task = transitions.task
        for action in plan:
            self.note(self.reads, task.pre.of(action))
            for index in range(task.n_effects(action)):
                effect = task.effect(action, index)
                self.note(self.reads, effect.condition)
                for lists in (self.reads, self.writes):
                    self.note(lists, effect.add)
                    self.note(lists, effect.delete)
            self.reads.end_row()
            self.writes.end_row()
        transitions.budget.spend(10 * self.reads.items.size)

    @cython.cfunc
    def note(self, lists: Lists, facts: Row) -> cython.int:
        for fact in facts.data[: facts.size]:
            lists.push(self.transitions.layout.variables.variable_of.data[fact])
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def random_below(self, limit: i64) -> i64:
        return draw(cython.address(self.random), limit)

    def consecutive(self, size: i64) -> Window:
        """A window of about so many steps. The ends of the plan get their share."""
        length: i64 = len(self.plan)
        first = self.random_below(length + size // 2) - size // 2
        first = max(min(first, length - size), 0)
        return Window(self.plan[:first], self.plan[first : first + size], self.plan[first + size :])

    def related(self, size: i64, n_variables: i32) -> Window:
        """About so many steps that concern a few variables, with those that must lie between."""
        length: i64 = len(self.plan)
        pool: Pool = Pool()
        is_chosen = pool.flags(self.transitions.layout.variables.size)
        centre = self.random_below(length)
        for _ in range(n_variables):
            near = centre + self.random_below(2 * size) - size
            writes = self.writes.of(min(max(near, 0), length - 1))
            if writes.size:
                is_chosen[writes.data[self.random_below(writes.size)]] = True
        seeds = [place for place in range(length) if any_flagged(is_chosen, self.reads.of(place))]
        seeds.sort(key=[abs(place - centre) for place in range(length)].__getitem__)
        window = self.around(seeds or [centre])
        while len(window.inside) > size and len(seeds) > 1:
            del seeds[max(min(len(seeds) * size // len(window.inside), len(seeds) - 1), 1) :]
            window = self.around(seeds)
        return window

    def around(self, seeds: list[int]) -> Window:
        """The steps at these places, and those that both follow one and lead to one."""
        length: i64 = len(self.plan)
        follows = self.reached(seeds, range(length))
        leads = self.reached(seeds, range(length - 1, -1, -1))
        window = Window([], [], [])
        for place in range(length):
            part = window.inside if leads.data[place] else window.after
            (part if follows.data[place] else window.before).append(self.plan[place])
        self.transitions.budget.spend(200 * length + 4 * self.reads.items.size)
        return window

    @cython.cfunc
    def reached(self, seeds: list[int], places: Iterable[int]) -> Ints:
        """By step, whether a chain of interfering steps leads to it from a seed, in this order."""
        pool: Pool = Pool()
        n_variables = self.transitions.layout.variables.size
        is_read, is_written = pool.flags(n_variables), pool.flags(n_variables)
        marks: Ints = Ints()
        marks.resize(len(self.plan), False)
        place: i64
        for place in seeds:
            marks.data[place] = True
        for place in places:
            reads, writes = self.reads.of(place), self.writes.of(place)
            if marks.data[place] or any_flagged(is_written, reads) or any_flagged(is_read, writes):
                marks.data[place] = True
                set_flags(is_read, reads, True)
                set_flags(is_written, writes, True)
        return marks
