"""Orders variables so that most arcs of the causal graph point forward (Helmert, JAIR 2006).

Some heuristics of other planners rely on that, and ignore the arcs that point back.
"""

from heapq import heapify, heappop, heappush

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, u64
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.task.variables import Variables


@cython.final
@cython.cclass
class CausalGraph:
    """An arc leads from a variable that an effect needs to one that it changes."""

    variables: Variables
    budget: Budget
    arcs: KeyTable
    # By arc.
    source: Ints
    target: Ints
    weight: Ints  # how many effects make it

    def __init__(self, variables: Variables, budget: Budget) -> None:
        self.variables, self.budget = variables, budget
        self.arcs = KeyTable(1, 0, budget)
        self.source, self.target, self.weight = Ints(), Ints(), Ints()
        task: Task = variables.task
        needed: Ints = Ints()
        changed: Ints = Ints()
        for action in range(task.n_actions):
            for index in range(task.n_effects(action)):
                effect = task.effect(action, index)
                self.list_variables(task.pre.of(action), effect.condition, needed)
                self.list_variables(effect.add, effect.delete, changed)
                budget.spend(20 + 10 * needed.size * changed.size)
                for source in needed.data[: needed.size]:
                    for target in changed.data[: changed.size]:
                        if source != target:
                            self.strengthen(source, target)

    @cython.cfunc
    def list_variables(self, facts: Row, more: Row, found: Ints) -> cython.int:
        """Those of the basic facts in the two rows."""
        found.assign(facts)
        found.push_all(more)
        kept: i32 = 0
        for fact in found.data[: found.size]:
            found.data[kept] = self.variables.variable_of.data[fact]
            kept += found.data[kept] >= 0
        found.truncate(kept)
        found.sort_unique()
        return 0

    @cython.cfunc
    def strengthen(self, source: i32, target: i32) -> cython.int:
        key: u64 = cython.cast(u64, source) << 32 | target
        arc = self.arcs.insert(cython.address(key))
        if arc == self.weight.size:
            self.source.push(source)
            self.target.push(target)
            self.weight.push(0)
        self.weight.data[arc] += 1
        return 0

    def components(self) -> list[int]:
        """By variable, its strongly connected component, in topological order (Kosaraju)."""
        size = self.variables.size
        finished = self.depth_first(self.source, self.target, list(range(size)))
        roots = [variable for tree in finished for variable in tree][::-1]
        component = [0] * size
        for number, tree in enumerate(self.depth_first(self.target, self.source, roots)):
            for variable in tree:
                component[variable] = number
        return component

    def depth_first(self, tails: Ints, heads: Ints, roots: list[int]) -> list[list[int]]:
        """For each root that is new, the new variables that it leads to, in post-order."""
        leaving: Lists = tails.grouped(self.variables.size)
        n_followed: Ints = Ints([-1] * self.variables.size)  # of its arcs; -1 until it is seen
        path: Ints = Ints()
        trees: list[list[int]] = []
        root: i32
        for root in roots:
            if n_followed.data[root] < 0:
                trees.append([])
                n_followed.data[root] = 0
                path.push(root)
            while path.size:
                self.budget.spend(10)
                last = path.data[path.size - 1]
                if n_followed.data[last] == leaving.length(last):
                    trees[-1].append(path.pop())
                    continue
                head = heads.data[leaving.of(last).data[n_followed.data[last]]]
                n_followed.data[last] += 1
                if n_followed.data[head] < 0:
                    n_followed.data[head] = 0
                    path.push(head)
        return trees

    def order(self) -> list[int]:
        """Within a component the goals come last, and next is always the least dependent."""
        size, component = self.variables.size, self.components()
        goals = {self.variables.variable_of[fact] for fact in self.variables.task.goal}
        leaving: Lists = self.source.grouped(size)
        dependence: Longs = Longs([0] * size)  # the weight of arcs from those still to come
        for arc in range(self.weight.size):
            dependence.data[self.target.data[arc]] += self.weight.data[arc]
        keys = [(component[v], v in goals, dependence[v], v) for v in range(size)]
        queue = list(keys)
        order: dict[int, None] = {}
        heapify(queue)
        while len(order) < size:
            variable: i32 = heappop(queue)[-1]
            if variable not in order:
                order[variable] = None
                arcs = leaving.of(variable)
                self.budget.spend(200 + 200 * arcs.size)
                for arc in arcs.data[: arcs.size]:
                    target = self.target.data[arc]
                    dependence.data[target] -= self.weight.data[arc]
                    if target not in order:
                        heappush(queue, (*keys[target][:2], dependence.data[target], target))
        return list(order)


def causal_order(variables: Variables, budget: Budget) -> list[int]:
    return CausalGraph(variables, budget).order()
