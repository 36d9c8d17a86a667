"""A bit-parallel relaxed exploration: the planning graphs of up to 64 states at once.

Every fact has a word whose bit i, its *lane* i, means "reached from state i". Facts are reached in
order of their h_max cost, and an operator applies in the AND of its preconditions' words.
"""

import cython
from cython.cimports.goalward.heuristics.relaxation.exploration import (
    Firing,
    FiringPointer,
    Trigger,
    TriggerPointer,
)
from cython.cimports.goalward.heuristics.relaxation.planning_graph import (
    Arrival,
    ArrivalPointer,
    PlanningGraph,
)
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import clear_words, without_lowest
from cython.cimports.goalward.support.buffers import Pool, Records, Row, row_at, row_of, view_of
from cython.cimports.goalward.support.native import (
    INFINITE,
    capped_sum,
    i32,
    i32p,
    i64,
    i64p,
    low_bits,
    lowest_bit,
    u64,
    u64p,
)
from cython.cimports.goalward.support.queues import CostQueue

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.relaxation.operator_merging import merged_task


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def firings_in(records: Records) -> FiringPointer:
    return cython.cast(FiringPointer, records.memory)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def keep_if_any(firings: FiringPointer, count: i64, lanes: u64, operator: i32) -> i64:
    """Append a firing unless it has no lanes, without a branch. Return the new count."""
    firings[count].lanes = lanes
    firings[count].operator = operator
    return count + (lanes != 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def list_if(is_new: cython.bint, fact: i32, facts: i32p, count: i32) -> i32:
    """Append the fact if it is new, without a branch. Return the new count."""
    facts[count] = fact
    return count + is_new


@cython.cfunc
@cython.exceptval(check=False)
def trigger_of(fact: i32, operator: i32, pre: Row) -> Trigger:
    trigger: Trigger = Trigger(second=fact, third=fact, operator=operator, has_more=pre.size > 3)
    for other in pre.data[: min(pre.size, 3)]:
        if other != fact and trigger.second == fact:
            trigger.second = other
        elif other != fact and trigger.third == fact:
            trigger.third = other
    return trigger


def _triggers(transitions: Transitions, pricing: Pricing) -> Records:
    relaxed: RelaxedTask = merged_task(transitions, pricing)
    records: Records = Records(cython.sizeof(Trigger))
    triggers = cython.cast(TriggerPointer, records.claim(relaxed.users.items.size))
    for fact in range(relaxed.n_facts):
        for place in range(relaxed.users.start(fact), relaxed.users.end(fact)):
            operator = relaxed.users.items.data[place]
            triggers[place] = trigger_of(fact, operator, relaxed.pre.of(operator))
    return records


def _costs_are_all_one(relaxed: RelaxedTask) -> bool:
    for cost in relaxed.operator_cost.data[: relaxed.n_operators]:
        if cost != 1:
            return False
    return relaxed.n_operators > 0


class Exploration:
    def __init__(self, transitions: Transitions, pricing: Pricing) -> None:
        self.relaxed = merged_task(transitions, pricing)
        self.triggers = transitions.shared(_triggers, pricing)
        self.has_unit_costs = _costs_are_all_one(self.relaxed)
        self.layout, self.budget = transitions.layout, transitions.budget
        self.pool = Pool()
        self.reached = self.pool.words(self.relaxed.n_facts)
        self.fresh = self.pool.words(self.relaxed.n_facts)
        self.changed = self.pool.ints(self.relaxed.n_facts + 1, 0)
        self.fired = Records(cython.sizeof(Firing))
        self.soon = Records(cython.sizeof(Firing))
        self.later = Records(cython.sizeof(Firing))
        self.queue = CostQueue()

    def run(self, states: u64p, count: i32, values: i64p, graph: PlanningGraph) -> u64:
        """Set the values to h_max, and return the lanes that reach the goal.

        The layers are written to the graph, unless that is None.
        """
        self.graph = graph
        self.start(states, count)
        for lane in range(count):
            values[lane] = INFINITE
        active = low_bits(count)  # the lanes that have yet to reach the goal
        now: i64 = 0
        while now != INFINITE:
            while self.n_changed:  # free operators change more facts at the same cost
                done = self.at_goal(active)
                active &= ~done
                while done:
                    values[lowest_bit(done)] = now
                    done = without_lowest(done)
                if graph is not None:
                    graph.end_layer(now, row_at(self.changed, self.n_changed), self.fresh)
                self.fire(active)
                self.schedule(now)
            if not active:
                break
            now = self.advance(now)
        self.budget.spend(self.relaxed.n_facts // 4)
        return low_bits(count) & ~active

    def start(self, states: u64p, count: i32) -> cython.int:
        clear_words(self.reached, self.relaxed.n_facts)
        self.soon.clear()
        self.later.clear()
        self.queue.clear()
        in_states = self.layout.spread(states, self.layout.words, count, self.fresh, self.changed)
        self.fresh[self.relaxed.true_fact] = low_bits(count)
        self.changed[in_states] = self.relaxed.true_fact
        self.n_changed = in_states + 1
        return 0

    def at_goal(self, lanes: u64) -> u64:
        """Those of the lanes in which every goal has been reached."""
        for goal in self.relaxed.goal.data[: self.relaxed.goal.size]:
            lanes &= self.reached[goal] | self.fresh[goal]
            if not lanes:
                break
        return lanes

    def advance(self, now: i64) -> i64:
        """Let the firings that are due next arrive. Return their cost, or INFINITE if none are."""
        if self.soon.size:
            now = capped_sum(now, 1)
            self.arrive(firings_in(self.soon), self.soon.size)
            self.soon.clear()
        else:
            now = self.queue.least_key()
        while now != INFINITE and self.queue.least_key() <= now:
            self.arrive(firings_in(self.later) + self.queue.pop(), 1)
        return now

    def fire(self, active: u64) -> cython.int:
        """Pass the fresh facts on. An operator fires once in a lane, with its last precondition."""
        users, preconditions = view_of(self.relaxed.users), view_of(self.relaxed.pre)
        reached = self.reached
        triggers = cython.cast(TriggerPointer, self.triggers.memory)
        visits: i64 = 0
        for fact in self.changed[: self.n_changed]:
            visits += row_of(users, fact).size
        self.fired.clear()
        fired = cython.cast(FiringPointer, self.fired.claim(visits + 1))
        n_fired: i64 = 0
        for fact in self.changed[: self.n_changed]:
            fresh = self.fresh[fact]
            self.fresh[fact] = 0
            reached[fact] |= fresh
            fresh &= active
            if not fresh:
                continue
            for place in range(users.starts[fact], users.starts[fact + 1]):
                trigger = triggers + place
                lanes = fresh & reached[trigger.second] & reached[trigger.third]
                if trigger.has_more and lanes:
                    pre = row_of(preconditions, trigger.operator)
                    for other in pre.data[2 : pre.size]:  # the trigger covers the first two
                        lanes &= reached[other]
                n_fired = keep_if_any(fired, n_fired, lanes, trigger.operator)
        self.n_changed = 0
        self.fired.truncate(n_fired)
        return self.budget.spend(10 + visits + 3 * n_fired)

    def schedule(self, now: i64) -> cython.int:
        """File what has just fired by when it is due. Free operators arrive at once."""
        if self.has_unit_costs:
            assert not self.soon.size
            self.soon, self.fired = self.fired, self.soon
            return 0
        operator_cost, adds = self.relaxed.operator_cost.data, view_of(self.relaxed.add)
        fired, n_fired = firings_in(self.fired), self.fired.size
        n_soon = self.soon.size
        self.soon.claim(n_fired)
        soon = firings_in(self.soon)
        n_free: i64 = 0
        for index in range(n_fired):
            firing = fired[index]
            cost = operator_cost[firing.operator]
            if cost == 1:
                soon[n_soon] = firing
                n_soon += 1
            elif cost == 0:
                fired[n_free] = firing
                n_free += 1
            elif self.adds_news(firing.lanes, row_of(adds, firing.operator)):
                self.queue.push(capped_sum(now, cost), self.later.size)
                cython.cast(FiringPointer, self.later.claim(1))[0] = firing
        self.soon.truncate(n_soon)
        return self.arrive(fired, n_free)

    def adds_news(self, lanes: u64, adds: Row) -> cython.bint:
        """Whether one of the lanes lacks one of the adds."""
        known = lanes
        for fact in adds.data[: adds.size]:
            known &= self.reached[fact]
        return known != lanes

    def arrive(self, firings: FiringPointer, count: i64) -> cython.int:
        """Make the firings' adds fresh, in the lanes that lack them."""
        adds = view_of(self.relaxed.add)
        reached, fresh, changed, n_changed = self.reached, self.fresh, self.changed, self.n_changed
        # Room comes first: a call within the loop would push its counters out of the registers.
        log = cython.cast(ArrivalPointer, cython.NULL)
        room: i64 = 0
        if self.graph is not None:
            for index in range(count):
                room += row_of(adds, firings[index].operator).size
            log = cython.cast(ArrivalPointer, self.graph.arrivals.claim(room + 1))
        n_logged: i64 = 0
        for index in range(count):
            operator, lanes = firings[index].operator, firings[index].lanes
            for place in range(adds.starts[operator], adds.starts[operator + 1]):
                fact = adds.items[place]
                gain = lanes & ~reached[fact]  # the graph wants every operator that ties
                if not gain:
                    continue
                n_changed = list_if(not fresh[fact], fact, changed, n_changed)
                fresh[fact] |= gain
                if log:
                    log[n_logged] = Arrival(gain, operator, place)
                    n_logged += 1
        if log:
            self.graph.arrivals.truncate(self.graph.arrivals.size - (room + 1) + n_logged)
        self.n_changed = n_changed
        return self.budget.spend(2 * room)
