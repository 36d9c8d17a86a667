"""Saturated cost partitioning over abstractions (Seipp, Keller and Helmert 2020).

In some order, each abstraction takes just the costs that its distances need and passes the rest
on, so their values may be added. Each order is made for one sample state, and those are kept that
together do best on all samples.
"""

import random

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import Abstraction
from cython.cimports.goalward.heuristics.abstractions.columns import NO_PERIMETER, Column, Ledger
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.greedy_order import (
    RatedAbstraction,
    greedy_order,
    measure_stolen_costs,
)
from cython.cimports.goalward.heuristics.abstractions.lookup_tables import (
    DEAD_COLUMN,
    DEAD_ROW,
    ZERO_ROW,
    Tables,
)
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, row_at
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import INFINITE, i32p, i64

from goalward.heuristics.abstractions.trading import Trader

MOST_COLUMNS = 31  # with the one for dead ends, a row fills two cache lines

# Found by trial.
MOST_ORDERS = 100  # tried in one round
N_TRADED = 3  # columns in one round
LEAST_LIFTED = 1 / 200  # a column is kept if it lifts more than this part of the samples
MOST_IDLE = 1  # an abstraction goes once no column has used it for more rounds


@cython.final
@cython.cclass
class Partitioner:
    domain: FiniteDomain
    rng: random.Random
    rated: list[RatedAbstraction]
    columns: list[Column]
    stored = cython.declare(i64, visibility="readonly")  # the words that the abstractions take
    n_samples: i64
    alive: Ints  # the samples that are no dead ends
    best: Longs  # by sample: its highest value in any column
    ledger: Ledger

    def __init__(self, domain: FiniteDomain, rng: random.Random) -> None:
        self.domain, self.rng, self.rated, self.columns = domain, rng, [], []
        self.ledger = Ledger(domain.costs)

    def __len__(self) -> int:
        return len(self.rated)

    def add(self, abstraction: Abstraction) -> None:
        self.rated.append(RatedAbstraction(abstraction, self.domain.costs))
        self.stored += abstraction.size()

    def improve(self, samples: list[Ints], ordering: i64, trading: i64) -> None:
        """Spend about so much work on new orders, at least one, and then so much on trades."""
        budget = self.domain.budget
        stop = budget.work + ordering
        self.locate(samples)
        if not self.alive.size:
            return
        measure_stolen_costs(self.rated, self.domain.costs, budget)
        self.best = Longs([0] * self.n_samples)
        columns, self.columns = self.columns, []
        for column in columns:
            self.admit(column)
        for sample in self.alive.data[: min(self.alive.size, MOST_ORDERS)]:
            self.admit(self.partition(sample))
            if budget.work > stop:
                break
        stop += trading
        others = self.rng.choices(list(self.alive), k=N_TRADED - 1)
        for n_done, focus in enumerate([self.alive.data[0], *others]):
            if trading and budget.work < stop:
                self.admit(self.traded(focus, (stop - budget.work) // (N_TRADED - n_done)))
        self.keep_diverse()
        self.drop_idle()

    @cython.cfunc
    def admit(self, column: Column | None) -> cython.int:
        if column is not None:
            self.domain.budget.spend(column.evaluate(self.alive, self.n_samples))
            column.raise_to(self.best)
            self.columns.append(column)
        return 0

    @cython.cfunc
    def locate(self, samples: list[Ints]) -> cython.int:
        """Find the samples' abstract states, and which of them are dead ends."""
        each: RatedAbstraction
        values: Ints
        self.n_samples, self.alive = len(samples), Ints(range(len(samples)))
        for each in sorted(self.rated, key=does_not_guard):
            self.domain.budget.spend(200 + 25 * self.n_samples)
            each.sampled.clear()
            for values in samples:
                each.sampled.push(each.abstraction.abstract_state(values.data))
            n_alive: i64 = 0
            for sample in self.alive.data[: self.alive.size]:
                self.alive.data[n_alive] = sample
                n_alive += each.value(sample) != INFINITE
            each.guards |= n_alive < self.alive.size
            self.alive.truncate(n_alive)
        return 0

    @cython.cfunc
    def partition(self, sample: i64) -> Column | None:
        """Share the costs out. The first pass takes only what the sample needs.

        None if that does not lift the sample.
        """
        each: RatedAbstraction
        order = greedy_order(self.rated, sample, self.rng)
        self.domain.budget.spend(300 * len(order) + self.domain.costs.size // 2)
        self.ledger.reset(self.domain.costs)
        column: Column = Column()
        value: i64 = 0
        for each in order:
            if each.value(sample):
                value += self.ledger.saturate(each, column, sample)
        if self.columns and value <= self.best.data[sample]:
            return None
        for each in order:
            self.ledger.saturate(each, column, NO_PERIMETER)
        return column

    @cython.cfunc
    def traded(self, focus: i64, work: i64) -> Column | None:
        """The sample's best column, improved for all the samples that it is best for."""
        column: Column
        for column in reversed(self.columns):
            if column.values.data[focus] == self.best.data[focus]:
                break
        cluster: Ints = Ints([focus])
        for sample in self.alive.data[: self.alive.size]:
            if column.values.data[sample] == self.best.data[sample]:
                cluster.push(sample)
        trader = Trader(self.domain, self.rng, cluster)
        return trader.improved(column, self.rated, self.domain.budget.work + work)

    @cython.cfunc
    def keep_diverse(self) -> cython.int:
        """Keep the best column for the first sample, and then greedily that which lifts most."""
        left, self.columns = self.columns[::-1], []  # of equals, the newer is taken
        best: Longs = Longs([0] * self.n_samples)
        column: Column
        while left and len(self.columns) < MOST_COLUMNS:
            self.domain.budget.spend(len(left) * (100 + 2 * self.n_samples))
            if self.columns:
                lifts = [column.lift(best) for column in left]
                if max(lifts)[1] <= LEAST_LIFTED * self.alive.size:
                    break
            else:
                lifts = [(column.values.data[0], column.lift(best)[0]) for column in left]
            column = left.pop(lifts.index(max(lifts)))
            column.raise_to(best)
            self.columns.append(column)
        return 0

    @cython.cfunc
    def drop_idle(self) -> cython.int:
        each: RatedAbstraction
        used = set(self.in_use())
        for each in self.rated:
            each.idle = 0 if each in used else each.idle + 1
        self.rated = [each for each in self.rated if each.idle <= MOST_IDLE]
        self.stored = sum([each.abstraction.size() for each in self.rated])
        return 0

    @cython.cfunc
    def in_use(self) -> list[RatedAbstraction]:
        summed = {rated for column in self.columns for rated in column.tables}
        return [rated for rated in self.rated if rated.guards or rated in summed]

    def worth_of(self, abstractions: list[Abstraction]) -> int:
        """What they add to the samples' values, in all columns."""
        column: Column
        rated: RatedAbstraction
        table: Ints
        wanted = set(abstractions)
        total: i64 = 0
        for column in self.columns:
            for rated, table in column.tables.items():
                if rated.abstraction in wanted:
                    for sample in self.alive.data[: self.alive.size]:
                        total += table.data[rated.sampled.data[sample]]
        return total

    def tables(self) -> Tables:
        """Equal rows are stored once, whichever abstractions they belong to."""
        tables: Tables = Tables(1 + len(self.columns), self.domain.coarsening)
        rows: KeyTable = KeyTable(tables.width // 2, 0, self.domain.budget)
        pool: Pool = Pool()
        special = pool.words(rows.key_words)
        rows.insert(special)
        cython.cast(i32p, special)[DEAD_COLUMN] = 1
        rows.insert(special)
        assert rows.size == DEAD_ROW + 1 == ZERO_ROW + 2
        each: RatedAbstraction
        for each in self.in_use():
            each.abstraction.write(tables, self.rows_of(each, rows))
        tables.rows.assign(row_at(cython.cast(i32p, rows.record(0)), rows.size * tables.width))
        return tables

    @cython.cfunc
    def rows_of(self, rated: RatedAbstraction, rows: KeyTable) -> Ints:
        """By abstract state, the number of its row."""
        pool: Pool = Pool()
        key = pool.words(rows.key_words)
        entries = cython.cast(cython.pointer[i32p], pool.records(MOST_COLUMNS, cython.sizeof(i32p)))
        places: Ints = Ints()  # in a row, of the columns that have the abstraction
        column: Column
        for place, column in enumerate(self.columns, DEAD_COLUMN + 1):
            if rated in column.tables:
                entries[places.size] = cython.cast(Ints, column.tables[rated]).data
                places.push(place)
        self.domain.budget.spend(
            3000 + rated.distances.size * (20 + 2 * places.size + 3 * rows.key_words)
        )
        row_of: Ints = Ints()
        for state in range(rated.distances.size):
            for index in range(places.size):
                cython.cast(i32p, key)[places.data[index]] = entries[index][state]
            row_of.push(DEAD_ROW if rated.distances.data[state] == INFINITE else rows.insert(key))
        return row_of


def does_not_guard(rated: RatedAbstraction) -> bool:
    return not rated.guards
