"""Lazy best-first search with preferred actions (Richter and Helmert 2009).

A state is evaluated only when it is taken, and its edges wait under its value. The heuristic
orders the first two queues, and further evaluators may add others. Every edge enters the first
queue, so the search is complete.
"""

from collections.abc import Sequence

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.dice import shuffle
from cython.cimports.goalward.search.engine import NO_H, Counts
from cython.cimports.goalward.search.evaluators import Evaluator, Expansion
from cython.cimports.goalward.search.gate import Gate
from cython.cimports.goalward.search.lookahead import Lookahead
from cython.cimports.goalward.search.observed import ObservedEngine
from cython.cimports.goalward.search.open_lists.alternation import Alternation
from cython.cimports.goalward.search.open_lists.edge_queue import Edges
from cython.cimports.goalward.search.pruning.symmetries import Symmetries
from cython.cimports.goalward.search.state_space import NO_NODE, Link, StateSpace
from cython.cimports.goalward.search.tunnels import LONGEST_TUNNEL
from cython.cimports.goalward.support.buffers import Ints, Pool, row_at
from cython.cimports.goalward.support.native import (
    INFINITE,
    LANES,
    capped_sum,
    copy_words,
    i32,
    i64,
    u8p,
    u64,
)

from goalward.search.evaluators import ByHeuristic

LazyNode = cython.struct(g=i64, depth=i32, is_reached=cython.char, is_taken=cython.char)

BOOST = 1000  # extra turns for the preferred queues after progress, as in LAMA
FAILURES_PER_REST = cython.declare(i64, 8)  # each this many failed leaps add a step between tries
# A leap's steps times the task's facts. Past this it would take megabytes to store each state.
LARGEST_STORED_LEAP = 1 << 23
SMALLEST_BATCH = cython.declare(i64, 4)  # found by trial


@cython.final
@cython.cclass
class LazySearch(ObservedEngine):
    """Greedy or, with a `weight`, ordered by g + weight * h."""

    open_list: Alternation
    evaluators: list[Evaluator]
    boost: i64
    reopens: cython.bint
    shuffles: cython.bint
    random: u64
    best_h: i64
    gate: Gate
    first: i32  # the node to start from
    skips_tunnels: cython.bint

    lookahead: Lookahead
    failed_leaps: i64  # in a row
    until_leap: i64
    passed_over: dict[int, list[int]]  # by a long leap's last node: the steps before its link's

    in_batches: cython.bint
    stalled: i64  # expansions since the last progress
    batch_nodes: Ints

    # Of the node at hand.
    relaxed_plan: Ints
    subgoals: Ints
    applicable: Ints
    is_preferred: u8p  # by action
    pool: Pool

    def __init__(
        self,
        heuristic: Heuristic,
        counts: Counts,
        evaluators: Sequence[Evaluator] = (),
        *,
        lookahead: Lookahead | None = None,
        skips_tunnels: bool = False,
        in_batches: bool = False,
        boost: int = BOOST,
        weight: int = 0,
        shuffle_seed: int | None = None,
        tree: bool = False,
        symmetries: Symmetries | None = None,
        gate: Gate | None = None,
    ) -> None:
        """`in_batches` lets it take several nodes at once, if the heuristic can advise on them."""
        transitions = heuristic.transitions
        space = StateSpace(transitions, cython.sizeof(LazyNode), tree, symmetries=symmetries)
        ObservedEngine.__init__(self, space, heuristic, counts)
        assert not (skips_tunnels and tree)
        self.skips_tunnels = skips_tunnels
        self.gate, self.first = gate, 0 if gate is None else gate.attach(space)
        self.open_list = Alternation(self.budget)
        self.evaluators = [ByHeuristic(weight), *evaluators]
        evaluator: Evaluator
        for evaluator in self.evaluators:
            evaluator.attach(self.space, self.open_list)
        self.boost, self.reopens, self.best_h = boost, weight > 0, INFINITE
        self.shuffles, self.random = shuffle_seed is not None, (shuffle_seed or 0) % 2**64
        self.passed_over = {}
        self.lookahead = lookahead
        self.in_batches = in_batches and heuristic.advises_on_batches()
        self.batch_nodes, self.applicable = Ints(), Ints()
        self.relaxed_plan, self.subgoals = Ints(), Ints()
        self.pool = Pool()
        self.is_preferred = self.pool.flags(self.task.n_actions)

    def waiting(self) -> list[int]:
        return self.open_list.parents()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i32) -> cython.pointer[LazyNode]:
        return cython.cast(cython.pointer[LazyNode], self.space.payload(number))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        if self.in_batches:
            return self.step_in_batch()
        number = self.next_node()
        if number == NO_NODE:
            return True
        h_before_leap: i64 = INFINITE
        while self.take(number):
            is_goal = self.transitions.is_goal(self.space.state(number))
            h: i64 = 0 if is_goal else self.advise(number)
            self.enter(number, h)
            if is_goal:
                return True
            is_best = h < self.best_h
            if h != INFINITE:
                self.enqueue(number, h)
            if self.lookahead is None or not self.may_leap(h, h_before_leap, is_best):
                break
            number, h_before_leap = self.leap(number), h
        return False

    @cython.cfunc
    def step_in_batch(self) -> cython.bint:
        """The longer it is since the last progress, the more nodes are taken at once."""
        nodes = self.batch_nodes
        nodes.clear()
        while nodes.size < min(SMALLEST_BATCH + self.stalled, LANES):
            number = self.next_node()
            if number == NO_NODE:
                break
            if self.take(number):
                if self.transitions.is_goal(self.space.state(number)):
                    return self.succeed(number)
                nodes.push(number)
        self.evaluate(nodes.all())
        for lane in range(nodes.size):
            number, h = nodes.data[lane], self.values.data[lane]
            self.note_h(number, h)
            if h != INFINITE:
                self.heuristic.preferred_in(lane, self.relaxed_plan)
                self.enqueue(number, h)
        return not nodes.size

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def next_node(self) -> i32:
        """The node that the next edge leads to, or NO_NODE when no edge is left."""
        if not self.node(self.first).is_reached:
            self.node(self.first).is_reached = True
            return self.first
        while True:
            edge = self.open_list.pop()
            if edge.parent == NO_NODE:
                return NO_NODE
            child = self.reach(edge.parent, edge.action)
            if child != NO_NODE:
                return self.end_of_tunnel(child) if self.skips_tunnels else child

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def end_of_tunnel(self, number: i32) -> i32:
        """Go on without evaluating while there is no choice. A node without edges is taken too."""
        for _ in range(LONGEST_TUNNEL):
            if self.node(number).is_taken or self.transitions.is_goal(self.space.state(number)):
                break
            self.transitions.applicable(self.space.state(number), self.applicable)
            if self.applicable.size > 1:
                break
            self.node(number).is_taken = True
            if self.applicable.size:
                number = self.reach(number, self.applicable.data[0])
        return number

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def reach(self, parent: i32, action: i32) -> i32:
        """Generate a successor, and keep the edge if it is the cheapest way there."""
        child = self.space.child(parent, action)
        if child == NO_NODE:  # in a tree, it is on the path
            return child
        self.counts.generated += 1
        node = self.node(child)
        g = capped_sum(self.node(parent).g, self.task.cost.data[action])
        is_new, is_shorter = not node.is_reached, g < node.g
        if self.observer is not None:
            fate = "new" if is_new else "improved" if is_shorter else "discarded"
            self.observer.reach(action, child, fate, NO_H, False, parent)
        if is_new or is_shorter:
            self.space.link(child)[0] = Link(parent, action)
            if self.passed_over:
                self.passed_over.pop(child, None)
            node.g, node.depth, node.is_reached = g, self.node(parent).depth + 1, True
            if self.reopens and node.is_taken:
                node.is_taken = False
                self.counts.reopened += 1
        if is_new:
            evaluator: Evaluator
            for evaluator in self.evaluators:
                evaluator.follow(parent, action, child)
        return child

    @cython.cfunc
    def take(self, number: i32) -> cython.bint:
        """Whether the node is to be evaluated now."""
        node = self.node(number)
        if node.is_taken:
            return False
        node.is_taken = True
        if not self.admits(number):
            self.exhaustive = False
            return False
        self.counts.evaluated += 1
        return True

    @cython.cfunc
    @cython.inline
    def admits(self, number: i32) -> cython.bint:
        return self.gate is None or self.gate.admits(number)

    @cython.cfunc
    def advise(self, number: i32) -> i64:
        h = self.heuristic.advise(self.space.state(number), self.relaxed_plan, self.subgoals)
        self.note_h(number, h)
        return h

    @cython.cfunc
    def enqueue(self, number: i32, h: i64) -> cython.int:
        """Expand the node: hand its edges to each evaluator, the preferred ones first."""
        self.counts.expanded += 1
        self.best_h = min(self.best_h, h)
        actions = self.open_list.actions
        first = actions.size
        middle = first + self.list_actions(number, actions)
        if self.shuffles:
            random = cython.address(self.random)
            shuffle(random, row_at(actions.data + first, middle - first))
            shuffle(random, row_at(actions.data + middle, actions.size - middle))
        node = self.node(number)
        edges, preferred = Edges(number, first, actions.size), Edges(number, first, middle)
        expansion = Expansion(number, node.depth, node.g, h, edges, preferred)
        is_progress: cython.bint = False
        evaluator: Evaluator
        for evaluator in self.evaluators:
            is_progress |= evaluator.enqueue(cython.address(expansion))
        if is_progress:
            self.open_list.boost(self.boost)
        self.stalled = 0 if is_progress else self.stalled + 1
        return self.budget.spend(150 + actions.size - first)

    @cython.cfunc
    def list_actions(self, number: i32, actions: Ints) -> i64:
        """Append the applicable ones. Those of the relaxed plan come first, and are counted."""
        state, before = self.space.state(number), actions.size
        self.arrange(self.relaxed_plan)
        for action in self.relaxed_plan.data[: self.relaxed_plan.size]:
            if self.transitions.allows(state, action):
                self.is_preferred[action] = True
                actions.push(action)
        n_preferred = actions.size - before
        self.transitions.applicable(state, self.applicable)
        self.arrange(self.applicable)
        for action in self.applicable.data[: self.applicable.size]:
            if not self.is_preferred[action]:
                actions.push(action)
            self.is_preferred[action] = False
        return n_preferred

    @cython.cfunc
    @cython.exceptval(check=False)
    def may_leap(self, h: i64, h_before_leap: i64, is_best: cython.bint) -> cython.bint:
        """Leap on while h falls. After many leaps in vain, rest between tries."""
        if h_before_leap != INFINITE:
            self.failed_leaps = 0 if is_best else self.failed_leaps + 1
        self.until_leap -= 1
        if h >= h_before_leap or (self.until_leap > 0 and not is_best):
            return False
        self.until_leap = self.failed_leaps // FAILURES_PER_REST
        return True

    @cython.cfunc
    def leap(self, number: i32) -> i32:
        """Follow the node's relaxed plan as far as it really goes, and give the last node."""
        steps = self.lookahead.follow(self.space.state(number), self.relaxed_plan, self.subgoals)
        if steps.size < 2:
            self.failed_leaps += 1
            return number
        is_long = steps.size * self.task.n_facts > LARGEST_STORED_LEAP
        if is_long and self.gate is None and self.space.symmetries is None and not self.space.tree:
            return self.leap_over(number, steps)
        for action in steps.data[: steps.size]:
            parent, number = number, self.reach(number, action)
            if number == NO_NODE or not self.admits(number):
                return parent
            if not self.space.follows(parent, action, number):
                break  # the remaining steps are for this node's twin
        return number

    @cython.cfunc
    def leap_over(self, parent: i32, steps: Ints) -> i32:
        """Store only the state after the steps, so that memory does not grow with their square."""
        space, state = self.space, self.lookahead.state
        self.counts.generated += steps.size
        self.budget.spend(steps.size * (20 + 2 * space.key_words))
        child = space.nodes.insert(state)
        node = self.node(child)
        if node.is_reached:
            return child
        copy_words(space.state(child), state, space.words)
        space.nearest.observe(state)
        space.link(child)[0] = Link(parent, steps.data[steps.size - 1])
        self.passed_over[child] = list(steps)[:-1]
        node.g, node.depth = self.node(parent).g, self.node(parent).depth + steps.size
        node.is_reached = True
        evaluator: Evaluator
        for action in steps.data[: steps.size]:
            node.g = capped_sum(node.g, self.task.cost.data[action])
            for evaluator in self.evaluators:
                evaluator.follow(parent, action, child)
            parent = child
        return child

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def succeed(self, number: i32) -> cython.bint:
        """The plan includes the steps that long leaps passed over."""
        ObservedEngine.succeed(self, number)
        if self.passed_over:
            backwards: list[int] = []
            for action in reversed(self.space.path_to(number)):
                backwards += [action, *reversed(self.passed_over.get(number, ()))]
                number = self.space.link(number).parent
            self.plan = backwards[::-1]
        return True
