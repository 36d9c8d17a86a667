"""Makes a plan cheaper without a heuristic (Nakhost and Müller 2010)."""

import cython
from cython.cimports.goalward.search.state_space import Link, StateSpace
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Pool
from cython.cimports.goalward.support.native import INFINITE, capped_sum, copy_words, i32, i64
from cython.cimports.goalward.support.queues import CostQueue

# The graph around a plan takes at most this many words, beyond an ordinary state's for each node.
# Otherwise the wide states of a long plan would take memory with the square of its length.
SPARE_WORDS = cython.declare(i64, 2 << 20)
ORDINARY_STATE_WORDS = cython.declare(i64, 32)


def without_needless_actions(transitions: Transitions, plan: list[int], work: i64) -> list[int]:
    """Drop each action, with all that then fail to apply, if the goal is still reached."""
    budget, words = transitions.budget, transitions.layout.words
    stop = budget.work + work
    pool: Pool = Pool()
    before, state, successor = pool.words(words), pool.words(words), pool.words(words)
    steps: Ints = Ints(plan)
    rest: Ints = Ints()
    copy_words(before, transitions.initial, words)
    place: i64 = 0
    while place < steps.size and budget.work < stop:
        copy_words(state, before, words)
        rest.clear()
        for action in steps.data[place + 1 : steps.size]:
            if transitions.allows(state, action):
                transitions.apply(state, action, successor)
                state, successor = successor, state
                rest.push(action)
        budget.spend(3 * (steps.size - place) + (6 + words // 2) * rest.size)
        if transitions.is_goal(state):
            steps.truncate(place)
            steps.push_all(rest.all())
        else:
            transitions.apply(before, steps.data[place], successor)
            before, successor = successor, before
            place += 1
    return list(steps)


def best_nearby(transitions: Transitions, plan: list[int], work: i64) -> list[int]:
    """Grow a graph breadth-first around the plan's states, and take its cheapest plan."""
    budget = transitions.budget
    stop = budget.work + work
    space: StateSpace = StateSpace(transitions, 0)
    node: i32 = 0
    for action in plan:
        node = space.child(node, action)
        if not may_grow(space, stop):
            return plan
    on_plan = space.size()
    actions: Lists = Lists()
    children: Lists = Lists()
    while children.size < space.size() and may_grow(space, stop):
        space.expand(children.size)
        budget.spend(10 * space.children.size)
        actions.append(space.actions)
        children.append(space.children)
    if children.size < on_plan:
        return plan

    return cheapest_path(space, actions, children)


@cython.cfunc
@cython.exceptval(check=False)
def may_grow(space: StateSpace, stop: i64) -> cython.bint:
    excess: i64 = space.size() * (space.words - ORDINARY_STATE_WORDS)
    return space.transitions.budget.work < stop and excess < SPARE_WORDS


@cython.cfunc
def cheapest_path(space: StateSpace, actions: Lists, children: Lists) -> list[int]:
    """Dijkstra's algorithm from s0 to a goal, on the arcs of the nodes that were expanded."""
    transitions = space.transitions
    cost: Longs = Longs([0])
    cost.resize(space.size(), INFINITE)
    queue: CostQueue = CostQueue()
    queue.push(0, 0)
    while True:
        key = queue.least_key()
        node = queue.pop()
        if transitions.is_goal(space.state(node)):
            return space.path_to(node)
        if node >= children.size or key > cost.data[node]:
            continue
        steps, targets = actions.of(node), children.of(node)
        transitions.budget.spend(10 * targets.size)
        for index in range(targets.size):
            child, step = targets.data[index], steps.data[index]
            total = capped_sum(cost.data[node], transitions.task.cost.data[step])
            if total < cost.data[child]:
                cost.data[child] = total
                space.link(child)[0] = Link(node, step)
                queue.push(total, child)
