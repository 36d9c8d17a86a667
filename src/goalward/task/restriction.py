"""Makes a smaller task from a choice of which facts, actions and effects stay."""

from typing import TYPE_CHECKING

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Pool, Row, has
from cython.cimports.goalward.support.native import i32, i32p, i64, u8p
from cython.cimports.goalward.task.builder import TaskBuilder
from cython.cimports.goalward.task.restriction import KEPT, NEVER_TRUE
from cython.cimports.goalward.task.task import Task

from goalward.support.buffers import zeros
from goalward.task.features import Features

if TYPE_CHECKING:
    from goalward.task.numbers import Numbers

# What TaskCopier knows how to copy. It would lose the data of any other feature.
COPIED = Features.CONDITIONAL_EFFECTS | Features.AXIOMS | Features.NUMBERS
BETWEEN_DISCARDS = 1 << 16  # actions, which take some megabytes


@cython.cfunc
@cython.exceptval(check=False)
def any_set(flags: u8p, count: i64) -> cython.bint:
    """It does not stop early, so that the compiler can vectorise it."""
    combined: cython.uchar = 0
    for place in range(count):  # a slice of these would be copied to `bytes`
        combined |= flags[place]
    return combined != 0


class Restriction:
    """Starts with everything kept. Whatever needs a NEVER_TRUE fact goes with it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.pool = Pool()
        self.fate = self.pool.flags(task.n_facts)
        self.dropped_action = self.pool.flags(task.n_actions)
        self.dropped_effect = self.pool.flags(task.effect_action.size)
        self.dropped_delete = self.pool.flags(task.delete.items.size)

    def apply(self, budget: Budget) -> Task:
        """The smaller task, or the task itself if everything is kept."""
        return _restricted(self, budget, False)

    def apply_in_place(self, budget: Budget) -> Task:
        """The same, but in the task's own arrays. That spoils it, and all that share them."""
        return _restricted(self, budget, True)

    def changes_nothing(self) -> cython.bint:
        task = self.task
        return not (
            any_set(self.fate, task.n_facts)
            or any_set(self.dropped_action, task.n_actions)
            or any_set(self.dropped_effect, task.effect_action.size)
            or any_set(self.dropped_delete, task.delete.items.size)
        )


@cython.cfunc
def _restricted(restriction: Restriction, budget: Budget, in_place: cython.bint) -> Task:
    task = restriction.task
    if unknown := task.features & ~COPIED:
        raise NotImplementedError(f"a task with {unknown.name} cannot be restricted")
    return (
        task if restriction.changes_nothing() else TaskCopier(restriction, in_place, budget).copy()
    )


def with_updates(task: Task, numbers: "Numbers", updates: Lists, effect_updates: Lists) -> Task:
    changed: Task = task.with_numbers(numbers)
    changed.updates, changed.effect_updates = updates, effect_updates
    return changed


def with_constraints(task: Task, constraint: Ints) -> Task:
    changed: Task = task.copy()
    changed.constraint = constraint
    return changed


@cython.final
@cython.cclass
class TaskCopier:
    """Writes what a Restriction keeps to a new task, one array after another.

    Facts keep their order and no row grows, so an array can be written over itself.
    """

    restriction: Restriction
    task: Task
    in_place: cython.bint
    budget: Budget
    builder: TaskBuilder
    smaller: Task
    pool: Pool
    fate: u8p
    number: i32p  # by fact: its number in the new task, or -1 if it is not kept

    def __init__(self, restriction: Restriction, in_place: cython.bint, budget: Budget) -> None:
        self.restriction, self.in_place, self.budget = restriction, in_place, budget
        self.task = restriction.task
        self.builder = TaskBuilder(self.task.names, self.task.scale, self.task.numbers is not None)
        self.smaller = self.builder.task
        self.pool = Pool()
        self.fate = restriction.fate
        self.number = self.pool.ints(self.task.n_facts, -1)

    def copy(self) -> Task:
        task = self.task
        if self.in_place:  # these go stale, and their room is needed
            task.indexes.clear()
            _cut(task.groups_of, 0, 0)
        goal = self.copy_facts()
        if task.effect_action.size:
            self.rebuild_actions()
        else:
            self.filter_actions()
        self.filter_axioms()
        init: Ints = Ints()
        self.translate(task.init.all(), init)
        smaller: Task = self.builder.finish(init, goal, self.groups())
        return smaller.with_numbers(task.numbers).preserving(task.preserves)

    @cython.cfunc
    def copy_facts(self) -> Ints:
        """Give the goal. A part of it that is never true stays, with nothing to achieve it."""
        task, smaller = self.task, self.smaller
        is_goal, dropped = self.pool.flags(task.n_facts), self.pool.flags(task.n_facts)
        for fact in task.goal.data[: task.goal.size]:
            is_goal[fact] = True
        goal: Ints = Ints()
        hopeless: Ints = Ints()
        for fact in range(task.n_facts):
            if self.fate[fact] == KEPT:
                self.number[fact] = smaller.n_facts
            elif self.fate[fact] == NEVER_TRUE and is_goal[fact]:
                hopeless.push(smaller.n_facts)
            else:
                dropped[fact] = True
                continue
            if is_goal[fact]:
                goal.push(smaller.n_facts)
            smaller.n_facts += 1
            smaller.n_basic += task.is_basic(fact)
        smaller.fact_label = self.filtered(task.fact_label, dropped)
        if has(task.negation.all(), True):
            smaller.negation = self.filtered(task.negation, dropped)
            smaller.stratum = self.filtered(task.stratum, dropped)
        else:
            smaller.negation, smaller.stratum = zeros(smaller.n_facts), zeros(smaller.n_facts)
        smaller.constraint = self.filtered(task.constraint, dropped)
        smaller.complement = self.filtered(task.complement, dropped)
        complement = smaller.complement.data
        for fact in range(smaller.n_facts):
            if complement[fact] >= 0:
                complement[fact] = self.number[complement[fact]]
        for fact in hopeless.data[: hopeless.size]:
            smaller.negation.data[fact] = smaller.stratum.data[fact] = 0
            complement[fact] = -1
            if smaller.constraint.size:
                smaller.constraint.data[fact] = -1
        return goal

    @cython.cfunc
    def filter_actions(self) -> cython.int:
        task, smaller = self.task, self.smaller
        dropped = self.pool.flags(task.n_actions)
        for action in range(task.n_actions):
            self.budget.spend(40)
            dropped[action] = not self.keeps(action)
            smaller.n_actions += not dropped[action]
        smaller.pre = self.filtered_rows(task.pre, dropped, self.number, cython.NULL)
        smaller.add = self.filtered_rows(task.add, dropped, self.number, cython.NULL)
        smaller.delete = self.filtered_rows(
            task.delete, dropped, self.number, self.restriction.dropped_delete
        )
        smaller.updates = self.filtered_rows(task.updates, dropped, cython.NULL, cython.NULL)
        smaller.action_label = self.filtered(task.action_label, dropped)
        costs: Longs = task.cost if self.in_place else Longs()
        costs.resize(smaller.n_actions, 0)
        kept: i64 = 0
        for action in range(task.n_actions):
            if not dropped[action]:
                costs.data[kept] = task.cost.data[action]
                kept += 1
        smaller.cost = costs
        return 0

    @cython.cfunc
    def rebuild_actions(self) -> cython.int:
        """A conditional effect may become part of the plain one, so these take the builder."""
        self.builder.marks.resize(self.smaller.n_facts, 0)
        between_discards: i32 = BETWEEN_DISCARDS
        for action in range(self.task.n_actions):
            self.budget.spend(40)
            if self.keeps(action):
                self.rebuild_action(action)
            if self.in_place and (action + 1) % between_discards == 0:
                self.discard_before(action + 1)
        return 0

    def discard_before(self, action: i32) -> None:
        """The old arrays shrink as the new ones grow."""
        task = self.task
        for by_action in (task.pre, task.add, task.delete, task.cost, task.action_label):
            by_action.discard_before(action)
        for by_effect in (task.effect_condition, task.effect_add, task.effect_delete):
            by_effect.discard_before(task.effects_start(action))

    @cython.cfunc
    def rebuild_action(self, action: i32) -> cython.int:
        task, builder = self.task, self.builder
        self.translate(task.pre.of(action), builder.pre)
        if not builder.begin_action():
            return 0
        self.translate(task.add.of(action), builder.add)
        for place in range(task.delete.start(action), task.delete.end(action)):
            fact = self.number[task.delete.items.data[place]]
            if fact >= 0 and not self.restriction.dropped_delete[place]:
                builder.delete.push(fact)
        if builder.has_numbers:
            builder.updates.assign(task.updates.of(action))
        builder.end_effect()
        for effect in range(task.effects_start(action), task.effects_end(action)):
            condition = task.effect_condition.of(effect)
            if not self.restriction.dropped_effect[effect] and self.may_hold(condition):
                self.translate(condition, builder.condition)
                self.translate(task.effect_add.of(effect), builder.add)
                self.translate(task.effect_delete.of(effect), builder.delete)
                if builder.has_numbers:
                    builder.updates.assign(task.effect_updates.of(effect))
                builder.end_effect()
        return builder.end_action(task.cost.data[action], task.action_label.data[action])

    @cython.cfunc
    def filter_axioms(self) -> cython.int:
        task, smaller = self.task, self.smaller
        dropped = self.pool.flags(task.axiom_head.size)
        for axiom in range(task.axiom_head.size):
            head = self.number[task.axiom_head.data[axiom]]
            dropped[axiom] = head < 0 or not self.may_hold(task.axiom_body.of(axiom))
            if not dropped[axiom]:
                smaller.axiom_head.push(head)
        smaller.axiom_body = self.filtered_rows(task.axiom_body, dropped, self.number, cython.NULL)
        return 0

    @cython.cfunc
    def groups(self) -> Lists:
        groups = self.task.groups
        dropped = self.pool.flags(groups.size)
        for group in range(groups.size):
            members = groups.of(group)
            n_kept: i64 = 0
            for fact in members.data[: members.size]:
                n_kept += self.number[fact] >= 0
            dropped[group] = n_kept < 2
        return self.filtered_rows(groups, dropped, self.number, cython.NULL)

    @cython.cfunc
    def filtered(self, values: Ints, dropped: u8p) -> Ints:
        target: Ints = values if self.in_place else Ints()
        given = values.all()
        target.clear()
        for place in range(given.size):
            if not dropped[place]:
                target.push(given.data[place])
        return target

    @cython.cfunc
    def filtered_rows(self, rows: Lists, dropped: u8p, number: i32p, dropped_item: u8p) -> Lists:
        """The rows not dropped, with their items' new numbers. The last two may be NULL."""
        self.budget.poll()
        target: Lists = rows if self.in_place else _room_for(rows, dropped)
        starts, items = rows.starts.data, rows.items.data
        n_rows: i64 = 0
        n_items: i64 = 0
        first: i32 = 0
        for row in range(rows.size):
            end = starts[row + 1]
            if not dropped[row]:
                for place in range(first, end):
                    item = number[items[place]] if number else items[place]
                    if item >= 0 and not (dropped_item and dropped_item[place]):
                        target.items.data[n_items] = item
                        n_items += 1
                n_rows += 1
                target.starts.data[n_rows] = n_items
            first = end
        _cut(target, n_rows, n_items)
        return target

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def keeps(self, action: i32) -> cython.bint:
        is_dropped = self.restriction.dropped_action[action]
        return not is_dropped and self.may_hold(self.task.pre.of(action))

    @cython.cfunc
    @cython.exceptval(check=False)
    def may_hold(self, condition: Row) -> cython.bint:
        for fact in condition.data[: condition.size]:
            if self.fate[fact] == NEVER_TRUE:
                return False
        return True

    @cython.cfunc
    def translate(self, facts: Row, target: Ints) -> cython.int:
        """Append the new numbers of those that are kept."""
        for fact in facts.data[: facts.size]:
            if self.number[fact] >= 0:
                target.push(self.number[fact])
        return 0


@cython.cfunc
def _room_for(rows: Lists, dropped: u8p) -> Lists:
    n_rows: i64 = 0
    n_items: i64 = 0
    for row in range(rows.size):
        if not dropped[row]:
            n_rows += 1
            n_items += rows.length(row)
    room: Lists = Lists()
    room.starts.reserve(n_rows + 1)
    room.items.reserve(n_items)
    return room


@cython.cfunc
def _cut(rows: Lists, n_rows: i64, n_items: i64) -> cython.int:
    rows.size, rows.starts.size, rows.items.size = n_rows, n_rows + 1, n_items
    rows.starts.trim()
    rows.items.trim()
    return 0
