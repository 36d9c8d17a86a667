"""Hands the shares of a pool from step to step (the *chaining* of Policella et al. 2004).

A step waits for those whose shares it takes, so the pool suffices however the times move later.
"""

import cython
from cython.cimports.goalward.support.buffers import Longs
from cython.cimports.goalward.support.native import INFINITE, i32, i64
from cython.cimports.goalward.temporal.scheduling.events import Borrowing, Events
from cython.cimports.goalward.temporal.scheduling.network import ORIGIN, Network

from goalward.temporal.scheduling import ticks

EPSILON = cython.declare(i64, ticks.EPSILON)


class Lender:
    def __init__(self, events: Events, network: Network) -> None:
        self.events, self.network = events, network
        self.newest, self.n_shares = Longs(), Longs([0])
        self.amount, self.point, self.older = Longs(), Longs(), Longs()

    def lend(self, loan: cython.pointer[Borrowing], start: i32, end: i32) -> cython.bint:
        """False if the step cannot wait so long."""
        network, lacking = self.network, loan.amount
        if loan.pool >= self.newest.size:
            self.newest.resize(loan.pool + 1, -1)
        if self.newest.data[loan.pool] < 0:
            self.give(loan.pool, self.events.capacity.data[loan.pool], ORIGIN)
        while lacking > 0:
            share = self.best_share(loan.pool, network.time(start))
            point: i32 = self.point.data[share]
            if point != ORIGIN and not network.order(point, start, EPSILON):
                return False
            taken = min(lacking, self.amount.data[share])
            network.assign(self.amount, share, self.amount.data[share] - taken)
            lacking -= taken
        self.give(loan.pool, loan.amount, end)
        return True

    def give(self, pool: i32, amount: i64, point: i32) -> cython.int:
        array: Longs
        share = self.n_shares.data[0]
        for array in (self.amount, self.point, self.older):
            array.resize(max(array.size, share + 1), 0)
        self.amount.data[share], self.point.data[share] = amount, point
        self.older.data[share] = self.newest.data[pool]
        self.network.assign(self.n_shares, 0, share + 1)
        return self.network.assign(self.newest, pool, share)

    def best_share(self, pool: i32, start: i64) -> i64:
        """The last to be free before the start or, failing that, the first to be free at all."""
        best: i64 = -1
        least_loss: i64 = INFINITE
        newer: i64 = -1
        share = self.newest.data[pool]
        while share >= 0:
            if self.amount.data[share]:
                time = self.network.time(self.point.data[share])
                loss = start - time if time < start else time
                if loss < least_loss:
                    best, least_loss = share, loss
            if self.amount.data[share] or newer < 0:
                newer = share
            else:  # it is used up, and leaves the list
                self.network.assign(self.older, newer, self.older.data[share])
            share = self.older.data[share]
        return best

    def free_from(self, loan: cython.pointer[Borrowing]) -> i64:
        """When enough of the pool is free."""
        first = self.newest.data[loan.pool] if loan.pool < self.newest.size else -1
        earliest: i64 = INFINITE if first >= 0 else 0
        share = first
        while share >= 0:
            time = self.network.time(self.point.data[share])
            free: i64 = 0
            other = first if time < earliest else -1
            while other >= 0:
                if self.network.time(self.point.data[other]) <= time:
                    free += self.amount.data[other]
                other = self.older.data[other]
            if time < earliest and free >= loan.amount:
                earliest = time
            share = self.older.data[share]
        return earliest
