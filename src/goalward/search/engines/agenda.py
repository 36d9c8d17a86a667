"""A goal agenda (Koehler and Hoffmann 2000): reach the goals one by one, and never undo one.

Goals that others would undo come later; among the rest, the nearest comes first. As in a probe
(Lipovetzky and Geffner 2011), a goal is kept only if all others stay within relaxed reach. If
they do not, the first fact that it would cut off is reached beforehand. Incomplete, and quick to
give up.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.hadd import AdditiveHeuristic
from cython.cimports.goalward.search.engine import Counts, Engine
from cython.cimports.goalward.search.open_goals import OpenGoals
from cython.cimports.goalward.search.open_lists.edge_queue import EdgeQueue, Edges
from cython.cimports.goalward.search.state_space import NO_NODE, StateSpace
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool, row_at
from cython.cimports.goalward.support.native import INFINITE, copy_words, i32, i32p, i64, u8p, u64p
from cython.cimports.goalward.support.queues import Heap

from goalward.heuristics.pricing import Pricing

# Both were found by trial: enough to clear a tower, and little to lose where the agenda is no use.
MOST_PREPARATIONS = 6  # cut-off facts that are reached before one goal
SPARE_EVALUATIONS = cython.declare(i64, 60)  # in a row without getting nearer to one target

UNHELPFUL = cython.declare(i64, 1 << 40)  # above any number of steps, so such edges come last
ACTION_NUMBERS = cython.declare(i64, 1 << 32)
NO_FACT = cython.declare(i32, -1)


@cython.final
@cython.cclass
class GoalAgenda(Engine):
    additive: AdditiveHeuristic
    pool: Pool
    open: OpenGoals
    bans: i32p  # by action: how many kept goals it would delete
    state: u64p  # after `steps`
    steps: list[int]

    # The search for one target.
    queue: EdgeQueue
    siblings: Heap
    is_subgoal: u8p

    def __init__(self, transitions: Transitions, counts: Counts) -> None:
        self.additive = AdditiveHeuristic(transitions, Pricing.STEPS, merged=False)
        Engine.__init__(self, StateSpace(transitions, 0), self.additive, counts)
        task = self.task
        self.exhaustive = False
        self.pool = Pool()
        self.open = OpenGoals(transitions, {})
        self.bans = self.pool.ints(task.n_actions, 0)
        self.state = self.pool.words(self.space.words)
        copy_words(self.state, transitions.initial, self.space.words)
        self.steps = []
        self.queue, self.siblings = EdgeQueue(Ints(), self.budget), Heap()
        self.is_subgoal = self.pool.flags(task.n_facts)
        self.within_reach(self.state)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        if not self.open.goals.size:
            # Conditional effects and axioms can undo a goal in spite of the bans.
            self.plan = self.steps if self.transitions.is_goal(self.state) else None
            return True
        goal = self.open.take_nearest(self.additive.cost)
        for _ in range(MOST_PREPARATIONS):
            end = self.approach(goal)
            if end == NO_NODE:
                break
            self.protect(goal, 1)
            if self.within_reach(self.space.state(end)):
                self.move_to(end)
                self.open.note_reached(goal)
                return False
            end = self.approach(self.first_cut_off(goal))
            if end == NO_NODE:
                break
            self.move_to(end)
        return True

    @cython.cfunc
    def within_reach(self, state: u64p) -> cython.bint:
        """Whether the open goals can be reached without banned actions, if deletes are ignored."""
        self.additive.aim(self.open.goals.all())
        return self.additive.value(state) != INFINITE

    @cython.cfunc
    def protect(self, goal: i32, change: i32) -> cython.int:
        """With +1, ban the actions that delete the goal. -1 undoes that."""
        deleters = self.task.deleters().of(goal)
        for action in deleters.data[: deleters.size]:
            was_banned = self.bans[action] > 0
            self.bans[action] += change
            if was_banned != (self.bans[action] > 0):
                self.additive.forbid(action, change)
        return 0

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def first_cut_off(self, goal: i32) -> i32:
        """Release the goal, and name the first subgoal of the others that keeping it cut off."""
        cut_off = {f for f in range(self.task.n_facts) if self.additive.cost[f] == INFINITE}
        self.protect(goal, -1)
        self.additive.aim(self.open.goals.all())
        self.additive.relaxed_plan(self.state)
        for fact in self.additive.subgoals:
            if fact in cut_off:
                return fact
        return NO_FACT

    @cython.cfunc
    def move_to(self, node: i32) -> cython.int:
        self.steps += self.space.path_to(node)
        copy_words(self.state, self.space.state(node), self.space.words)
        return 0

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def approach(self, target: i32) -> i32:
        """Lazy greedy search from `state` to a node in which the target holds, or NO_NODE."""
        if target == NO_FACT:
            return NO_NODE
        space = self.space
        space.restart(self.state)
        self.queue.clear()
        self.queue.actions.clear()
        self.additive.aim(row_at(cython.address(target), 1))
        node: i32 = 0
        best: i64 = INFINITE
        spare = SPARE_EVALUATIONS
        while not self.transitions.layout.holds(space.state(node), target):
            self.counts.evaluated += 1
            spare -= 1
            h = self.additive.relaxed_plan(space.state(node))
            if h < best:
                best, spare = h, SPARE_EVALUATIONS
            if h != INFINITE:
                self.expand(node, h)
            known = space.size()
            while space.size() == known:
                edge = self.queue.pop()
                if edge.parent == NO_NODE or not spare:
                    return NO_NODE
                node = space.child(edge.parent, edge.action)
                self.counts.generated += 1
        return node

    @cython.cfunc
    def expand(self, node: i32, h: i64) -> cython.int:
        """Actions that add a subgoal come first, and of those the ones that delete least."""
        task, actions = self.task, self.space.actions
        self.counts.expanded += 1
        self.mark_subgoals(True)
        self.transitions.applicable(self.space.state(node), actions)
        for action in actions.data[: actions.size]:
            if not self.bans[action]:
                adds = task.add.of(action)
                gain: i64 = 0
                for fact in adds.data[: adds.size]:
                    gain += self.is_subgoal[fact]
                key = h if gain or task.has_effects(action) else h + UNHELPFUL
                harm = task.delete.length(action) - 2 * gain
                self.siblings.push(key, harm * ACTION_NUMBERS + action, action)
        self.mark_subgoals(False)
        # Ties go by rank among siblings, so that one node's many alike moves crowd out no others.
        for rank in range(self.siblings.size):
            place: i32 = self.queue.actions.size
            self.queue.push(self.siblings.top().key, rank, Edges(node, place, place + 1))
            self.queue.actions.push(self.siblings.pop())
        return self.budget.spend(20 * actions.size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def mark_subgoals(self, flag: cython.bint) -> cython.void:
        for fact in self.additive.subgoals.data[: self.additive.subgoals.size]:
            if self.task.is_basic(fact):
                self.is_subgoal[fact] = flag
