"""A Cartesian abstraction while it is being refined (Seipp and Helmert 2018).

Each abstract state is a box, and splitting one shares its arcs out between the halves. Loops are
not stored. Derived conditions may always hold, so every real path has an abstract one.
"""

import cython
from cython.cimports.goalward.heuristics.abstractions.finite_domain import ANY, FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.split_graph import (
    ALWAYS,
    DROPPED,
    NEVER,
    NO_ARC,
    NO_BRANCH,
    SOMETIMES,
    SplitArc,
    SplitState,
    Truth,
)
from cython.cimports.goalward.support.bitsets import has_bit
from cython.cimports.goalward.support.buffers import Ints, Longs, Records, Row
from cython.cimports.goalward.support.native import copy_words, count_bits, i32, i64, u64p
from cython.cimports.goalward.task.task import PLAIN


class SplitGraph:
    """It starts with one state, which holds all real ones."""

    def __init__(self, domain: FiniteDomain) -> None:
        self.domain, self.boxes = domain, domain.boxes
        self.states = Records(cython.sizeof(SplitState))
        self.arcs = Records(cython.sizeof(SplitArc))
        self.box_words, self.branches = Longs(), Ints()
        self.states.claim(1)
        self.state(0)[0] = SplitState(NO_ARC, NO_ARC, NO_BRANCH, False)
        self.box_words.claim(self.boxes.words)
        copy_words(self.box(0), self.boxes.everything, self.boxes.words)

    def split(self, state: i32, variable: i32, wanted: u64p) -> i32:
        """Move the variable's values that are in the box `wanted` to a new state, and give that."""
        twin: i32 = self.states.size
        self.states.claim(1)
        self.state(twin)[0] = SplitState(NO_ARC, NO_ARC, NO_BRANCH, False)
        self.box_words.claim(self.boxes.words)
        rest, part, extent = self.box(state), self.box(twin), self.boxes.extents[variable]
        copy_words(part, rest, self.boxes.words)
        for word in range(extent.first_word, extent.end_word):
            rest[word] &= ~(wanted[word] & extent.mask)
            part[word] &= wanted[word] | ~extent.mask
        assert self.n_values(state, variable) and self.n_values(twin, variable)
        self.add_leaf(state, twin, variable)
        self.share_incoming(state, twin, variable)
        self.share_outgoing(state, twin, variable)
        self.connect_halves(state, twin, variable)
        return twin

    def add_leaf(self, state: i32, twin: i32, variable: i32) -> cython.int:
        """The state's branch serves for both if it tests this variable."""
        branches, variables = self.branches, self.domain.variables
        parent = branch = self.state(state).branch
        if parent == NO_BRANCH or branches.data[parent] != variable:
            branch = branches.size
            branches.push(variable)
            branches.resize(branches.size + variables.domain_size(variable), ~state)
            if parent != NO_BRANCH:
                for value in range(variables.domain_size(branches.data[parent])):
                    if branches.data[parent + 1 + value] == ~state:
                        branches.data[parent + 1 + value] = branch
        for value in range(variables.domain_size(variable)):
            if self.boxes.has(self.box(twin), variable, value):
                branches.data[branch + 1 + value] = ~twin
        self.state(state).branch = self.state(twin).branch = branch
        return self.domain.budget.spend(
            100 + self.boxes.words + 4 * variables.domain_size(variable)
        )

    def share_incoming(self, state: i32, twin: i32, variable: i32) -> cython.int:
        """An arc keeps its number with one of the halves."""
        number, self.state(state).first_in = self.state(state).first_in, NO_ARC
        n_shared: i64 = 0
        while number != NO_ARC:
            arc = self.arc(number)[0]
            if self.counts(cython.address(arc)):
                target = state
                if self.may_lead(arc.source, arc.action, twin, variable):
                    if self.may_lead(arc.source, arc.action, state, variable):
                        self.add_arc(arc.source, arc.action, twin)
                    else:
                        target = twin
                self.arc(number).target = target
                self.arc(number).next_in = self.state(target).first_in
                self.state(target).first_in = number
            number = arc.next_in
            n_shared += 1
        return self.domain.budget.spend(40 * n_shared)

    def share_outgoing(self, state: i32, twin: i32, variable: i32) -> cython.int:
        number, self.state(state).first_out = self.state(state).first_out, NO_ARC
        n_shared: i64 = 0
        while number != NO_ARC:
            arc = self.arc(number)[0]
            source = state if self.keeps_arc(state, arc.action, arc.target, variable) else DROPPED
            if self.keeps_arc(twin, arc.action, arc.target, variable):
                if source == DROPPED:
                    source = twin
                else:
                    self.add_arc(twin, arc.action, arc.target)
            self.arc(number).source = source
            if source != DROPPED:
                self.arc(number).next_out = self.state(source).first_out
                self.state(source).first_out = number
            number = arc.next_out
            n_shared += 1
        return self.domain.budget.spend(50 * n_shared)

    def connect_halves(self, state: i32, twin: i32, variable: i32) -> cython.int:
        """Add the arcs between them, which were loops."""
        boxes, changes = self.boxes, self.domain.changes_to(variable)
        for source in (state, twin):
            target: i32 = state + twin - source
            start, end = self.box(source), self.box(target)
            for change in changes.data[: changes.size]:
                if (
                    (change.after == ANY or boxes.has(end, variable, change.after))
                    and (change.before == ANY or boxes.has(start, variable, change.before))
                    and self.has_arc(source, change.action, target)
                ):
                    self.add_arc(source, change.action, target)
        return self.domain.budget.spend(5 * changes.size)

    def add_arc(self, source: i32, action: i32, target: i32) -> cython.int:
        start, end = self.state(source), self.state(target)
        arc = cython.cast(cython.pointer[SplitArc], self.arcs.claim(1))
        arc[0] = SplitArc(source, target, action, start.first_out, end.first_in)
        start.first_out = end.first_in = self.arcs.size - 1
        return 0

    def has_arc(self, source: i32, action: i32, target: i32) -> cython.bint:
        """The two boxes must agree on all variables that the action does not assign to."""
        self.domain.budget.spend(15)
        if not self.boxes.may_apply_in(self.box(source), action):
            return False
        assignments = self.domain.assignments_of(action)
        for assignment in assignments.data[: assignments.size]:
            self.domain.budget.spend(5 + assignments.size // 2)
            if not self.may_lead(source, action, target, assignment.variable):
                return False
        return True

    def keeps_arc(self, source: i32, action: i32, target: i32, variable: i32) -> cython.bint:
        """Whether an arc still leaves the source, now that this has lost values of the variable."""
        task, boxes, box = self.domain.task, self.boxes, self.box(source)
        extent = boxes.extents[variable]
        for word in range(extent.first_word, extent.end_word):
            if box[word] & boxes.allowed(action, word) & extent.mask:
                break
        else:
            return False
        if not self.may_lead(source, action, target, variable):
            return False
        if task.has_effects(action):
            assignments = self.domain.assignments_of(action)
            self.domain.budget.spend(5 * assignments.size)
            for assignment in assignments.data[: assignments.size]:
                if self.domain.depends_on(assignment.effect, variable) and not self.may_lead(
                    source, action, target, assignment.variable
                ):
                    return False
        return True

    def may_lead(self, source: i32, action: i32, target: i32, variable: i32) -> cython.bint:
        """Whether the action can leave the variable with a value that the target has."""
        boxes, assignments = self.boxes, self.domain.assignments_of(action)
        start, end = self.box(source), self.box(target)
        for index in range(assignments.size - 1, -1, -1):  # the last one wins
            assignment = assignments.data[index]
            if assignment.variable == variable:
                truth = ALWAYS
                if assignment.effect != PLAIN:
                    conditions = self.domain.task.effect_condition.of(assignment.effect)
                    truth = self.truth_in(source, conditions)
                if truth != NEVER and boxes.has(end, variable, assignment.value):
                    return True
                if truth == ALWAYS:
                    return False
        extent = boxes.extents[variable]
        for word in range(extent.first_word, extent.end_word):
            if start[word] & end[word] & boxes.allowed(action, word) & extent.mask:
                return True
        return False

    def truth_in(self, state: i32, conditions: Row) -> Truth:
        truth = ALWAYS
        for fact in conditions.data[: conditions.size]:
            variable = self.domain.variables.variable_of.data[fact]
            if variable >= 0 and not has_bit(self.box(state), self.boxes.bit_of_fact(fact)):
                return NEVER
            if variable < 0 or self.n_values(state, variable) > 1:
                truth = SOMETIMES
        return truth

    def n_values(self, state: i32, variable: i32) -> i32:
        extent = self.boxes.extents[variable]
        count: i32 = 0
        for word in range(extent.first_word, extent.end_word):
            count += count_bits(self.box(state)[word] & extent.mask)
        return count
