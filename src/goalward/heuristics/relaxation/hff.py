"""h_FF (Hoffmann and Nebel 2001): the cost of a relaxed plan read off the planning graph.

Each fact is supported by the easiest of the operators that reach it first, so these are h_max's
supporters. One pass backwards over the graph's layers marks the relaxed plans of all its lanes.
"""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.heuristics.relaxation.exploration import Exploration
from cython.cimports.goalward.heuristics.relaxation.planning_graph import (
    ArrivalPointer,
    PlanningGraph,
)
from cython.cimports.goalward.heuristics.relaxation.relaxed_task import RelaxedTask
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.bitsets import clear_words, without_lowest
from cython.cimports.goalward.support.buffers import Ints, Row, has
from cython.cimports.goalward.support.native import (
    INFINITE,
    bit,
    capped_sum,
    i32,
    i64,
    i64p,
    lowest_bit,
    u64,
    u64p,
)

from goalward.heuristics.pricing import Pricing
from goalward.heuristics.promises import Promises
from goalward.heuristics.relaxation.operator_merging import merged_task
from goalward.task.features import Features


@cython.final
@cython.cclass
class FFHeuristic(Heuristic):
    relaxed: RelaxedTask
    exploration: Exploration
    graph: PlanningGraph
    needed: u64p  # by fact: the lanes whose plans want a supporter for it
    used: u64p  # by action: the lanes whose plans have it
    plan: Ints  # the actions used in any lane, last first
    supporters: Ints  # the operators of a single state's plan

    promises = Promises(Features.NUMERIC)

    def __init__(self, transitions: Transitions, pricing: Pricing = Pricing.COSTS) -> None:
        Heuristic.__init__(self, transitions)
        if pricing is not Pricing.COSTS:
            self.unit = None
        self.relaxed = merged_task(transitions, pricing)
        self.exploration = Exploration(transitions, pricing)
        self.graph = PlanningGraph(self.relaxed, self.budget)
        self.needed = self.pool.words(self.relaxed.n_facts)
        self.used = self.pool.words(self.task.n_actions)
        self.plan, self.supporters = Ints(), Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def evaluate(self, states: u64p, count: i32, values: i64p) -> cython.int:
        self.graph.clear()
        solvable = self.exploration.run(states, count, values, self.graph)
        self.mark_plans(solvable, count == 1)
        for lane in range(count):
            values[lane] = 0 if solvable & bit(lane) else INFINITE
        for action in self.plan.data[: self.plan.size]:
            cost, lanes = self.relaxed.cost.data[action], self.used[action]
            while lanes:
                values[lowest_bit(lanes)] = capped_sum(values[lowest_bit(lanes)], cost)
                lanes = without_lowest(lanes)
        return self.budget.spend(self.relaxed.n_facts // 2 + count * self.plan.size // 4)

    @cython.cfunc
    def mark_plans(self, solvable: u64, is_single: cython.bint) -> cython.int:
        while self.plan.size:
            self.used[self.plan.pop()] = 0
        self.supporters.clear()
        needed, added = self.needed, self.relaxed.add.items.data
        clear_words(needed, self.relaxed.n_facts)
        self.need(self.relaxed.goal.all(), solvable)
        graph = self.graph
        for layer in range(graph.layers.size - 1, 0, -1):
            graph.choose_supporters(layer, needed)
            supporters = cython.cast(ArrivalPointer, graph.supporters.memory)
            for index in range(graph.supporters.size - 1, -1, -1):
                arrival = supporters + index
                lanes = arrival.lanes & needed[added[arrival.place]]
                if lanes:
                    self.support(arrival.operator, arrival.place, lanes)
                    self.need(self.relaxed.pre.of(arrival.operator), lanes)
                    if is_single:
                        self.supporters.push(arrival.operator)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def support(self, operator: i32, place: i32, lanes: u64) -> cython.int:
        """Of a merged operator's actions, prefer one that adds another needed fact as well."""
        added, adder = self.relaxed.add.items.data, self.relaxed.add_action.data
        for other in range(place + 1, self.relaxed.add.end(operator)):
            both = lanes & self.needed[added[other]]
            if both and adder[other] != adder[place] and self.adds(adder[other], added[place]):
                self.use(adder[other], both)
                lanes &= ~both
        return self.use(adder[place], lanes) if lanes else 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def adds(self, action: i32, fact: i32) -> cython.bint:
        return action != self.relaxed.free_action and has(self.task.add.of(action), fact)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def need(self, facts: Row, lanes: u64) -> cython.void:
        needed = self.needed
        for fact in facts.data[: facts.size]:
            needed[fact] |= lanes

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def use(self, action: i32, lanes: u64) -> cython.int:
        if action == self.relaxed.free_action:
            return 0
        if not self.task.has_effects(action):
            # Whatever else the action adds needs no supporter of its own.
            adds, needed = self.task.add.of(action), self.needed
            for fact in adds.data[: adds.size]:
                needed[fact] &= ~lanes
        if not self.used[action]:
            self.plan.push(action)
        self.used[action] |= lanes
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advise(self, state: u64p, preferred: Ints, subgoals: Ints) -> i64:
        value = self.value(state)
        self.preferred_in(0, preferred)
        subgoals.clear()
        if value != INFINITE:
            self.list_subgoals(subgoals)
        return value

    @cython.cfunc
    def list_subgoals(self, subgoals: Ints) -> cython.int:
        """List the false facts that a single state's plan needs, in the order of their arrival."""
        # Marking the plan has unmarked what its actions add.
        self.need(self.relaxed.goal.all(), bit(0))
        for operator in self.supporters.data[: self.supporters.size]:
            self.need(self.relaxed.pre.of(operator), bit(0))
        arrivals = cython.cast(ArrivalPointer, self.graph.arrivals.memory)
        for arrival in arrivals[: self.graph.arrivals.size]:
            fact = self.relaxed.add.items.data[arrival.place]
            if self.needed[fact] and fact < self.task.n_facts:
                self.needed[fact] = 0
                subgoals.push(fact)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def preferred_in(self, lane: i32, actions: Ints) -> cython.int:
        actions.clear()
        for index in range(self.plan.size - 1, -1, -1):
            action = self.plan.data[index]
            if self.used[action] & bit(lane):
                actions.push(action)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def gains_from_batches(self) -> cython.bint:
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def advises_on_batches(self) -> cython.bint:
        return True
