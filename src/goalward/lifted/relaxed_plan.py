"""The relaxed plan that a regression has found, and how far it goes in the real task."""

from typing import Any

import cython
from cython.cimports.goalward.lifted.achievers import STEP_COST
from cython.cimports.goalward.lifted.ground_steps import GroundSteps
from cython.cimports.goalward.lifted.regression import NONE, Regression
from cython.cimports.goalward.lifted.rules import NO_SCHEMA, Rule
from cython.cimports.goalward.lifted.sparse_map import ABSENT, SparseMap
from cython.cimports.goalward.lifted.state import atom_of, opposite
from cython.cimports.goalward.lifted.tree import Tree
from cython.cimports.goalward.support.buffers import Ints, Lists, Row, has
from cython.cimports.goalward.support.native import i32, i64


def dependency_counts(task: Any) -> list[int]:
    """By predicate, how many others it can take to achieve one of its atoms."""
    uses: list[set[int]] = [set() for _ in task.predicates]
    for rule in task.rules:
        needed = {literal.predicate for literal in rule.conditions if not literal.is_fixed}
        for effect in rule.effects:
            if effect.positive:
                uses[effect.predicate] |= needed
    return [len(used.union(*[uses[other] for other in used])) for used in uses]


@cython.final
@cython.cclass
class RelaxedPlan:
    regression: Regression
    tree: Tree
    dependencies: Ints  # by predicate
    supporters: GroundSteps
    costs: Ints  # by supporter
    supporter: SparseMap  # by subgoal
    is_visited: Ints  # by supporter
    order: Ints  # the supporters that are actions, each after those that it needs
    steps: Lists  # by place in `order`
    n_needing: SparseMap  # by fact: how many steps that are still to be taken need it

    def __init__(self, regression: Regression, tree: Tree) -> None:
        self.regression, self.tree = regression, tree
        self.dependencies = Ints(dependency_counts(tree.state.task))
        self.supporters = GroundSteps(tree.state)
        self.costs, self.is_visited, self.order, self.steps = Ints(), Ints(), Ints(), Lists()
        self.supporter, self.n_needing = SparseMap(), SparseMap()

    def extract(self) -> int:
        """The regression must have reached a goal. Gives the number of steps."""
        self.collect()
        self.share()
        self.put_in_order()
        return self.order.size

    @cython.cfunc
    def collect(self) -> cython.int:
        self.supporters.clear()
        self.supporter.clear()
        self.costs.clear()
        self.support(self.regression.reached_fact)
        needs = self.supporters.needs.items
        place: i64 = 0
        while place < needs.size:
            self.support(needs.data[place])
            place += 1
        return 0

    @cython.cfunc
    def support(self, fact: i32) -> cython.int:
        found = self.regression.supporter.get(fact)
        if found != ABSENT and not self.supporter.has(fact):
            self.supporter.set(fact, self.costs.size)
            self.supporters.append(self.regression.supporters.of(found))
            self.costs.push(self.regression.costs.data[found])
        return 0

    @cython.cfunc
    def share(self) -> cython.int:
        """A supporter takes over the other subgoals that it gives, unless it may depend on them."""
        n_supported: Ints = Ints([1] * self.costs.size)
        for own in range(self.costs.size):
            gives = self.supporters.gives.of(own)
            for fact in gives.data[: gives.size]:
                other = self.supporter.get(fact)
                if other == ABSENT or not n_supported.data[own]:
                    continue
                if self.costs.data[own] - self.costs.data[other] < STEP_COST:
                    self.supporter.set(fact, own)
                    n_supported.data[own] += 1
                    n_supported.data[other] -= 1
        return 0

    @cython.cfunc
    def put_in_order(self) -> cython.int:
        """Depth-first from the goal, with each supporter listed when it is left."""
        self.order.clear()
        self.steps.clear()
        self.is_visited.clear()
        self.is_visited.resize(self.costs.size, False)
        path: Ints = Ints([self.supporter.get(self.regression.reached_fact)])
        while path.size:
            self.is_visited.data[path.data[path.size - 1]] = True
            below = self.most_involved(self.supporters.needs.of(path.data[path.size - 1]))
            if below == NONE:
                self.list_step(path.pop())
            else:
                path.push(below)
        return 0

    @cython.cfunc
    def most_involved(self, needs: Row) -> i32:
        """The unvisited supporter that is likeliest to undo the others, and so should go first.

        Loading a truck takes driving it, but not the other way round. Then the dearest is taken.
        """
        best: i32 = NONE
        most: i64 = -1
        for fact in needs.data[: needs.size]:
            supporter = self.supporter.get(fact)
            if supporter != ABSENT and not self.is_visited.data[supporter]:
                rank: i64 = self.dependencies.data[self.tree.state.predicate(atom_of(fact))]
                rank = rank << 32 | self.costs.data[supporter]
                if rank > most:
                    best, most = supporter, rank
        return best

    @cython.cfunc
    def list_step(self, supporter: i32) -> cython.int:
        row = self.supporters.rows.of(supporter)
        rule: Rule = self.supporters.rules[row.data[0]]
        if rule.schema != NO_SCHEMA:
            schema: Rule = self.supporters.rules[rule.schema]
            self.order.push(supporter)
            self.steps.push(rule.schema)
            self.steps.items.push_all(Row(row.data + 1, schema.n_variables))
            self.steps.end_row()
        return 0

    def preferred(self) -> list[int]:
        """The nodes that its applicable steps lead to."""
        steps, tree = self.steps, self.tree
        return [
            tree.child(steps.of(n)) for n in range(steps.size) if tree.matcher.allows(steps.of(n))
        ]

    def follow(self) -> bool:
        """Move through the tree by its steps while any applies (Vidal 2004). True if all did."""
        self.n_needing.clear()
        for supporter in self.order.data[: self.order.size]:
            self.count_needs(supporter, 1)
        left: Ints = Ints(range(self.order.size - 1, -1, -1))  # the first step is on top
        while left.size:
            place = self.choose(left)
            if place == NONE:
                return False
            self.count_needs(self.order.data[left.data[place]], -1)
            self.tree.move_to(self.tree.child(self.steps.of(left.data[place])))
            for later in range(place + 1, left.size):
                left.data[later - 1] = left.data[later]
            left.pop()
        return self.order.size > 0

    @cython.cfunc
    def choose(self, left: Ints) -> i32:
        """The first applicable step that spoils no other, or else the first applicable one."""
        first: i32 = NONE
        for place in range(left.size - 1, -1, -1):
            if self.tree.matcher.allows(self.steps.of(left.data[place])):
                if not self.spoils_another(self.order.data[left.data[place]]):
                    return place
                if first == NONE:
                    first = place
        return first

    @cython.cfunc
    def spoils_another(self, supporter: i32) -> cython.bint:
        gives = self.supporters.gives.of(supporter)
        self.count_needs(supporter, -1)
        spoils = False
        for fact in gives.data[: gives.size]:
            if self.n_needing.get(opposite(fact)) > 0 and not has(gives, opposite(fact)):
                spoils = True
        self.count_needs(supporter, 1)
        return spoils

    @cython.cfunc
    def count_needs(self, supporter: i32, change: i32) -> cython.int:
        needs = self.supporters.needs.of(supporter)
        for fact in needs.data[: needs.size]:
            self.n_needing.set(fact, max(self.n_needing.get(fact), 0) + change)
        return 0
