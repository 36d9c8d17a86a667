"""Finds relaxed supporters backwards from the goal, touching only what the goal leads to.

This is tabled resolution on the delete relaxation. A *demand* is a pattern whose atoms are
wanted. An *item* is one of its achievers, part of the way through the conditions. An item that
comes to a condition goes on with each true atom that matches, and waits for the others that the
condition's own demand finds. The cheapest item goes first, by costs like h_add's.

A demand rests once it has a few answers, so `(clear ?x)` never sets off a search while something
is clear. If the goal is not reached so, the next round wants more answers of each. In the limit
that is relaxed reachability, exactly.
"""

import cython
from cython.cimports.goalward.grounding.datalog.relations import object_for
from cython.cimports.goalward.lifted.achievers import Achiever, Achievers
from cython.cimports.goalward.lifted.joins import NO_SORT, Stage
from cython.cimports.goalward.lifted.matcher import Matcher, emptied, is_new
from cython.cimports.goalward.lifted.regression import NONE, UNVISITED, Demand, Item, Link
from cython.cimports.goalward.lifted.rules import Literal
from cython.cimports.goalward.lifted.sparse_map import SparseMap
from cython.cimports.goalward.lifted.state import (
    NO_ATOM,
    NO_CELL,
    atom_of,
    fact_for,
    mix,
)
from cython.cimports.goalward.support.buffers import Ints, Lists, Records, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import i32, i64, u64p
from cython.cimports.goalward.support.queues import Heap

QUOTA_GROWTH = cython.declare(i64, 4)  # from round to round
DETOUR_ITEMS = cython.declare(i64, 30_000)  # some milliseconds
# What an item has paid for its conditions counts only a quarter, so that one that is nearly done
# gets finished before all cheaper ones have been tried. Found by trial.
DISCOUNT = cython.declare(i32, 4)
HUGE = cython.declare(i64, 1 << 30)  # costs and quotas stop here
# Up to so many demands the search is breadth-first, and its paths are short. After that, only
# novel ones are worked at in their own round.
BROAD_DEMANDS = cython.declare(i64, 2000)


class Regression:
    """The state must not change between `start` and the last use of the supporters."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.state, self.budget = matcher, matcher.state, matcher.budget
        self.achievers = Achievers(self.state)
        self.patterns = KeyTable(self.state.atoms.key_words, 0, self.budget)
        self.pattern = Ints(self.state.key)
        self.demands = Records(cython.sizeof(Demand))
        self.items = Records(cython.sizeof(Item))
        self.links = Records(cython.sizeof(Link))
        self.values, self.put_off, self.costs = Ints(), Ints(), Ints()
        widest = max([rule.n_variables for rule in self.state.task.rules], default=0)
        self.scratch = Ints([0] * (widest + 1))
        self.agenda = Heap()
        self.seen = KeyTable(1, 0, self.budget)
        self.least_strangers, self.supporter = SparseMap(), SparseMap()
        self.supporters = Lists()
        self.most_items, self.protected = HUGE, set()

    def start(self, goals: list[Literal]) -> None:
        """Set out for whichever of these false, ground literals is nearest."""
        self.patterns, self.seen = emptied(self.patterns), emptied(self.seen)
        self.demands.clear()
        self.items.clear()
        self.links.clear()
        self.values.clear()
        self.put_off.clear()
        self.costs.clear()
        self.agenda.clear()
        self.least_strangers.clear()
        self.supporter.clear()
        self.supporters.clear()
        self.room = self.most_items
        self.round, self.quota, self.reached = 0, 1, NONE
        for place in reversed(range(len(goals))):  # of items that tie, the newest goes first
            demand = self.demand_for(goals[place], None, 0)
            self.demand(demand).goal = place
        self.budget.spend(1000)

    def run(self, stop: i64) -> cython.bint:
        """Work until the budget's count is `stop`. True once it is over, with `reached` or not."""
        while self.reached == NONE and (self.agenda.size or self.put_off.size):
            if self.budget.work >= stop:
                return False
            if self.items.size > self.room:
                break
            if self.agenda.size:
                self.work_at(self.agenda.pop())
            else:
                self.begin_round()
        return True

    def begin_round(self) -> cython.int:
        self.round += 1
        self.quota = min(self.quota * QUOTA_GROWTH, HUGE)
        while self.put_off.size:
            self.schedule(self.put_off.pop())
        return 0

    def work_at(self, number: i32) -> cython.int:
        item = self.item(number)[0]
        demand = self.demand(item.demand)[0]
        if self.is_met(item.demand):
            return 0
        if demand.n_answers >= self.quota or demand.round > self.round:
            return self.put_off.push(number)
        self.take_in_hand(item)
        passed: Stage = self.state.stages[item.stage]
        stage = passed.following
        if item.cursor != UNVISITED:
            return self.match_next(number, stage)
        if stage is None:
            return 0 if self.protected and self.is_barred(item) else self.answer(item)
        if passed.forgets and self.is_repeat(item, passed):
            return 0
        if not stage.is_ground:
            if stage.sorts is not None:
                self.ask(number, stage)
                self.take_in_hand(item)
            self.item(number).cursor = stage.candidates(self.state, self.scratch.data)
            return self.match_next(number, stage)
        if self.matcher.holds(stage.literal, self.scratch.data):
            return self.advance(item, stage, 0)
        return self.ask(number, stage)

    def is_barred(self, item: Item) -> cython.bint:
        """Whether its step would undo a protected goal. The way round gets only so many items."""
        effect: Literal
        achiever: Achiever = self.achievers.all[item.achiever]
        for effect in achiever.threats:
            atom = self.state.find(effect, self.scratch.data)
            self.budget.spend(20)
            if atom == NO_ATOM or self.state.status(atom).is_true == effect.positive:
                continue
            if self.state.status(atom).goal[effect.positive] in self.protected:
                self.room = min(self.room, 2 * self.items.size + DETOUR_ITEMS)
                return True
        return False

    def is_repeat(self, item: Item, passed: Stage) -> cython.bint:
        """Whether an earlier item differs only in variables that no longer matter."""
        code = mix(mix(0, item.demand), item.stage)
        for variable in passed.live.data[: passed.live.size]:
            code = mix(code, self.scratch.data[variable])
        return not is_new(self.seen, code)

    def match_next(self, number: i32, stage: Stage) -> cython.int:
        """Go on with one true atom. The item comes back for the next, if that is still wanted."""
        item, values = self.item(number)[0], self.scratch.data
        while item.cursor != NO_CELL:
            cell = self.state.cell(item.cursor)[0]
            item.cursor = cell.next
            self.budget.spend(10)
            objects = self.state.objects(cell.atom)
            if stage.unify(objects.data, values) and self.matcher.all_hold(stage.tests, values):
                if item.cursor != NO_CELL and stage.binds_live:
                    self.item(number).cursor = item.cursor
                    self.schedule(number)
                return self.advance(item, stage, 0)
        return 0

    def ask(self, number: i32, stage: Stage) -> cython.int:
        """Have the item go on with each fact that actions achieve for this stage."""
        item = self.item(number)[0]
        known = self.demands.size
        outside = self.priority(number)
        demand = self.demand_for(stage.literal, stage.sorts, outside)
        if demand == known and not stage.is_ground:
            self.take_in_hand(item)
            self.demand(demand).n_answers = self.count_true(demand, stage)
        self.demand(demand).askers = self.linked(number, self.demand(demand).askers)
        place = self.demand(demand).answers
        while place != NONE:
            self.resume(number, self.link(place).value)
            place = self.link(place).next
        return 0

    def resume(self, number: i32, fact: i32) -> cython.int:
        item, values = self.item(number)[0], self.scratch.data
        passed: Stage = self.state.stages[item.stage]
        stage = passed.following
        self.take_in_hand(item)
        objects = self.state.objects(atom_of(fact))
        if stage.unify(objects.data, values) and self.matcher.all_hold(stage.tests, values):
            self.advance(item, stage, self.costs.data[self.supporter.get(fact)])
        return 0

    def answer(self, item: Item) -> cython.int:
        """The item in hand has met all its conditions. Tell those that wait for its effect."""
        achiever: Achiever = self.achievers.all[item.achiever]
        fact = self.state.fact(achiever.effect, self.scratch.data)
        demand = self.demand(item.demand)
        if not demand.is_ground and self.state.has_fact(fact):
            return 0
        if not is_new(self.seen, mix(mix(0, ~item.demand), fact)):
            return 0
        if not self.supporter.has(fact):
            self.supporter.set(fact, self.supporters.size)
            self.supporters.push(achiever.rule)
            self.supporters.items.push_all(Row(self.scratch.data, achiever.n_variables))
            self.supporters.end_row()
            self.costs.push(item.cost)
        demand.n_answers += 1
        demand.answers = self.linked(fact, demand.answers)
        if demand.goal != NONE:
            self.reached, self.reached_fact = demand.goal, fact
        return self.tell_askers(item.demand, fact)

    def tell_askers(self, demand: i32, fact: i32) -> cython.int:
        """Those whose own demand has been met since are dropped from the list."""
        links = cython.cast(cython.pointer[Link], self.links.memory)
        place = cython.address(self.demand(demand).askers)
        while place[0] != NONE:
            asker = links[place[0]].value
            if self.is_met(self.item(asker).demand):
                place[0] = links[place[0]].next
            else:
                self.resume(asker, fact)
                place = cython.address(links[place[0]].next)
        return 0

    def demand_for(self, literal: Literal, sorts: Ints | None, outside: i64) -> i32:
        """The demand for the literal under the values in hand, which a new one overwrites."""
        key, terms = self.pattern.data, literal.terms.all()
        is_ground = True
        key[0] = fact_for(literal.predicate, literal.positive)
        for column in range(self.pattern.size - 1):
            if column >= terms.size:
                key[1 + column] = 0
            elif sorts is None or sorts.data[column] == NO_SORT:
                key[1 + column] = object_for(terms.data[column], self.scratch.data)
            else:
                key[1 + column], is_ground = ~sorts.data[column], False
        self.budget.spend(30)
        demand = self.patterns.insert(cython.cast(u64p, key))
        if demand == self.demands.size:
            is_novel = self.is_novel(literal.predicate, self.pattern_of(demand, literal.predicate))
            waits = not is_novel and demand > BROAD_DEMANDS
            self.demands.claim(1)
            self.demand(demand)[0] = Demand(
                outside, 0, NONE, NONE, self.round + waits, NONE, is_ground
            )
            self.open(demand, literal)
        return demand

    def open(self, demand: i32, literal: Literal) -> cython.int:
        """Make an item for each achiever."""
        achiever: Achiever
        pattern, values = self.pattern_of(demand, literal.predicate), self.scratch.data
        for achiever in self.achievers.of(literal, pattern):
            if achiever.unify(pattern, values) and self.matcher.all_hold(
                achiever.first.tests, values
            ):
                self.advance(
                    Item(demand, achiever.number, 0, 0, 0, 0), achiever.first, achiever.cost
                )
        return 0

    def count_true(self, demand: i32, stage: Stage) -> i32:
        pattern = self.pattern_of(demand, stage.literal.predicate)
        count: i32 = 0
        place = stage.candidates(self.state, self.scratch.data)
        while place != NO_CELL:
            count += self.fits(pattern, self.state.cell(place).atom)
            place = self.state.cell(place).next
            self.budget.spend(6)
        return count

    def fits(self, pattern: Row, atom: i32) -> cython.bint:
        objects = self.state.objects(atom).data
        for column in range(pattern.size):
            wanted, value = pattern.data[column], objects[column]
            if not (value == wanted if wanted >= 0 else self.state.is_of_sort(value, ~wanted)):
                return False
        return True

    def is_novel(self, predicate: i32, objects: Row) -> cython.bint:
        """Whether one of its objects is in no earlier demand that is as much like the state.

        A *stranger* is an object that no true atom has in that column. So a walk through a grid
        of many dimensions goes along one axis after another, and does not fill the grid.
        """
        state = self.state
        strangers: i32 = 0
        for column in range(objects.size):
            if objects.data[column] >= 0:
                chain = state.chain_with(predicate, column, objects.data[column])
                strangers += not state.chains[chain].length
        is_novel = not strangers
        for column in range(objects.size):
            if objects.data[column] >= 0:
                chain = state.chain_with(predicate, column, objects.data[column])
                if not self.least_strangers.has(chain) or strangers < self.least_strangers.get(
                    chain
                ):
                    self.least_strangers.set(chain, strangers)
                    is_novel = True
        return is_novel

    def advance(self, item: Item, stage: Stage, cost: i64) -> cython.int:
        """Make the item that has passed the stage with the values in hand, at this extra cost."""
        achiever: Achiever = self.achievers.all[item.achiever]
        if self.values.size > HUGE:
            raise MemoryError
        item.stage, item.cursor = stage.number, UNVISITED
        item.cost, item.values = min(item.cost + cost, HUGE), self.values.size
        self.values.push_all(Row(self.scratch.data, achiever.n_variables))
        cython.cast(cython.pointer[Item], self.items.claim(1))[0] = item
        return self.schedule(self.items.size - 1)

    def schedule(self, number: i32) -> cython.int:
        self.agenda.push(self.priority(number), -number, number)
        return self.budget.spend(80)

    def priority(self, number: i32) -> i64:
        item = self.item(number)
        achiever: Achiever = self.achievers.all[item.achiever]
        paid = item.cost - achiever.cost
        return self.demand(item.demand).outside + achiever.cost + paid // DISCOUNT

    def take_in_hand(self, item: Item) -> cython.int:
        achiever: Achiever = self.achievers.all[item.achiever]
        for variable in range(achiever.n_variables):
            self.scratch.data[variable] = self.values.data[item.values + variable]
        return self.budget.spend(10)

    def linked(self, value: i32, rest: i32) -> i32:
        """A list of the value and then the rest."""
        cython.cast(cython.pointer[Link], self.links.claim(1))[0] = Link(value, rest)
        return self.links.size - 1
