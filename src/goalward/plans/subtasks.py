"""Small tasks that are made from a plan. A search goes much deeper in one than in the whole task.

What it finds there is only a proposal: it must be tried in the whole task, and proves nothing.
"""

from bisect import bisect_left
from typing import NamedTuple

import cython
from cython.cimports.goalward.plans.flags import set_flags
from cython.cimports.goalward.plans.replay import state_after
from cython.cimports.goalward.search.serial.flags import any_flagged
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool
from cython.cimports.goalward.support.native import u64p
from cython.cimports.goalward.task.restriction import Restriction
from cython.cimports.goalward.task.task import Task

from goalward.simplify.reachability import without_unreachable
from goalward.simplify.relevance import without_irrelevant
from goalward.task.costs import CostScale

OVERHEAD = 200_000  # the work of making any task, however small


class Window(NamedTuple):
    """The three parts make a plan, in this order."""

    before: list[int]
    inside: list[int]
    after: list[int]


def has_windows(task: Task) -> bool:
    """Regression does not see through derived facts and numbers."""
    return task.n_basic == task.n_facts and task.numbers is None


class ByNumber:
    """The Names of a task whose actions are labelled with their numbers in another."""

    def __init__(self, whole: Task) -> None:
        self.action, self.literal, self.fact = whole.action, whole.names.literal, whole.names.fact


class Subtask:
    """Its actions' labels are their numbers in the whole task."""

    def __init__(self, task: Task, budget: Budget) -> None:
        self.task, self.transitions = task, Transitions(task, budget)
        budget.spend(OVERHEAD + 10 * task.size)

    def lifted(self, actions: list[int]) -> list[int]:
        """The same actions in the whole task."""
        task: Task = self.task
        return [task.action_label[action] for action in actions]

    def lowered(self, actions: list[int]) -> list[int]:
        """The same actions in this task, without those that it has no use for."""
        labels = self.task.action_label
        places = [(bisect_left(labels, action), action) for action in actions]
        return [
            place for place, action in places if place < len(labels) and labels[place] == action
        ]


def corridor(transitions: Transitions, plans: list[list[int]]) -> Subtask:
    """The task with only those actions that need and add nothing but facts that the plans meet."""
    whole, budget = transitions.task, transitions.budget
    pool: Pool = Pool()
    is_unmet = pool.flags(whole.n_facts)
    for fact in range(whole.n_basic):
        is_unmet[fact] = True
    set_flags(is_unmet, whole.init.all(), False)
    for plan in plans:
        for step in plan:
            for index in range(whole.n_effects(step)):
                set_flags(is_unmet, whole.effect(step, index).add, False)
    restriction: Restriction = Restriction(numbered(whole))
    for action in range(whole.n_actions):
        strays = any_flagged(is_unmet, whole.pre.of(action)) or any_flagged(
            is_unmet, whole.add.of(action)
        )
        restriction.dropped_action[action] = strays
    return Subtask(without_unreachable(restriction.apply(budget), budget), budget)


def window_task(transitions: Transitions, window: Window, is_narrow: bool) -> Subtask:
    """If it `is_narrow`, objects with goals of their own stay put unless the window moves them."""
    whole, layout, budget = transitions.task, transitions.layout, transitions.budget
    pool: Pool = Pool()
    state = pool.words(layout.words)
    before: Ints = Ints(window.before)
    state_after(transitions, before.all(), state, pool.words(layout.words))
    task: Task = numbered(whole)
    task.init = Ints([fact for fact in range(task.n_facts) if layout.holds(state, fact)])
    task.goal = goal_of(transitions, window)
    restriction: Restriction = Restriction(task)
    if is_narrow:
        for fact in bystanders(transitions, window, state, task.goal):
            set_flags(restriction.dropped_action, whole.deleters().of(fact), True)
    budget.spend(20 * task.n_facts + whole.size)
    task = without_irrelevant(without_unreachable(restriction.apply(budget), budget), budget)
    return Subtask(task, budget)


@cython.cfunc
def numbered(whole: Task) -> Task:
    """A copy whose actions are labelled with their numbers. It knows only the rounded costs."""
    task: Task = whole.copy()
    task.indexes, task.scale, task.is_rounded = {}, CostScale(whole.cost_unit), False
    task.names, task.action_label = ByNumber(whole), Ints()
    for action in range(task.n_actions):
        task.action_label.push(action)
    return task


def goal_of(transitions: Transitions, window: Window) -> Ints:
    """What the steps after the window need of it.

    A conditional effect that has not fired is assumed not to, so this may be too little.
    """
    task, layout = transitions.task, transitions.layout
    pool: Pool = Pool()
    state, successor = pool.words(layout.words), pool.words(layout.words)
    start: Ints = Ints(window.before + window.inside)
    state_after(transitions, start.all(), state, successor)
    fired: Lists = Lists()
    for action in window.after:
        for effect in range(task.effects_start(action), task.effects_end(action)):
            if all_hold(layout, state, task.effect_condition.of(effect)):
                fired.push(effect)
        fired.end_row()
        transitions.apply(state, action, successor)
        state, successor = successor, state
    is_needed = pool.flags(task.n_facts)
    set_flags(is_needed, task.goal.all(), True)
    useful: Ints = Ints()
    for place in range(fired.size - 1, -1, -1):
        action, effects = window.after[place], fired.of(place)
        useful.clear()
        for effect in effects.data[: effects.size]:
            if any_flagged(is_needed, task.effect_add.of(effect)):
                set_flags(is_needed, task.effect_add.of(effect), False)
                useful.push_all(task.effect_condition.of(effect))
        set_flags(is_needed, task.add.of(action), False)
        set_flags(is_needed, useful.all(), True)
        set_flags(is_needed, task.pre.of(action), True)
    transitions.budget.spend(100 * fired.size + task.n_facts)
    return Ints([fact for fact in range(task.n_facts) if is_needed[fact]])


@cython.cfunc
def bystanders(transitions: Transitions, window: Window, state: u64p, goal: Ints) -> list[int]:
    """The facts of goal variables that are needed after the window, and hold all through it."""
    task, layout = transitions.task, transitions.layout
    variable_of = layout.variables.variable_of.data
    pool: Pool = Pool()
    has_goal, is_deleted = pool.flags(layout.variables.size), pool.flags(task.n_facts)
    for fact in task.goal.data[: task.goal.size]:
        has_goal[variable_of[fact]] = True
    for action in window.inside:
        for index in range(task.n_effects(action)):
            set_flags(is_deleted, task.effect(action, index).delete, True)
    return [
        fact
        for fact in goal.data[: goal.size]
        if has_goal[variable_of[fact]] and not is_deleted[fact] and layout.holds(state, fact)
    ]
