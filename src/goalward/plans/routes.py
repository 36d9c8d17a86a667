"""The cheapest routes in each variable's domain transition graph, found as they are asked for.

Lengths are *prices*: a step's price grows with its cost, but is never 0. So no route has a loop,
and of two plans that cost the same the shorter has the lower price.
"""

import cython
from cython.cimports.goalward.plans.routes import Entry, Table, Way
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row
from cython.cimports.goalward.support.native import INFINITE, capped_sum, i32, i64
from cython.cimports.goalward.support.queues import Heap
from cython.cimports.libc.string import memset

PRICE_BITS = 36  # of the dearest step, which leaves room for any sum of prices
FINEST_BITS = 10  # a unit of cost outweighs up to 2**10 steps
MOST_WAYS = cython.declare(i64, 256)  # that are listed; there is no time to weigh more
MOST_RECORDS = cython.declare(i64, 2 << 20)  # beyond 32 MB, all routes are forgotten


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def fact_of(facts: Row, variable_of: cython.pointer[i32], variable: i32) -> i32:
    """The one among the facts that belongs to the variable, or -1."""
    for fact in facts.data[: facts.size]:
        if variable_of[fact] == variable:
            return fact
    return -1


class Routes:
    def __init__(self, transitions: Transitions) -> None:
        task = self.task = transitions.task
        self.variables, self.budget = transitions.layout.variables, transitions.budget
        self.pool = Pool()
        self.adders, self.effect_adders = task.adders(), task.effect_adders()
        self.tables = cython.cast(
            cython.pointer[Table], self.pool.records(task.n_facts, cython.sizeof(Table))
        )
        self.entries, self.ways = Records(cython.sizeof(Entry)), Records(cython.sizeof(Way))
        self.entries.claim(1)  # so that no table starts at 0
        self.queue = Heap()
        self._set_prices()
        self.budget.spend(10 * task.n_actions + task.n_facts)

    def _set_prices(self) -> None:
        costs, n_actions = self.task.cost.data, self.task.n_actions
        dearest: i64 = 0
        for cost in costs[:n_actions]:
            dearest = max(dearest, cost)
        shift: i32 = min(PRICE_BITS - int(dearest).bit_length(), FINEST_BITS)
        self.price, self.least_price = self.pool.longs(n_actions, 0), INFINITE
        for action in range(n_actions):
            scaled = costs[action] << shift if shift >= 0 else costs[action] >> -shift
            self.price[action] = scaled + 1
            self.least_price = min(self.least_price, scaled + 1)

    def look_up(self, target: i32, value: i32) -> cython.pointer[Entry]:
        """A value with no route counts as none, as the way may lead through some deletion."""
        table = self.tables + target
        if not table.first_entry:
            self.open_table(target)
        if table.sure_below != INFINITE:
            self.extend(target, value)
        entries = cython.cast(cython.pointer[Entry], self.entries.memory) + table.first_entry
        has_none = self.variables.has_none.data[self.variables.variable_of.data[target]]
        return entries if has_none and entries[value].distance == INFINITE else entries + value

    def open_table(self, target: i32) -> cython.int:
        if self.entries.size + self.ways.size > MOST_RECORDS:
            memset(self.tables, 0, self.task.n_facts * cython.sizeof(Table))
            self.entries.truncate(1)
            self.ways.clear()
        size = self.variables.domain_size(self.variables.variable_of.data[target])
        self.tables[target] = Table(0, self.entries.size, 0)
        entries = cython.cast(cython.pointer[Entry], self.entries.claim(size))
        for value in range(size):
            entries[value] = Entry(INFINITE, -1, False)
        entries[self.variables.value_of.data[target]].distance = 0
        return self.budget.spend(20 + 8 * size)

    def extend(self, target: i32, value: i32) -> cython.int:
        """Go on with Dijkstra's algorithm until the value is settled.

        The queue is made anew each time, so it at least doubles what has been expanded.
        """
        table, queue, variables = self.tables + target, self.queue, self.variables
        entries = cython.cast(cython.pointer[Entry], self.entries.memory) + table.first_entry
        variable = variables.variable_of.data[target]
        size, facts = variables.domain_size(variable), variables.facts.of(variable)
        queue.clear()
        for other in range(size - facts.size, size):  # nothing is said to lead to none
            if entries[other].distance != INFINITE and not entries[other].is_expanded:
                queue.push(entries[other].distance, other, other)
        work: i64 = 2 * size + 10 * queue.size
        enough = 2 * table.n_expanded
        while queue.size:
            table.sure_below = queue.top().key + self.least_price
            if entries[value].distance < table.sure_below and table.n_expanded >= enough:
                return self.budget.spend(work)
            other = queue.pop()
            if other >= size - facts.size and not entries[other].is_expanded:
                entries[other].is_expanded = True
                table.n_expanded += 1
                fact = facts.data[other - (size - facts.size)]
                for index in range(self.n_achievers(fact)):
                    self.relax(entries, self.achiever(fact, index), fact, entries[other].distance)
                work += 40 + 20 * self.n_achievers(fact)
        table.sure_below = INFINITE
        return self.budget.spend(work)

    def relax(
        self, entries: cython.pointer[Entry], operator: i32, fact: i32, distance: i64
    ) -> cython.int:
        """Offer a route that takes the operator to the fact, and goes on from there."""
        variables, action = self.variables, self.action_of(operator)
        variable_of = variables.variable_of.data
        variable = variable_of[fact]
        start = fact_of(self.task.pre.of(action), variable_of, variable)
        if start < 0:
            start = fact_of(self.condition_of(operator), variable_of, variable)
        source: i32 = 0
        if start >= 0:
            source = variables.value_of.data[start]
        elif variables.domain_size(variable) == 2:
            source = 1 - variables.value_of.data[fact]
        elif not variables.has_none.data[variable]:
            return 0
        entry, distance = entries + source, capped_sum(distance, self.price[action])
        if distance < entry.distance:
            entry.distance, entry.first_way = distance, -1
            self.queue.push(distance, source, source)
        if distance == entry.distance:
            cython.cast(cython.pointer[Way], self.ways.claim(1))[0] = Way(operator, entry.first_way)
            entry.first_way = self.ways.size - 1
        return 0

    def list_ways(self, target: i32, value: i32, operators: Ints) -> cython.int:
        """Replace the operators with those that begin a cheapest route from the value."""
        place = self.entry(target, value).first_way
        ways = cython.cast(cython.pointer[Way], self.ways.memory)
        operators.clear()
        while place >= 0 and operators.size < MOST_WAYS:
            operators.push(ways[place].operator)
            place = ways[place].next
        return 0
