"""Improves a cost partitioning by local search, a few abstractions at a time.

In a *trade*, a suitor and those that hold costs that it wants give back all that they have, and
take again with the suitor first. The trade stands unless the samples lose by it. A new order must
get all parts of a task right at once, whereas trades keep each gain.
"""

import random

import cython
from cython.cimports.goalward.heuristics.abstractions.columns import NO_PERIMETER, Column, Ledger
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.greedy_order import RatedAbstraction
from cython.cimports.goalward.support.buffers import Ints
from cython.cimports.goalward.support.native import i64

# Found by trial.
MOST_RIVALS = 5  # that a suitor takes on
N_BYSTANDERS = 2  # abstractions from outside the column, which may take what is left over
LARGEST_TRADE = 12

TAKE, GIVE_BACK = -1, 1


@cython.final
@cython.cclass
class Trader:
    """It works for a *focus* sample, which counts as much as all others of its `cluster`."""

    domain: FiniteDomain
    rng: random.Random
    cluster: Ints  # samples; the first is the focus
    column: Column
    ledger: Ledger  # what the column leaves
    released: Ledger  # what it leaves without those of the trade at hand
    trial: Ledger
    holders: list[RatedAbstraction | None]  # by action: the last to take some of its cost

    def __init__(self, domain: FiniteDomain, rng: random.Random, cluster: Ints) -> None:
        self.domain, self.rng, self.cluster, self.column = domain, rng, cluster, Column()
        self.ledger, self.released = Ledger(domain.costs), Ledger(domain.costs)
        self.trial, self.holders = Ledger(domain.costs), [None] * domain.costs.size

    def improved(self, start: Column, rated: list[RatedAbstraction], stop: i64) -> Column | None:
        """A copy, after trades until the budget's work passes `stop`.

        None if an action was overdrawn, as can happen where distances are capped at 32 bits.
        """
        each: RatedAbstraction
        suitors = [each for each in rated if each.value(self.cluster.data[0])]
        self.take_in(start)
        while self.ledger.overdrawn() < 0:
            if not suitors or self.domain.budget.work >= stop:
                return self.column
            self.domain.budget.spend(6000 + 2 * self.domain.costs.size)
            parties = self.parties(self.rng.choice(suitors))
            for each in self.rng.choices(suitors, k=N_BYSTANDERS):
                if each not in self.column.tables and each not in parties:
                    parties.append(each)
            if self.release(parties):
                self.trade([parties[0], *self.rng.sample(parties[1:], len(parties) - 1)])
        return None

    @cython.cfunc
    def take_in(self, part: Column) -> cython.int:
        rated: RatedAbstraction
        for rated, table in part.tables.items():
            self.column.tables[rated] = table
            needed = self.ledger.book(rated, table, TAKE)
            actions, label_of = rated.abstraction.actions.all(), rated.abstraction.label_of.data
            for index in range(actions.size):
                if needed[label_of[index]] > 0:
                    self.holders[actions.data[index]] = rated
        return 0

    @cython.cfunc
    def parties(self, suitor: RatedAbstraction) -> list[RatedAbstraction]:
        """The suitor, and some that hold what it wants."""
        actions, label_of = suitor.abstraction.actions.all(), suitor.abstraction.label_of.data
        wanted: Ints = Ints()
        for index in range(actions.size):
            if (
                suitor.claims.data[label_of[index]]
                > self.ledger.remaining.data[actions.data[index]]
            ):
                wanted.push(actions.data[index])
        found, n_rivals = [suitor], self.rng.randint(1, MOST_RIVALS)
        for _ in range(3 * n_rivals if wanted.size else 0):
            holder = self.holders[wanted.data[self.rng.randrange(wanted.size)]]
            if holder is not None and holder not in found and len(found) <= n_rivals:
                found.append(holder)
        return found

    @cython.cfunc
    def release(self, parties: list[RatedAbstraction]) -> cython.bint:
        """Fill `released`. Whoever lives on a party's negative costs must join them.

        False if those are too many.
        """
        self.released.reset(self.ledger.remaining)
        for party in parties:
            if party in self.column.tables:
                self.released.book(party, self.column.tables[party], GIVE_BACK)
            if party is parties[len(parties) - 1] and (action := self.released.overdrawn()) >= 0:
                holder = self.holders[action]
                if holder is None or holder in parties or len(parties) >= LARGEST_TRADE:
                    return False
                parties.append(holder)
        return True

    @cython.cfunc
    def trade(self, order: list[RatedAbstraction]) -> cython.int:
        focus = self.cluster.data[0]
        old: Column = Column()
        new: Column = Column()
        old.tables = {
            each: self.column.tables[each] for each in order if each in self.column.tables
        }
        self.trial.reset(self.released.remaining)
        for each in order:
            self.trial.saturate(each, new, focus)
        if self.worth(new, 1) < self.worth(old, 1):
            return 0
        for each in order:
            self.trial.saturate(each, new, NO_PERIMETER)
        if self.worth(new, self.cluster.size) >= self.worth(old, self.cluster.size):
            for each in old.tables:
                del self.column.tables[each]
            self.ledger.reset(self.released.remaining)
            self.take_in(new)
        return 0

    @cython.cfunc
    def worth(self, part: Column, n_samples: i64) -> i64:
        """To the first so many of the cluster."""
        rated: RatedAbstraction
        table: Ints
        total: i64 = 0
        for rated, table in part.tables.items():
            total += n_samples * table.data[rated.sampled.data[self.cluster.data[0]]]
            for sample in self.cluster.data[:n_samples]:
                total += table.data[rated.sampled.data[sample]]
        self.domain.budget.spend(len(part.tables) * (100 + 2 * n_samples))
        return total
