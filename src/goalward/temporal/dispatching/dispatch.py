"""A heuristic that hands out work as a dispatcher does: next comes what can be done soonest.

A relaxed plan's *milestones* are its goals, and the facts that are not a mere *means* to others: a
parcel in a van is one, and the van's place is not. The search is led to one milestone, the *focus*.
Then the next is chosen, and all earlier states are left behind, unless the search gets stuck.
"""

import cython
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.support.buffers import Ints, Lists, Row, has
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    i32,
    i32p,
    i64,
    i64p,
    u8p,
    u64,
    u64p,
)
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.temporal.dispatching.arrivals import PERCENT, Arrivals
from cython.cimports.goalward.temporal.dispatching.workload import Workload
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

from goalward.search.open_goals import goal_orders

NO_FACT = cython.declare(i32, -1)
LONGEST_WAY = cython.declare(i64, 2**20)  # in steps. Each new focus lowers the values by this
FIRST_LEVEL = cython.declare(i64, 2**60)
MOST_RETURNS = cython.declare(i32, 3)  # to one milestone
LONGEST_STALL = cython.declare(i64, 200)  # evaluations without a smaller relaxed plan
PATIENCE = cython.declare(i64, 40)  # states that come no nearer to the focus; found by trial


@cython.final
@cython.cclass
class Dispatch(Arrivals):
    """Call `restart` before each search. Its values depend on the states that it has seen."""

    waits_for: Lists  # by fact: the goals that would undo it
    is_means: u8p  # by fact
    is_closing: u8p  # by fact: it says that some split action is not running
    is_wanted: u8p  # by fact: a subgoal of the relaxed plan; scratch space
    undoes: u8p  # by subgoal: the way to it moves something that is not wanted elsewhere
    handicap: i64p  # by fact: ticks by which it seems later
    times_chosen: i32p  # by fact
    due: i64p  # by subgoal: the latest time that delays no goal and misses no window
    urgency: i64  # how much that counts against the earliest time, in percent

    # How the search is getting on.
    is_lost = cython.declare(cython.bint, visibility="readonly")  # it circles, or has stalled
    most_left: i64  # subgoals, in any relaxed plan for the goal
    fewest_left: i64
    since_fewest: i64  # evaluations

    focus: i32
    level: i64
    nearest: i64  # the fewest steps to the focus so far
    patience: i64
    aimed: Ints

    def __init__(self, timeline: Timeline, workload: Workload, closings: list[int]) -> None:
        Arrivals.__init__(self, timeline, workload)
        pool, n_facts = self.pool, self.relaxed.n_facts
        self.aimed = Ints([NO_FACT])
        self.is_means, self.is_wanted = pool.flags(n_facts), pool.flags(n_facts)
        self.undoes, self.handicap = pool.flags(n_facts), pool.longs(n_facts, 0)
        self.times_chosen, self.due = pool.ints(n_facts, 0), pool.longs(n_facts, 0)
        mark_means(self.task, self.is_means)
        self.is_closing = pool.flags(n_facts)
        for action in range(self.task.n_actions):
            if workload.earliest.data[action]:  # the passing of time is no achievement
                adds = self.task.add.of(action)
                for fact in adds.data[: adds.size]:
                    self.is_means[fact] = True
        for fact in closings:
            self.is_closing[fact] = self.is_means[fact] = True
        later: Lists = Lists()
        orders = self.transitions.shared(goal_orders)
        for fact in range(n_facts):
            later.append(Ints(orders.get(fact, ())))
        self.waits_for = later.inverted(n_facts)
        self.budget.spend(4 * self.task.size + 300 * n_facts)

    def restart(self, thrift: i64, urgency: i64, noise: i64, spread: i64, seed: u64) -> None:
        """Durations seem up to `noise` percent longer, milestones up to `spread` ticks later."""
        self.urgency = urgency
        self.thrift, self.focus, self.level = thrift, NO_FACT, FIRST_LEVEL
        self.is_lost, self.most_left, self.fewest_left, self.since_fewest = False, 0, INFINITE, 0
        dice = cython.address(seed)
        for action in range(self.task.n_actions):
            duration = self.workload.duration.data[action]
            self.duration[action] = duration + duration // PERCENT * draw(dice, noise + 1)
        for fact in range(self.task.n_facts):
            self.handicap[fact] = spread // PERCENT * draw(dice, PERCENT)
            self.times_chosen[fact] = 0
        self.budget.spend(5 * (self.task.n_actions + self.task.n_facts))

    def progress(self) -> float:
        """From 0 to 1."""
        return max(1 - self.fewest_left / (self.most_left + 1.0), 0.0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def explore(self, state: u64p) -> i64:
        self.patience -= 1
        self.since_fewest += 1
        self.is_lost |= self.since_fewest > LONGEST_STALL
        if self.focus != NO_FACT and self.patience > 0 and not self.layout.holds(state, self.focus):
            return Arrivals.explore(self, state)
        self.aim(self.relaxed.goal.all())
        value = Arrivals.explore(self, state)
        if value != INFINITE:
            self.choose_focus()
        elif self.focus != NO_FACT:
            self.aim(self.aimed.all())
        return value

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def extract(self, state: u64p) -> i64:
        """The plan is for the focus alone."""
        Arrivals.extract(self, state)
        closing = self.envelope_in_the_way(state)
        if closing not in (NO_FACT, self.focus):
            self.set_focus(closing)
            if Arrivals.explore(self, state) != INFINITE:
                Arrivals.extract(self, state)
        if self.plan.size < self.nearest:
            self.nearest, self.patience = self.plan.size, PATIENCE
        return self.level + self.plan.size

    @cython.cfunc
    def choose_focus(self) -> cython.int:
        self.list_subgoals()
        subgoals = self.subgoals.all()
        self.most_left = max(self.most_left, subgoals.size)
        if subgoals.size < self.fewest_left:
            self.fewest_left, self.since_fewest = subgoals.size, 0
        for fact in subgoals.data[: subgoals.size]:
            self.is_wanted[fact] = True
        self.set_due_times(subgoals)
        best = NO_FACT
        for fact in subgoals.data[: subgoals.size]:
            self.undoes[fact] = self.has_side_effects(fact)
            is_milestone = self.is_target[fact] or (
                self.task.is_basic(fact) and not self.is_means[fact]
            )
            if is_milestone and (best == NO_FACT or self.comes_before(fact, best)):
                best = fact
        for fact in subgoals.data[: subgoals.size]:
            self.is_wanted[fact] = False
        if best != NO_FACT:
            self.times_chosen[best] += 1
            self.is_lost |= self.times_chosen[best] > MOST_RETURNS
            self.set_focus(best)
        return self.budget.spend(30 * subgoals.size)

    @cython.cfunc
    def set_focus(self, fact: i32) -> cython.int:
        self.focus = self.aimed.data[0] = fact
        self.level, self.nearest, self.patience = self.level - LONGEST_WAY, INFINITE, PATIENCE
        return self.aim(self.aimed.all())

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def envelope_in_the_way(self, state: u64p) -> i32:
        """If the plan's next step does not fit into a running action: the goal that this ends."""
        for action in self.plan.data[: self.plan.size if self.timeline.claims.size else 0]:
            if not self.transitions.allows(state, action):
                continue
            if self.timeline.push(action, state):
                self.timeline.pop()
                return NO_FACT
            pre = self.task.pre.of(action)
            for needed in pre.data[: pre.size]:
                deleters = self.task.deleters().of(needed)
                for deleter in deleters.data[: deleters.size]:
                    adds = self.task.add.of(deleter)
                    for fact in adds.data[: adds.size]:
                        if self.is_closing[fact] and not self.layout.holds(state, fact):
                            return fact
        return NO_FACT

    @cython.cfunc
    @cython.exceptval(check=False)
    def has_side_effects(self, fact: i32) -> cython.bint:
        """As when a full van makes room by dropping a parcel anywhere."""
        operator = self.supporter[fact].operator
        pre, adds = self.relaxed.pre.of(operator), self.relaxed.add.of(operator)
        for needed in pre.data[: pre.size]:
            if self.cost[needed] and self.undoes[needed]:
                return True
        for added in adds.data[: adds.size]:
            is_milestone = self.task.is_basic(added) and not self.is_means[added]
            if is_milestone and self.cost[added] and not self.is_wanted[added]:
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def comes_before(self, fact: i32, other: i32) -> cython.bint:
        rank, other_rank = self.rank(fact), self.rank(other)
        if rank != other_rank:
            return rank < other_rank
        return self.priority(fact) < self.priority(other)

    @cython.cfunc
    @cython.exceptval(check=False)
    def priority(self, fact: i32) -> i64:
        """The less the sooner. With urgency it goes by the start, so that nothing stands idle."""
        if not self.urgency:
            return self.cost[fact] + self.handicap[fact]
        start = self.time[fact] - self.duration[self.action_of[self.supporter[fact].operator]]
        return start + (self.due[fact] - start) // PERCENT * self.urgency + self.handicap[fact]

    @cython.cfunc
    @cython.exceptval(check=False)
    def set_due_times(self, subgoals: Row) -> cython.void:
        """Backwards through the relaxed plan, as in the critical path method."""
        horizon: i64 = 0
        for fact in subgoals.data[: subgoals.size]:
            horizon = max(horizon, self.time[fact])
        for window in range(self.workload.closes.size):
            if self.workload.closes.data[window] < LARGEST:
                horizon = max(horizon, self.workload.closes.data[window])
        for fact in subgoals.data[: subgoals.size]:
            self.due[fact] = horizon
        for place in range(subgoals.size - 1, -1, -1):
            fact = subgoals.data[place]
            operator = self.supporter[fact].operator
            pre = self.relaxed.pre.of(operator)
            for needed in pre.data[: pre.size]:
                windows = self.windows_of(needed)
                if windows.size:
                    self.due[fact] = min(
                        self.due[fact], self.workload.closes.data[windows.data[windows.size - 1]]
                    )
            for needed in pre.data[: pre.size]:
                self.due[needed] = min(
                    self.due[needed], self.due[fact] - self.duration[self.action_of[operator]]
                )

    @cython.cfunc
    @cython.exceptval(check=False)
    def rank(self, fact: i32) -> i32:
        """How many reasons there are to leave it for later."""
        reasons = self.times_chosen[fact] + self.undoes[fact] + 2 * self.is_means[fact]
        earlier = self.waits_for.of(fact)
        for goal in earlier.data[: earlier.size]:
            if self.cost[goal]:
                return reasons + 3
        return reasons


@cython.cfunc
def mark_means(task: Task, is_means: u8p) -> cython.int:
    """Each fact that can be lost, but that some action needs and leaves, and its mutex groups."""
    deleters = task.deleters()
    for action in range(task.n_actions):
        pre = task.pre.of(action)
        for fact in pre.data[: pre.size]:
            is_means[fact] |= deleters.length(fact) > 0 and not has(task.delete.of(action), fact)
    marked: Ints = Ints()
    for group in range(task.groups.size):
        members = task.groups.of(group)
        for fact in members.data[: members.size]:
            if is_means[fact]:
                marked.push_all(members)
                break
    for fact in marked.data[: marked.size]:
        is_means[fact] = True
    return 0
