"""The goals that a search has yet to reach one by one, and the choice of the next."""

from collections.abc import Mapping

import cython
from cython.cimports.goalward.heuristics.landmarks.reasonable_orders import ReasonableOrders
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.native import i32, i64, i64p

WAITING = cython.declare(i64, 1 << 32)  # for one goal, which outweighs any urgency


def goal_orders(transitions: Transitions) -> dict[int, list[int]]:
    """For each goal, those that should wait for it."""
    orders: ReasonableOrders = ReasonableOrders(transitions.task)
    return {goal: list(orders.undone_by(goal)) for goal in transitions.task.goal}


class OpenGoals:
    def __init__(self, transitions: Transitions, urgency: Mapping[int, int]) -> None:
        self.goals = Ints(transitions.task.goal)
        self.later = transitions.shared(goal_orders)
        self.rank = Longs()
        self.rank.resize(transitions.task.n_facts, 0)
        for goal, waiting in self.later.items():
            self.rank.data[goal] -= urgency.get(goal, 0)
            for other in waiting:
                self.rank.data[other] += WAITING

    def place_of_nearest(self, cost: i64p) -> i64:
        """Of the goals that wait for the fewest others, the most urgent and then the cheapest."""
        goals, rank = self.goals.data, self.rank.data
        best: i64 = 0
        for place in range(self.goals.size):
            lead = rank[goals[best]] - rank[goals[place]]
            if lead > 0 or (lead == 0 and cost[goals[place]] < cost[goals[best]]):
                best = place
        return best

    def take_nearest(self, cost: i64p) -> i32:
        goals, best = self.goals.data, self.place_of_nearest(cost)
        goal = goals[best]
        goals[best] = goals[self.goals.size - 1]
        self.goals.pop()
        return goal

    def put_back(self, goal: i32) -> None:
        """It goes after all the others."""
        self.rank.data[goal] = 1 + max([self.rank.data[other] for other in self.goals], default=0)
        self.goals.push(goal)

    def note_reached(self, goal: i32) -> cython.int:
        for waiting in self.later[goal]:
            self.rank.data[waiting] -= WAITING
        return 0
