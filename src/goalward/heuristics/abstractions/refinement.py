"""Refines a Cartesian abstraction wherever its cheapest plan fails in the real task (CEGAR).

The goal distances are repaired after each split, not found anew (Seipp, von Allmen and Helmert
2020). The states that have lost their path are the *orphans*.
"""

import cython
from cython.cimports.goalward.heuristics.abstractions.boxes import Boxes
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.lookup_tables import next_branch
from cython.cimports.goalward.heuristics.abstractions.split_graph import (
    NO_ARC,
    SOMETIMES,
    SplitArc,
    SplitGraph,
)
from cython.cimports.goalward.support.bitsets import clear_words, has_bit, set_bit
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, Row
from cython.cimports.goalward.support.native import (
    INFINITE,
    i32,
    i32p,
    i64,
    i64p,
    lowest_bit,
    scramble,
    u64,
    u64p,
)
from cython.cimports.goalward.support.queues import Heap
from cython.cimports.goalward.task.task import PLAIN
from cython.cimports.libc.string import memcpy

# A split that would remove a flaw. Without a `fact`, it sets apart the values that `target` has.
Split = cython.struct(state=i32, variable=i32, fact=i32, target=i32, rank=u64)

NONE = cython.declare(i32, -1)
ORPHAN = cython.declare(i32, -2)  # in place of an arc
# Steps break ties between costs, so that no path has a free step and none runs in a circle.
STEPS_IN_COST = cython.declare(i64, 2**16)
DEAREST = cython.declare(i64, 2**30)
MOST_STATES = 40_000  # so that a pair of them fits in 31 bits


@cython.final
@cython.cclass
class GoalDistances:
    """Those of a SplitGraph's states, with a cheapest path from each."""

    graph: SplitGraph
    costs: i64p  # by action
    h: Longs  # by state
    first_step: Ints  # by state: an arc, NO_ARC or ORPHAN
    orphans: Ints
    queue: Heap

    def __init__(self, graph: SplitGraph, costs: Longs) -> None:
        self.graph, self.costs = graph, costs.data
        self.h, self.first_step, self.orphans, self.queue = Longs(), Ints(), Ints(), Heap()
        for state in range(graph.states.size):
            self.h.push(0)
            self.first_step.push(NO_ARC if graph.state(state).is_goal else ORPHAN)
            if not graph.state(state).is_goal:
                self.orphans.push(state)
        self.adopt_orphans()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def by_way_of(self, arc: cython.pointer[SplitArc]) -> i64:
        """The distance from its source, if its target's is known."""
        rest = self.h.data[arc.target]
        if rest == INFINITE or self.first_step.data[arc.target] == ORPHAN:
            return INFINITE
        return rest + min(self.costs[arc.action], DEAREST) * STEPS_IN_COST + 1

    @cython.cfunc
    def repair(self, state: i32, twin: i32) -> cython.int:
        """After a split. Nearest first, each state whose path broke looks for another as cheap."""
        graph, queue = self.graph, self.queue
        self.h.push(self.h.data[state])
        self.first_step.push(NO_ARC)
        h, first_step = self.h.data, self.first_step.data
        queue.push(h[state], 0, state)
        queue.push(h[state], 0, twin)
        while queue.size:
            suspect: i32 = queue.pop()
            if self.reconnect(suspect):
                continue
            first_step[suspect] = ORPHAN
            self.orphans.push(suspect)
            number = graph.state(suspect).first_in
            while number != NO_ARC:
                arc = graph.arc(number)
                if graph.counts(arc) and first_step[arc.source] == number:
                    queue.push(h[arc.source], 0, arc.source)
                number = arc.next_in
        return self.adopt_orphans()

    @cython.cfunc
    def reconnect(self, state: i32) -> cython.bint:
        number = self.graph.state(state).first_out
        n_tried: i64 = 0
        while number != NO_ARC and self.by_way_of(self.graph.arc(number)) != self.h.data[state]:
            number = self.graph.arc(number).next_out
            n_tried += 1
        self.first_step.data[state] = number
        self.graph.domain.budget.spend(40 + 8 * n_tried)
        return number != NO_ARC

    @cython.cfunc
    def adopt_orphans(self) -> cython.int:
        """Dijkstra's algorithm among the orphans, from the other states."""
        graph, queue, h, first_step = self.graph, self.queue, self.h.data, self.first_step.data
        n_arcs: i64 = 0
        for orphan in self.orphans.data[: self.orphans.size]:
            h[orphan], best = INFINITE, NO_ARC
            number = graph.state(orphan).first_out
            while number != NO_ARC:
                if (offer := self.by_way_of(graph.arc(number))) < h[orphan]:
                    h[orphan], best = offer, number
                number = graph.arc(number).next_out
                n_arcs += 1
            if best != NO_ARC:
                queue.push(h[orphan], best, orphan)
        while queue.size:
            step: i32 = queue.top().tie
            state: i32 = queue.pop()
            if first_step[state] != ORPHAN:
                continue
            first_step[state] = step
            number = graph.state(state).first_in
            while number != NO_ARC:
                arc = graph.arc(number)
                is_wanted = graph.counts(arc) and first_step[arc.source] == ORPHAN
                if is_wanted and (offer := self.by_way_of(arc)) < h[arc.source]:
                    h[arc.source] = offer
                    queue.push(offer, number, arc.source)
                number = arc.next_in
                n_arcs += 2
        for orphan in self.orphans.data[: self.orphans.size]:
            if first_step[orphan] == ORPHAN:
                first_step[orphan] = NO_ARC
        graph.domain.budget.spend(80 * self.orphans.size + 8 * n_arcs)
        self.orphans.clear()
        return 0


@cython.final
@cython.cclass
class Refiner:
    """One abstraction, from its first split to its last."""

    domain: FiniteDomain
    boxes: Boxes
    graph = cython.declare(SplitGraph, visibility="readonly")
    distances: GoalDistances
    seed: u64  # it breaks ties between splits
    pool: Pool
    wanted: u64p  # a box
    values: i32p  # by variable: the real state at hand
    successor: i32p
    chosen = cython.declare(Split)  # the best for the flaw at hand

    def __init__(self, domain: FiniteDomain, seed: u64) -> None:
        self.domain, self.boxes, self.seed = domain, domain.boxes, seed
        self.graph, self.pool = SplitGraph(domain), Pool()
        self.wanted = self.pool.words(self.boxes.words)
        self.values = self.pool.ints(domain.variables.size, 0)
        self.successor = self.pool.ints(domain.variables.size, 0)

    def aim_at_any(self, facts: list[int]) -> None:
        """Make the states that hold one of these facts the goals. Some state must hold none."""
        clear_words(self.wanted, self.boxes.words)
        for fact in facts:
            set_bit(self.wanted, self.boxes.bit_of_fact(fact))
        for variable in dict.fromkeys([self.domain.variables.variable_of[fact] for fact in facts]):
            goal = self.graph.split(0, variable, self.wanted)
            self.graph.state(goal).is_goal = True

    def aim_at_all(self, facts: list[int], most_arcs: i64) -> None:
        """Make the goals the states that hold all of these facts, or as many as the arcs allow.

        No two may share a variable.
        """
        goal: i32 = 0
        for fact in facts:
            goal = self.graph.split(goal, self.domain.variables.variable_of[fact], self.only(fact))
            if self.graph.arcs.size > most_arcs:
                break
        self.graph.state(goal).is_goal = True

    def refine(
        self, costs: Longs, starts: list[Ints], most_arcs: i64, stop: i64, from_last: bool
    ) -> None:
        """Remove a flaw on the way from each of the starts in turn: its first, or else its last."""
        graph, budget = self.graph, self.domain.budget
        self.distances = GoalDistances(graph, costs)
        waiting = list(starts)
        while waiting and graph.arcs.size < most_arcs and graph.states.size < MOST_STATES:
            start: Ints = waiting.pop(0)
            memcpy(self.values, start.data, start.size * cython.sizeof(i32))
            if budget.work < stop and self.find_flaw(from_last):
                split = self.chosen
                wanted = self.only(split.fact) if split.fact != NONE else self.like(split.target)
                self.distances.repair(split.state, graph.split(split.state, split.variable, wanted))
                waiting.append(start)

    @cython.cfunc
    @cython.exceptval(check=False)
    def only(self, fact: i32) -> u64p:
        clear_words(self.wanted, self.boxes.words)
        set_bit(self.wanted, self.boxes.bit_of_fact(fact))
        return self.wanted

    @cython.cfunc
    @cython.exceptval(check=False)
    def like(self, state: i32) -> u64p:
        memcpy(self.wanted, self.graph.box(state), self.boxes.words * cython.sizeof(u64))
        return self.wanted

    @cython.cfunc
    def find_flaw(self, goes_on: cython.bint) -> cython.bint:
        """Follow the abstract plan from `values`. If it `goes_on` after a flaw, it cheats there."""
        graph, h = self.graph, self.distances.h.data
        last = Split(NONE, NONE, NONE, NONE, 0)
        state = self.locate(self.values)
        while h[state] != INFINITE and not graph.state(state).is_goal:
            self.chosen.state = NONE
            arc = self.next_step(state)
            self.meet_preconditions(arc)
            self.apply(arc.action)
            state = self.locate(self.successor)
            if h[state] != h[arc.target]:  # another state that is as near would do as well
                self.enter_target(arc)
                state = arc.target
            self.values, self.successor = self.successor, self.values
            if self.chosen.state != NONE:
                last = self.chosen
                if not goes_on:
                    break
        self.chosen = last
        return last.state != NONE

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def locate(self, values: i32p) -> i32:
        branch: i32 = 0
        depth: i64 = 0
        while branch >= 0:
            branch = next_branch(self.graph.branches.data, branch, values)
            depth += 1
        self.domain.budget.spend(60 + 8 * depth + self.domain.variables.size // 8)
        return ~branch

    @cython.cfunc
    def next_step(self, state: i32) -> cython.pointer[SplitArc]:
        """The first arc of a cheapest path: one whose action really applies, if there is one."""
        graph, distances, pre = self.graph, self.distances, self.domain.task.pre
        planned = graph.arc(distances.first_step.data[state])
        if self.all_hold(pre.of(planned.action)):
            return planned
        number = graph.state(state).first_out
        while number != NO_ARC:
            self.domain.budget.spend(10)
            arc = graph.arc(number)
            is_cheapest = distances.by_way_of(arc) == distances.h.data[state]
            if is_cheapest and self.all_hold(pre.of(arc.action)):
                return arc
            number = arc.next_out
        return planned

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_false(self, fact: i32) -> cython.bint:
        """Derived facts are taken to hold."""
        variable = self.domain.variables.variable_of.data[fact]
        return variable >= 0 and self.values[variable] != self.domain.variables.value_of.data[fact]

    @cython.cfunc
    @cython.exceptval(check=False)
    def all_hold(self, facts: Row) -> cython.bint:
        for fact in facts.data[: facts.size]:
            if self.is_false(fact):
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def meet_preconditions(self, arc: cython.pointer[SplitArc]) -> cython.void:
        """Each that is false is a flaw, and is then made true."""
        variables, pre = self.domain.variables, self.domain.task.pre.of(arc.action)
        for fact in pre.data[: pre.size]:
            if self.is_false(fact):
                self.propose(arc.source, variables.variable_of.data[fact], fact, NONE)
                self.values[variables.variable_of.data[fact]] = variables.value_of.data[fact]

    @cython.cfunc
    def apply(self, action: i32) -> cython.int:
        memcpy(self.successor, self.values, self.domain.variables.size * cython.sizeof(i32))
        assignments, conditions = (
            self.domain.assignments_of(action),
            self.domain.task.effect_condition,
        )
        for assignment in assignments.data[: assignments.size]:
            if assignment.effect == PLAIN or self.all_hold(conditions.of(assignment.effect)):
                self.successor[assignment.variable] = assignment.value
        return self.domain.budget.spend(4 * assignments.size)

    @cython.cfunc
    def enter_target(self, arc: cython.pointer[SplitArc]) -> cython.int:
        """Each of the successor's values that the target lacks is a flaw, and is then replaced."""
        boxes, target = self.boxes, self.graph.box(arc.target)
        is_first = self.chosen.state == NONE  # a false precondition comes before these
        for variable in range(self.domain.variables.size):
            if not boxes.has(target, variable, self.successor[variable]):
                if is_first and not self.propose_conditions(arc, variable):
                    self.propose(arc.source, variable, NONE, arc.target)
                extent = boxes.extents[variable]
                word = extent.first_word
                while not target[word] & extent.mask:
                    word += 1
                position = 64 * word + lowest_bit(target[word] & extent.mask)
                self.successor[variable] = position - extent.first_bit
        return self.domain.budget.spend(3 * self.domain.variables.size)

    @cython.cfunc
    def propose_conditions(self, arc: cython.pointer[SplitArc], variable: i32) -> cython.bint:
        """Those that leave it open whether the variable changes. False if there are none."""
        assignments, found = self.domain.assignments_of(arc.action), False
        self.domain.budget.spend(assignments.size)
        for assignment in assignments.data[: assignments.size]:
            if assignment.variable == variable and assignment.effect != PLAIN:
                conditions = self.domain.task.effect_condition.of(assignment.effect)
                if self.graph.truth_in(arc.source, conditions) == SOMETIMES:
                    for fact in conditions.data[: conditions.size]:
                        tested = self.domain.variables.variable_of.data[fact]
                        found |= tested >= 0 and self.propose(arc.source, tested, fact, NONE)
        return found

    @cython.cfunc
    @cython.exceptval(check=False)
    def propose(self, state: i32, variable: i32, fact: i32, target: i32) -> cython.bint:
        """False if a half would be empty. The variable that is most refined already is chosen."""
        box, extent = self.graph.box(state), self.boxes.extents[variable]
        n_values = self.graph.n_values(state, variable)
        if fact != NONE:
            if n_values == 1 or not has_bit(box, self.boxes.bit_of_fact(fact)):
                return False
        else:
            other = self.graph.box(target)
            inside: u64 = 0
            outside: u64 = 0
            for word in range(extent.first_word, extent.end_word):
                inside |= box[word] & other[word] & extent.mask
                outside |= box[word] & ~other[word] & extent.mask
            if not inside or not outside:
                return False
        unrefined: u64 = (n_values << 12) // self.domain.variables.domain_size(variable)
        rank: u64 = unrefined << 32 | scramble(self.seed + variable) >> 32
        if self.chosen.state == NONE or rank < self.chosen.rank:
            self.chosen = Split(state, variable, fact, target, rank)
        return True
