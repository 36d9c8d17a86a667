"""One cost partitioning, as its tables, and the account of the costs that it has not used."""

import cython
from cython.cimports.goalward.heuristics.abstractions.columns import NO_PERIMETER
from cython.cimports.goalward.heuristics.abstractions.greedy_order import RatedAbstraction
from cython.cimports.goalward.support.buffers import Ints, Longs
from cython.cimports.goalward.support.native import INFINITE, i64, i64p
from cython.cimports.libc.string import memcpy

LARGEST_ENTRY = cython.declare(i64, 2**31 - 1)


class Column:
    """A table for each abstraction that got anything. Their entries may be added."""

    def __init__(self) -> None:
        self.tables, self.values = {}, Longs()

    def add(self, rated: RatedAbstraction, distances: Longs) -> cython.bint:
        """Add the finite distances to the abstraction's table. False if they are all 0."""
        for h in distances.data[: distances.size]:
            if 0 < h < INFINITE:
                break
        else:
            return False
        table: Ints = self.tables.setdefault(rated, Ints())
        table.resize(distances.size, 0)
        for state in range(distances.size):
            if distances.data[state] != INFINITE:
                table.data[state] = min(table.data[state] + distances.data[state], LARGEST_ENTRY)
        return True

    def evaluate(self, alive: Ints, n_samples: i64) -> i64:
        """Fill `values`, with 0 for the samples that are not alive. Give the work."""
        rated: RatedAbstraction
        table: Ints
        self.values.clear()
        self.values.resize(n_samples, 0)
        for rated, table in self.tables.items():
            for sample in alive.data[: alive.size]:
                self.values.data[sample] += table.data[rated.sampled.data[sample]]
        return len(self.tables) * (50 + 2 * alive.size)

    def lift(self, best: Longs) -> tuple[int, int]:
        """By how much it exceeds these values of the samples, and on how many."""
        total: i64 = 0
        count: i64 = 0
        for sample in range(best.size):
            total += max(self.values.data[sample] - best.data[sample], 0)
            count += self.values.data[sample] > best.data[sample]
        return total, count

    def raise_to(self, best: Longs) -> cython.void:
        for sample in range(best.size):
            best.data[sample] = max(best.data[sample], self.values.data[sample])


class Ledger:
    """A column is admissible if its tables' saturated costs leave no action overdrawn."""

    def __init__(self, costs: Longs) -> None:
        self.remaining, self.distances = Longs(), Longs()
        self.remaining.resize(costs.size, 0)
        self.reset(costs)

    def reset(self, costs: Longs) -> cython.void:
        if costs.size:
            memcpy(self.remaining.data, costs.data, costs.size * cython.sizeof(i64))

    def saturate(self, rated: RatedAbstraction, column: Column, perimeter: i64) -> i64:
        """Let the abstraction take what it can use, and give the `perimeter` sample's distance.

        Distances beyond that are cut down to it (Seipp and Helmert 2019).
        """
        distances = self.distances
        rated.abstraction.goal_distances(self.remaining.data, distances)
        most: i64 = 0
        if perimeter != NO_PERIMETER:
            most = distances.data[rated.sampled.data[perimeter]]
            for state in range(distances.size):
                if distances.data[state] != INFINITE:
                    distances.data[state] = min(distances.data[state], most)
        if column.add(rated, distances):
            rated.abstraction.subtract_saturated_costs(distances, self.remaining.data)
        return most

    def book(self, rated: RatedAbstraction, table: Ints, sign: i64) -> i64p:
        """Add or subtract what the table needs. Give that by label, in scratch space."""
        abstraction, distances = rated.abstraction, self.distances
        distances.clear()
        distances.claim(table.size)
        for state in range(table.size):
            is_dead = rated.distances.data[state] == INFINITE
            distances.data[state] = INFINITE if is_dead else table.data[state]
        needed = abstraction.saturated_costs(distances)
        actions, label_of = abstraction.actions.all(), abstraction.label_of.data
        for index in range(actions.size):
            self.remaining.data[actions.data[index]] += sign * needed[label_of[index]]
        return needed

    def overdrawn(self) -> i64:
        """An action whose remaining cost is negative, or -1."""
        for action in range(self.remaining.size):
            if self.remaining.data[action] < 0:
                return action
        return -1
