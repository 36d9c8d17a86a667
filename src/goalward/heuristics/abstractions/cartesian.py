"""A Cartesian abstraction that is no longer refined: a decision tree, and a compact graph."""

from typing import Any

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import Abstraction, IncomingArc
from cython.cimports.goalward.heuristics.abstractions.lookup_tables import Tables, next_branch
from cython.cimports.goalward.heuristics.abstractions.split_graph import SplitGraph
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.interning import Interner
from cython.cimports.goalward.support.native import i32, i32p, i64
from cython.cimports.goalward.task.variables import Variables


@cython.final
@cython.cclass
class CartesianAbstraction(Abstraction):
    variables: Variables
    branches: Ints

    def __init__(self, graph: SplitGraph) -> None:
        Abstraction.__init__(self, graph.domain.budget, graph.domain.queue, 0)
        self.variables, self.branches = graph.domain.variables, graph.branches
        self.n_states = graph.states.size
        for state in range(self.n_states):
            if graph.state(state).is_goal:
                self.goals.push(state)
        self.label_arcs(graph)

    @cython.cfunc
    def label_arcs(self, graph: SplitGraph) -> cython.int:
        """Actions that have the same arcs share a label."""
        n_actions = graph.domain.task.n_actions
        action_of: Ints = Ints()
        for number in range(graph.arcs.size):
            arc = graph.arc(number)
            action_of.push(arc.action if graph.counts(arc) else n_actions)
        by_action = action_of.grouped(n_actions + 1)
        self.budget.spend(5000 + 4 * n_actions + 60 * graph.arcs.size)
        labels: Interner = Interner(self.budget)
        ends: Ints = Ints()  # those of an arc, as one number
        arcs: Records = Records(cython.sizeof(IncomingArc))
        targets: Ints = Ints()
        self.actions, self.label_of = Ints(), Ints()
        for action in range(n_actions):
            numbers = by_action.of(action)
            if not numbers.size:
                continue
            ends.clear()
            for number in numbers.data[: numbers.size]:
                ends.push(graph.arc(number).source * self.n_states + graph.arc(number).target)
            ends.sort_unique()
            label = labels.intern(ends, 0)
            self.actions.push(action)
            self.label_of.push(label)
            if label == self.n_labels:
                self.n_labels += 1
                for pair in ends.data[: ends.size]:
                    kept = cython.cast(cython.pointer[IncomingArc], arcs.claim(1))
                    kept[0] = IncomingArc(pair // self.n_states, label)
                    targets.push(pair % self.n_states)
        return self.store_arcs(arcs, targets)

    @cython.cfunc
    @cython.exceptval(check=False)
    def abstract_state(self, values: i32p) -> i32:
        branch: i32 = 0
        while branch >= 0:
            branch = next_branch(self.branches.data, branch, values)
        return ~branch

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def write(self, tables: Any, row_of: Ints) -> cython.int:
        own: Tables = tables
        written: dict[int, int] = {}  # by branch: what stands for it in the tables
        starts = []
        branch: i32 = 0
        while branch < self.branches.size:
            starts.append(branch)
            branch += 1 + self.variables.domain_size(self.branches.data[branch])
        for branch in reversed(starts):  # children lie behind their parents
            variable, first = self.branches.data[branch], own.branches.size
            own.branches.push(variable)
            decides: cython.bint = False
            for value in range(self.variables.domain_size(variable)):
                child = self.branches.data[branch + 1 + value]
                own.branches.push(written[child] if child >= 0 else ~row_of.data[~child])
                decides |= own.branches.data[first + 1 + value] != own.branches.data[first + 1]
            written[branch] = first if decides else own.branches.data[first + 1]
            if not decides:
                own.branches.truncate(first)
        own.roots.push(written[0])
        return self.budget.spend(150 * len(starts) + 5 * self.branches.size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def size(self) -> i64:
        return Abstraction.size(self) + self.branches.size
