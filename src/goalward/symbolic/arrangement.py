"""An order of the variables in which those that are tied to each other lie close together.

As in Gamer (Kissmann and Edelkamp 2011), random swaps lower the sum of their squared distances.
"""

import cython
from cython.cimports.goalward.search.dice import draw, shuffle
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool
from cython.cimports.goalward.support.native import i32, i64, i64p, u8p, u64

SWAPS_PER_PAIR = cython.declare(i64, 10)  # found by trial
MOST_SWAPS = cython.declare(i64, 500_000)  # in one try


@cython.final
@cython.cclass
class Arrangement:
    neighbours: Lists  # by variable
    budget: Budget
    dice: u64
    pool: Pool
    weights: u8p  # by pair of variables
    degree: i64p  # by variable: the sum of its weights
    pull: i64p  # by variable: the weighted sum of its neighbours' places
    place: Ints  # by variable

    def __init__(self, weights: list[dict[int, int]], budget: Budget, seed: u64) -> None:
        """By variable and neighbour, a weight below 256 that is the same both ways round."""
        size: i64 = len(weights)
        self.neighbours, self.budget, self.dice = Lists(weights), budget, seed << 32
        pool = self.pool = Pool()
        self.weights = pool.flags(size * size)
        self.degree, self.pull = pool.longs(size, 0), pool.longs(size, 0)
        self.place = Ints(range(size))
        for variable in range(size):
            budget.spend(100 * self.neighbours.length(variable))
            for other, weight in weights[variable].items():
                self.weights[variable * size + other] = weight
                self.degree[variable] += weight

    def try_again(self) -> tuple[int, list[int]]:
        """From a random order to a good one. Gives its sum of squares, and the order."""
        size, place = self.place.size, self.place.data
        shuffle(cython.address(self.dice), self.place.all())
        for variable in range(size):
            self.pull[variable] = 0
        for variable in range(size):
            self.pull_neighbours(variable, place[variable])
        for _ in range(min(SWAPS_PER_PAIR * size * size, MOST_SWAPS)):
            self.budget.spend(8)
            one = draw(cython.address(self.dice), size)
            other = draw(cython.address(self.dice), size)
            if self.strain(one, other) + self.strain(other, one) < 0:
                self.pull_neighbours(one, place[other] - place[one])
                self.pull_neighbours(other, place[one] - place[other])
                place[one], place[other] = place[other], place[one]
        squares: i64 = 0
        for variable in range(size):
            squares += place[variable] * (
                place[variable] * self.degree[variable] - self.pull[variable]
            )
        return squares, sorted(range(size), key=self.place.__getitem__)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def strain(self, variable: i32, other: i32) -> i64:
        """How much the squares of its distances grow if it changes places with the other."""
        old: i64 = self.place.data[variable]
        new: i64 = self.place.data[other]
        shared = self.weights[variable * self.place.size + other]  # that distance stays
        degree, pull = self.degree[variable] - shared, self.pull[variable] - shared * new
        return (new - old) * (degree * (new + old) - 2 * pull)

    @cython.cfunc
    def pull_neighbours(self, variable: i32, distance: i64) -> cython.int:
        others, weights = self.neighbours.of(variable), self.weights + variable * self.place.size
        for other in others.data[: others.size]:
            self.pull[other] += weights[other] * distance
        return self.budget.spend(others.size)
