"""Makes a plan cheaper without a heuristic (Nakhost and Müller 2010)."""

import cython
from cython.cimports.goalward.plans.flags import set_flags
from cython.cimports.goalward.plans.replay import state_after
from cython.cimports.goalward.search.state_space import Link, StateSpace
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Pool
from cython.cimports.goalward.support.native import INFINITE, capped_sum, copy_words, i32, i64
from cython.cimports.goalward.support.queues import CostQueue

# The graph around a plan takes at most this many words, beyond an ordinary state's for each node.
# Otherwise the wide states of a long plan would take memory with the square of its length.
SPARE_WORDS = cython.declare(i64, 2 << 20)
ORDINARY_STATE_WORDS = cython.declare(i64, 32)


def is_plan(transitions: Transitions, actions: list[int]) -> bool:
    pool: Pool = Pool()
    steps: Ints = Ints(actions)
    state, spare = pool.words(transitions.layout.words), pool.words(transitions.layout.words)
    return state_after(transitions, steps.all(), state, spare) and transitions.is_goal(state)


def without_needless_actions(transitions: Transitions, plan: list[int], work: i64) -> list[int]:
    """Drop each action, with all that then fail to apply, if the goal is still reached."""
    budget, layout, words = transitions.budget, transitions.layout, transitions.layout.words
    stop = budget.work + work
    pool: Pool = Pool()
    before, state, successor = pool.words(words), pool.words(words), pool.words(words)
    steps: Ints = Ints(plan)
    rest: Ints = Ints()
    closing: Ints = last_chances(transitions, steps)
    copy_words(before, transitions.initial, words)
    place: i64 = 0
    while place < steps.size and budget.work < stop:
        copy_words(state, before, words)
        rest.clear()
        later = place
        while later < steps.size:
            action, goal = steps.data[later], closing.data[later]
            if later > place and transitions.allows(state, action):
                transitions.apply(state, action, successor)
                state, successor = successor, state
                rest.push(action)
            if goal >= 0 and not layout.holds(state, goal):
                break
            later += 1
        budget.spend(10 + words + 4 * (later - place) + (6 + words // 2) * rest.size)
        if later == steps.size and transitions.is_goal(state):
            steps.truncate(place)
            steps.push_all(rest.all())
            closing = last_chances(transitions, steps)
        else:
            transitions.apply(before, steps.data[place], successor)
            before, successor = successor, before
            place += 1
    return list(steps)


@cython.cfunc
def last_chances(transitions: Transitions, steps: Ints) -> Ints:
    """By step, a goal that no later step can achieve, or -1. It must hold after that step."""
    task = transitions.task
    pool: Pool = Pool()
    is_open = pool.flags(task.n_facts)
    set_flags(is_open, task.goal.all(), True)
    closing: Ints = Ints()
    closing.resize(steps.size, -1)
    for place in range(steps.size - 1, -1, -1):
        for index in range(task.n_effects(steps.data[place])):
            adds = task.effect(steps.data[place], index).add
            for fact in adds.data[: adds.size]:
                if is_open[fact]:
                    is_open[fact], closing.data[place] = False, fact
    transitions.budget.spend(200 + 10 * steps.size + task.goal.size)
    return closing


def best_nearby(transitions: Transitions, plan: list[int], work: i64) -> list[int]:
    graph: Neighbourhood = Neighbourhood(transitions, plan)
    graph.grow(work)
    return graph.cheapest_plan()


@cython.final
@cython.cclass
class Neighbourhood:
    """A graph that grows breadth-first around a plan's states."""

    plan: list[int]
    n_taken: i64  # of its steps, whose states are in the graph
    last: i32  # the node that they lead to
    on_plan: i32  # the nodes below this
    space: StateSpace
    actions: Lists  # by expanded node
    children: Lists

    def __init__(self, transitions: Transitions, plan: list[int]) -> None:
        self.plan, self.space, self.on_plan = plan, StateSpace(transitions, 0), 1
        self.actions, self.children = Lists(), Lists()

    @property
    def is_complete(self) -> bool:
        """Whether it has every reachable state."""
        return self.children.size == self.space.size()

    def grow(self, work: i64) -> bool:
        """False if it can grow no further."""
        space, budget = self.space, self.space.transitions.budget
        stop = budget.work + work
        while budget.work < stop:
            excess: i64 = space.size() * (space.words - ORDINARY_STATE_WORDS)
            if self.children.size == space.size() or excess >= SPARE_WORDS:
                return False
            if self.n_taken < len(self.plan):
                self.last = space.child(self.last, self.plan[self.n_taken])
                self.n_taken, self.on_plan = self.n_taken + 1, space.size()
            else:
                space.expand(self.children.size)
                budget.spend(10 * space.children.size)
                self.actions.append(space.actions)
                self.children.append(space.children)
        return True

    def cheapest_plan(self) -> list[int]:
        if self.children.size < self.on_plan:
            return self.plan
        return cheapest_path(self.space, self.actions, self.children)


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
