"""Looks for a plan that costs no more than a proved lower bound, and so is a cheapest one.

Where the heuristic is nearly perfect, A* goes deep at once, and may then spend for ever below one
bad choice. A *dive* follows one random path within the bound, and the next starts again from s0.
Every other dive prefers the successor that leaves fewest ways on (Warnsdorff's rule).
"""

import cython
from cython.cimports.goalward.heuristics.base import Heuristic
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.search.engine import Counts, Engine
from cython.cimports.goalward.search.pruning.stubborn_sets import StubbornSets
from cython.cimports.goalward.search.state_space import Link, StateSpace
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import INFINITE, i32, i64, u64

DiveNode = cython.struct(h=i64, is_valued=cython.char, is_visited=cython.char)

NO_CHOICE = cython.declare(i64, -1)
MOST_COMPARED = cython.declare(i64, 4)  # successors whose ways on are counted; not tuned


@cython.final
@cython.cclass
class Diving(Engine):
    """The bound is that of its counts, which another search raises. It never gives up."""

    dice: u64
    n_dives: i64
    node: i32  # where the dive has come to
    g: i64
    actions: Ints  # those that lead on from there within the bound
    children: Ints

    def __init__(
        self,
        transitions: Transitions,
        heuristic: Heuristic,
        counts: Counts,
        stubborn: StubbornSets | None = None,
        seed: int = 0,
    ) -> None:
        space = StateSpace(transitions, cython.sizeof(DiveNode), stubborn=stubborn)
        Engine.__init__(self, space, heuristic, counts)
        self.optimal = not self.task.is_rounded and not self.costs_vary()
        self.exhaustive = False
        self.dice = seed % 2**64
        self.actions, self.children = Ints(), Ints()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, node: i32) -> cython.pointer[DiveNode]:
        return cython.cast(cython.pointer[DiveNode], self.space.payload(node))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def step(self) -> cython.bint:
        space = self.space
        if self.transitions.is_goal(space.state(self.node)):
            assert not self.g or self.g <= self.counts.lower_bound
            return self.succeed(self.node)
        self.at(self.node).is_visited = True
        self.expand_within_bound(self.node, self.g)
        self.actions.assign(space.actions.all())
        self.children.assign(space.children.all())
        choice = self.choose()
        if choice == NO_CHOICE:
            self.budget.spend(100 + space.size())
            space.restart(self.transitions.initial)
            self.node, self.g, self.n_dives = 0, 0, self.n_dives + 1
        else:
            space.link(self.children.data[choice])[0] = Link(self.node, self.actions.data[choice])
            self.node = self.children.data[choice]
            self.g += self.task.cost.data[self.actions.data[choice]]
            self.counts.best_h = min(self.counts.best_h, self.at(self.node).h)
        return False

    @cython.cfunc
    def expand_within_bound(self, parent: i32, g: i64) -> cython.int:
        """Leave in the space's last expansion the unvisited children that may meet the bound."""
        self.space.expand(parent)
        actions, children = self.space.actions, self.space.children
        self.counts.expanded += 1
        self.counts.generated += children.size
        n_kept: i64 = 0
        for index in range(children.size):
            action, child = actions.data[index], children.data[index]
            node = self.at(child)
            if not node.is_valued:
                node.h, node.is_valued = self.heuristic.value(self.space.state(child)), True
                self.counts.evaluated += 1
            room = self.counts.lower_bound - g - self.task.cost.data[action]
            if node.h <= room and not node.is_visited and child != parent:
                actions.data[n_kept], children.data[n_kept] = action, child
                n_kept += 1
        actions.truncate(n_kept)
        children.truncate(n_kept)
        return 0

    @cython.cfunc
    @cython.exceptval(-2, check=False)
    def choose(self) -> i64:
        """A place in `children`. One from which no way leads on is never chosen."""
        count = self.children.size
        first = draw(cython.address(self.dice), count)
        choice: i64 = NO_CHOICE
        n_compared: i64 = 0
        fewest: i64 = INFINITE
        for offset in range(count):
            index = (first + offset) % count
            child = self.children.data[index]
            if self.transitions.is_goal(self.space.state(child)):
                return index
            self.expand_within_bound(child, self.g + self.task.cost.data[self.actions.data[index]])
            if n_ways := self.space.children.size:
                if n_ways < fewest:
                    choice, fewest = index, n_ways
                n_compared += 1
                if self.n_dives % 2 or n_compared == MOST_COMPARED:
                    break
        return choice
