"""The relaxed task explored in time, from when the steps so far are done with each fact.

So a fact's supporter is the one that can end first: an idle robot far away may beat a busy one
nearby. The timeline must be at the state that is explored.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.best_supporters import BestSupporters, Supporter
from cython.cimports.goalward.heuristics.relaxation.propagation import Countdown
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import UnmergedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Row, row_at
from cython.cimports.goalward.support.native import INFINITE, LARGEST, capped_sum, i32, i64, u64p
from cython.cimports.goalward.temporal.dispatching.arrivals import PERCENT
from cython.cimports.goalward.temporal.dispatching.workload import Workload
from cython.cimports.goalward.temporal.scheduling.timeline import Timeline

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.promises import Promises
from goalward.heuristics.relaxation.relaxed_task import unmerged_task
from goalward.task.features import Features

LATENESS_WEIGHT = cython.declare(i64, 8)  # found by trial


class Arrivals(BestSupporters):
    """Its value is the number of steps in the relaxed plan."""

    promises = Promises(Features.NUMERIC, safe=False)  # its deadlines are estimates

    def __init__(self, timeline: Timeline, workload: Workload) -> None:
        transitions: Transitions = timeline.events.transitions
        relaxed: UnmergedTask = unmerged_task(transitions, Pricing.STEPS)
        BestSupporters.__init__(self, transitions, Pricing.STEPS, relaxed)
        self.timeline, self.workload = timeline, workload
        self.countdown, self.action_of = Countdown(relaxed), relaxed.action.data
        self.is_ff, self.thrift = True, 10
        self.in_plan = self.pool.flags(self.task.n_actions)
        self.duration = self.pool.longs(self.task.n_actions + 1, 0)
        for action in range(self.task.n_actions):
            self.duration[action] = workload.duration.data[action]
        self.time = self.pool.longs(relaxed.n_facts, 0)
        self.work = self.pool.longs(relaxed.n_facts, 0)
        self.free_from = self.pool.longs(relaxed.n_facts, 0)

    def explore(self, state: u64p) -> i64:
        """0 if all targets are reached."""
        relaxed, queue = self.relaxed, self.queue
        given = queue.start(state)
        self.countdown.reset()
        for fact in given.data[: given.size]:
            resource = self.workload.resource.data[fact] if fact < self.task.n_facts else -1
            self.supporter[fact] = Supporter(-1, -1)
            self.time[fact], self.work[fact] = self.timeline.settled_from(resource), 0
            self.free_from[fact] = self.timeline.free_from(resource)
        targets_left = self.targets.size
        spent: i64 = (relaxed.n_operators + relaxed.n_facts) // 4
        while targets_left:
            fact = queue.pop()
            if fact < 0:
                break
            targets_left -= self.is_target[fact]
            ready = self.countdown.reach(fact)
            for operator in ready.data[: ready.size]:
                self.fire(operator)
            spent += 30 + relaxed.users.length(fact) + 25 * ready.size
        self.budget.spend(spent)
        return INFINITE if targets_left else 0

    def extract(self, state: u64p) -> i64:
        """If a step waits for a later window than the next, the plan is just to let time pass."""
        self.list_subgoals()
        self.plan.clear()
        awaited: i32 = -1
        n_skipped: i64 = 0
        for fact in self.subgoals.data[: self.subgoals.size]:
            operator = self.supporter[fact].operator
            action, pre = self.action_of[operator], self.relaxed.pre.of(operator)
            if action != self.relaxed.free_action and not self.in_plan[action]:
                self.in_plan[action] = True
                self.plan.push(action)
                for needed in pre.data[: pre.size if self.workload.opens.size else 0]:
                    n_skipped += self.windows_before(
                        needed, self.time[fact] - self.duration[action]
                    )
                    awaited = needed if n_skipped and awaited < 0 else awaited
        for action in self.plan.data[: self.plan.size]:
            self.in_plan[action] = False
        n_steps = self.plan.size + 2 * n_skipped  # each window closes, and the next opens
        if awaited >= 0:
            self.plan.clear()
            self.subgoals.clear()  # or the lookahead would go for them at once
            self.add_timed(self.task.adders().of(awaited), state)
            self.add_timed(self.task.deleters().of(awaited), state)
        return n_steps

    def windows_before(self, fact: i32, start: i64) -> i64:
        """How many of the fact's windows are yet to open by then, after the one that it has."""
        windows = self.windows_of(fact)
        count: i64 = 0
        for window in windows.data[: windows.size]:
            count += self.time[fact] < self.workload.opens.data[window] <= start
        return count

    def add_timed(self, actions: Row, state: u64p) -> cython.int:
        for action in actions.data[: actions.size]:
            if self.transitions.allows(state, action):
                self.plan.push(action)
        return 0

    def fire(self, operator: i32) -> cython.int:
        """Offer its effects, at the time when it can end."""
        relaxed, action = self.relaxed, self.action_of[operator]
        start, work = self.earliest_start(operator), self.workload.effort.data[action]
        pre = relaxed.pre.of(operator)
        for fact in pre.data[: pre.size]:
            work = capped_sum(work, self.work[fact])
            if self.workload.opens.size:
                start = self.next_chance(fact, start, self.workload.exposure.data[action])
                if start == INFINITE:
                    return 0
        end = capped_sum(start, self.duration[action])
        cost = capped_sum(end + 1, work // PERCENT * self.thrift)
        for place in range(relaxed.add.start(operator), relaxed.add.end(operator)):
            added = relaxed.add.items.data[place]
            if self.queue.lower(added, cost):
                self.supporter[added] = Supporter(operator, place)
                self.time[added], self.work[added] = end, work
        return 0

    def next_chance(self, fact: i32, start: i64, length: i64) -> i64:
        """From when on the fact holds for this long. If never, being late may count as a delay."""
        windows = self.windows_of(fact)
        late: i64 = 0
        for window in windows.data[: windows.size]:
            start = max(start, self.workload.opens.data[window])
            late = start + length - self.workload.closes.data[window]
            if late <= 0:
                return start
        if late and not self.timeline.is_lenient:
            return INFINITE
        return capped_sum(start, min(late, LARGEST // LATENESS_WEIGHT) * LATENESS_WEIGHT)

    def windows_of(self, fact: i32) -> Row:
        return (
            self.workload.windows.of(fact) if fact < self.task.n_facts else row_at(cython.NULL, 0)
        )

    def earliest_start(self, operator: i32) -> i64:
        action, pre = self.action_of[operator], self.relaxed.pre.of(operator)
        start = self.workload.earliest.data[action]
        for fact in pre.data[: pre.size]:
            start = max(start, self.time[fact])
        if action != self.relaxed.free_action:
            deletes, locks = self.task.delete.of(action), self.workload.locks.of(action)
            for fact in deletes.data[: deletes.size]:
                if not self.cost[fact]:
                    start = max(start, self.free_from[fact])
            for resource in locks.data[: locks.size]:
                start = max(start, self.timeline.free_from(resource))
            events = self.timeline.events
            if events.borrowings.size:
                for place in range(
                    events.timings[action].first_loan, events.timings[action].end_loan
                ):
                    start = max(start, self.timeline.lender.free_from(events.borrowing(place)))
        return start
