"""Lets a search's owner rule out paths, for reasons that the states do not show."""

import cython
from cython.cimports.goalward.search.state_space import StateSpace
from cython.cimports.goalward.support.native import i32


class Gate:
    def attach(self, space: StateSpace) -> i32:
        """Called once. It gives the node to start from, and may first add a path to it."""
        return 0

    def admits(self, node: i32) -> cython.bint:
        """Whether the search may go on from the node. It is asked just before each evaluation."""
        raise NotImplementedError
