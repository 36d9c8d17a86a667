"""Lists the multisets of the paths that reach a goal and visit no place twice, cheapest first.

A *prefix* is a place together with the multiset of the letters that led there. All orders of those
letters share one prefix, so the work does not grow with their number. Prefixes are taken in the
order of their cheapest completions, which the routes give exactly.

Whether a path has a loop does depend on its order. So a prefix is extended only once it has a
*trail*, which is one order that has no loop. Mostly that is its parent's trail and one more step.
If that step closes a loop, the prefix is *doubted*. Doubts are put off until all else of the same
cost is done, and then go shortest first. Every shorter path without a loop has its prefix by then,
so a search backwards through the prefixes finds a trail if there is any.
"""

import cython
from cython.cimports.goalward.search.open_lists.frontier import Frontier
from cython.cimports.goalward.search.top.letters import Letters
from cython.cimports.goalward.search.top.routes import NOWHERE, Route, Routes
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    capped_sum,
    i32,
    i64,
    u64,
    words_of,
)

Prefix = cython.struct(
    multiset=u64,  # the sum of its letters' codes. This and the place are the key
    place=i64,
    g=i64,
    length=i32,
    trail=i32,  # its last step
    n_routes_taken=i32,
    hopeless_for=i32,  # the last doubted prefix whose trail is known not to pass through it
)
TrailStep = cython.struct(place=i32, letter=i32, previous=i32)
# A prefix on the stack of the backward search.
Frame = cython.struct(
    prefix=i32,
    letter=i32,  # from it to the frame below
    n_routes_tried=i32,
    lowest_obstacle=i32,  # the lowest frame, but for the first, whose place has been in its way
)

KEY_WORDS = cython.declare(i64, 2)
NO_TRAIL = cython.declare(i32, 0)  # so that a new prefix, all zeros, has none
UNMARKED = cython.declare(i32, -1)
NO_OBSTACLE = cython.declare(i32, 2**31 - 1)
MOST_TRAIL_STEPS = cython.declare(i64, 2**31 - 1)


@cython.final
@cython.cclass
class Multisets:
    """`listed` holds the multisets that are not wanted again, and takes those that are found."""

    routes: Routes
    letters: Letters
    budget: Budget
    listed: KeyTable
    prefixes: KeyTable
    trails: Records
    open: Frontier  # the prefixes with a trail and a route yet to take
    doubts: Frontier
    cost = cython.declare(i64, visibility="readonly")  # of the plans now being listed
    least_cost: i64
    stack: Records
    mark: Ints  # by place: UNMARKED, or its frame on the stack

    def __init__(self, routes: Routes, listed: "Listed") -> None:
        self.routes, self.listed = routes, listed.multisets
        self.letters, self.budget = routes.graph.letters, routes.graph.budget
        extra_words = words_of(cython.sizeof(Prefix)) - KEY_WORDS
        self.prefixes = KeyTable(KEY_WORDS, extra_words, self.budget)
        self.trails, self.stack = Records(cython.sizeof(TrailStep)), Records(cython.sizeof(Frame))
        self.trails.claim(NO_TRAIL + 1)
        self.open, self.doubts = Frontier(self.budget), Frontier(self.budget)
        self.mark = Ints()
        self.mark.resize(routes.n_places, UNMARKED)
        if routes.start != NOWHERE:
            key: u64[2] = [0, routes.start]
            empty = self.prefixes.insert(key)
            self.prefix(empty).trail = self.extended(NO_TRAIL, NOWHERE, routes.start)
            self.least_cost = self.next_route(empty).cost
            self.queue(empty)

    def next_plan(self) -> list[int] | None:
        """The actions of a cheapest plan not yet listed. None if none is within the bound."""
        while not (self.open.is_empty() and self.doubts.is_empty()):
            if self.open.is_empty() or (
                not self.doubts.is_empty() and self.open.least_key() > self.cost
            ):
                self.resolve(self.doubts.pop())
                continue
            self.cost = self.open.least_key()
            number = self.open.pop()
            route = self.next_route(number)
            self.prefix(number).n_routes_taken += 1
            self.queue(number)
            if route.target != NOWHERE:
                self.extend(number, route)
            elif self.is_unlisted(self.prefix(number).multiset):
                return self.actions_on(self.prefix(number).trail)
        return None

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def prefix(self, number: i32) -> cython.pointer[Prefix]:
        return cython.cast(cython.pointer[Prefix], self.prefixes.record(number))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def step(self, trail: i32) -> cython.pointer[TrailStep]:
        assert NO_TRAIL < trail < self.trails.size
        return cython.cast(cython.pointer[TrailStep], self.trails.memory) + trail

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def frame(self, height: i64) -> cython.pointer[Frame]:
        assert 0 <= height < self.stack.size
        return cython.cast(cython.pointer[Frame], self.stack.memory) + height

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def next_route(self, number: i32) -> cython.pointer[Route]:
        """NULL if the prefix has taken them all."""
        prefix = self.prefix(number)
        leaving = self.routes.leaving.of(prefix.place)
        if prefix.n_routes_taken == leaving.size:
            return cython.NULL
        return self.routes.route(leaving.data[prefix.n_routes_taken])

    @cython.cfunc
    def queue(self, number: i32) -> cython.int:
        """Ties go to the shortest plan, which keeps free steps in check, then to the nearest."""
        prefix, route = self.prefix(number), self.next_route(number)
        if route and (cost := capped_sum(prefix.g, route.cost)) <= self.routes.bound:
            length: i64 = prefix.length + route.steps
            self.open.push(cost, length << 32 | route.steps, number)
        return self.budget.spend(30)

    @cython.cfunc
    def extend(self, parent: i32, route: cython.pointer[Route]) -> cython.int:
        before = self.prefix(parent)[0]  # a copy, as the table may move
        key: u64[2] = [before.multiset + route.code, route.target]
        n_known = self.prefixes.size
        number = self.prefixes.insert(key)
        prefix = self.prefix(number)
        if prefix.trail != NO_TRAIL:
            return 0
        prefix.g = capped_sum(before.g, self.letters.cost.data[route.letter])
        prefix.length = before.length + 1
        self.mark.data[route.target] = 0
        is_clear = self.is_clear(before.trail)
        self.mark.data[route.target] = UNMARKED
        if is_clear:
            prefix.trail = self.extended(before.trail, route.letter, route.target)
            return self.queue(number)
        return self.doubts.push(0, prefix.length, number) if number == n_known else 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def is_clear(self, trail: i32) -> cython.bint:
        """Whether the trail avoids the marked places, which are to follow it.

        A plan with a loop costs the loop more than some other plan, so only its end is looked at.
        """
        slack: i64 = self.cost - self.least_cost if self.cost < LARGEST else INFINITE
        looked_at: i64 = 0
        while looked_at <= slack:
            step = self.step(trail)
            if self.mark.data[step.place] != UNMARKED:
                return False
            if step.previous == NO_TRAIL:
                break
            looked_at = capped_sum(looked_at, self.letters.cost.data[step.letter])
            trail = step.previous
            self.budget.spend(4)
        return True

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def extended(self, trail: i32, letter: i32, place: i32) -> i32:
        if self.trails.size == MOST_TRAIL_STEPS:
            raise MemoryError
        self.trails.claim(1)
        self.step(self.trails.size - 1)[0] = TrailStep(place, letter, trail)
        return self.trails.size - 1

    @cython.cfunc
    def resolve(self, doubted: i32) -> cython.int:
        """Search backwards, depth first, for a prefix whose trail avoids the way back to it."""
        if self.prefix(doubted).trail != NO_TRAIL:
            return 0
        self.enter(doubted, NOWHERE)
        while self.stack.size:
            self.budget.spend(25)
            frame = self.frame(self.stack.size - 1)
            prefix = self.prefix(frame.prefix)
            arriving = self.routes.arriving.of(prefix.place)
            if frame.n_routes_tried == arriving.size:
                self.give_up(doubted)
                continue
            route = self.routes.route(arriving.data[frame.n_routes_tried])
            frame.n_routes_tried += 1
            key: u64[2] = [prefix.multiset - route.code, route.source]
            number = self.prefixes.find(key)
            if number < 0:
                continue
            earlier = self.prefix(number)
            if earlier.trail == NO_TRAIL or earlier.hopeless_for == doubted:
                continue
            if (obstacle := self.mark.data[route.source]) != UNMARKED:
                frame.lowest_obstacle = min(frame.lowest_obstacle, obstacle or NO_OBSTACLE)
            elif self.is_clear(earlier.trail):
                self.prefix(doubted).trail = self.unwound(earlier.trail, route.letter)
                return self.queue(doubted)
            else:
                self.enter(number, route.letter)
        return 0

    @cython.cfunc
    def enter(self, number: i32, letter: i32) -> cython.int:
        self.mark.data[self.prefix(number).place] = self.stack.size
        self.stack.claim(1)
        self.frame(self.stack.size - 1)[0] = Frame(number, letter, 0, NO_OBSTACLE)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def leave(self) -> cython.pointer[Frame]:
        """The frame lasts until the next one is entered."""
        frame = self.frame(self.stack.size - 1)
        self.stack.truncate(self.stack.size - 1)
        self.mark.data[self.prefix(frame.prefix).place] = UNMARKED
        return frame

    @cython.cfunc
    @cython.exceptval(check=False)
    def give_up(self, doubted: i32) -> cython.void:
        """If the way to the top frame was never an obstacle, no other way to it can do better."""
        frame = self.leave()
        if frame.lowest_obstacle >= self.stack.size:
            self.prefix(frame.prefix).hopeless_for = doubted
        else:
            below = self.frame(self.stack.size - 1)
            below.lowest_obstacle = min(below.lowest_obstacle, frame.lowest_obstacle)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def unwound(self, trail: i32, letter: i32) -> i32:
        """The trail, then the letter, and then the whole stack."""
        while self.stack.size:
            frame = self.leave()
            trail = self.extended(trail, letter, self.prefix(frame.prefix).place)
            letter = frame.letter
        return trail

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def is_unlisted(self, multiset: u64) -> cython.bint:
        n_listed = self.listed.size
        return self.listed.insert(cython.address(multiset)) == n_listed

    @cython.cfunc
    def actions_on(self, trail: i32) -> list[int]:
        actions = []
        while self.step(trail).previous != NO_TRAIL:
            actions.append(self.letters.action.data[self.step(trail).letter])
            trail = self.step(trail).previous
        self.budget.spend(100 * len(actions))
        return actions[::-1]


@cython.final
@cython.cclass
class Listed:
    """The multisets that have been listed from one graph, however far it had grown."""

    multisets: KeyTable

    def __init__(self, budget: Budget) -> None:
        self.multisets = KeyTable(1, 0, budget)
