"""A search tree whose nodes hold only what their step changed. One state walks between them.

Nodes are told apart by a hash of 64 bits. A collision could hide a state, which costs nothing
here, as these searches prove nothing.
"""

from collections.abc import Sequence

import cython
from cython.cimports.goalward.lifted.matcher import Matcher, emptied
from cython.cimports.goalward.lifted.state import NO_GOAL, mix
from cython.cimports.goalward.lifted.tree import NO_NODE
from cython.cimports.goalward.support.buffers import Ints, Lists, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i64


class Tree:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.state = matcher, matcher.state
        self.codes = KeyTable(1, 0, matcher.budget)
        self.parents, self.way_down = Ints(), Ints()
        self.steps, self.changes = Lists(), Lists()
        self.past_steps: list[Sequence[int]] = []
        self.past_changes = Ints()
        self.restart()

    def commit(self) -> None:
        """Make this node the root, for good."""
        self.last_commit = self.past_changes.size
        for node in self._nodes_to_here():
            self.past_steps.append(self.steps[node])
            self.past_changes.push_all(self.changes.of(node))
        self.restart()

    def undone_goals(self) -> list[int]:
        """The places of the goals that the last commit has touched, and left false."""
        state, changes = self.state, self.past_changes
        return [
            state.status(atom).goal[state.status(atom).is_true]
            for atom in changes.data[self.last_commit : changes.size]
            if state.status(atom).goal[state.status(atom).is_true] != NO_GOAL
        ]

    def rewind(self) -> None:
        """Go back to the initial state, and make that the root."""
        self.move_to(0)
        while self.past_changes.size:
            self.state.flip(self.past_changes.pop())
        self.past_steps = []
        self.restart()

    def restart(self) -> cython.int:
        """Forget all nodes. The state as it is becomes the root, node 0."""
        self.codes = emptied(self.codes)
        self.parents.clear()
        self.steps.clear()
        self.changes.clear()
        self.here = self.codes.insert(cython.address(self.state.code))
        self.parents.push(NO_NODE)
        self.steps.end_row()
        return self.changes.end_row()

    def look(self, step: Row) -> i32:
        """The node that the step leads to from here, or NO_NODE. The matcher has its changes."""
        self.matcher.find_changes(step)
        self.code = self.state.code
        for atom in self.matcher.changes.data[: self.matcher.changes.size]:
            self.code ^= mix(0, atom)
        self.matcher.budget.spend(40)
        return self.codes.find(cython.address(self.code))

    def add(self, step: Row) -> i32:
        """Make the node for the step that was last looked at."""
        self.parents.push(self.here)
        self.steps.items.push_all(step)
        self.steps.end_row()
        self.changes.append(self.matcher.changes)
        self.matcher.budget.spend(60)
        return self.codes.insert(cython.address(self.code))

    def child(self, step: Row) -> i32:
        node = self.look(step)
        return self.add(step) if node == NO_NODE else node

    def children(self, most: i64) -> list[int]:
        """The nodes that applicable steps lead to, with at most so many for each schema."""
        self.matcher.find_applicable(most)
        steps = self.matcher.steps
        return [self.child(steps.of(number)) for number in range(steps.size)]

    def move_to(self, node: i32) -> cython.int:
        """Up to the common ancestor and down again. A parent's number is below its children's."""
        while node != self.here:
            if node > self.here:
                self.way_down.push(node)
                node = self.parents.data[node]
            else:
                self.cross(self.here)
                self.here = self.parents.data[self.here]
        while self.way_down.size:
            self.here = self.way_down.pop()
            self.cross(self.here)
        return 0

    def cross(self, node: i32) -> cython.int:
        """Go from the node's parent to it, or back."""
        changes = self.changes.of(node)
        for atom in changes.data[: changes.size]:
            self.state.flip(atom)
        return 0

    def path(self) -> list[Sequence[int]]:
        """The steps from the initial state to here."""
        return self.past_steps + [self.steps[node] for node in self._nodes_to_here()]

    def _nodes_to_here(self) -> list[int]:
        nodes = []
        node = self.here
        while node:
            nodes.append(node)
            node = self.parents.data[node]
        return nodes[::-1]
