"""Large-neighbourhood search on a plan, by ruin and recreate (Schrimpf et al. 2000).

A plan is seen as its *key* steps, such as loading and unloading. The *routine* steps between them,
such as driving, are made up again whenever it changes. A move takes out the key steps of a few
goals, and weaves them in where they cost least, as they were or as repair would do them anew.
"""

import cython
from cython.cimports.goalward.plans.merging import LONGEST_THREAD, Merger
from cython.cimports.goalward.plans.purposes import Purposes
from cython.cimports.goalward.plans.repair import (
    NO_PURPOSE,
    NO_TRAIL,
    Repair,
    Step,
    push_step,
    steps_in,
)
from cython.cimports.goalward.plans.replay import state_after
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Records
from cython.cimports.goalward.support.native import INFINITE, bit, i32, i64, u64

# All were found by trial on competition tasks.
MOST_THREADS = cython.declare(i64, 3)  # in one move
NEARBY = cython.declare(i64, 8)  # half of the further threads end within so many goals of the last
PENALTY = cython.declare(i64, 8)  # in average steps; see Repair
TOLERANCE = cython.declare(i64, 16)  # making routine steps up may add one part in so many
LONGEST_MOVE = cython.declare(i64, 10_000)  # the work for each step by which a move may overrun
# In per cent of the moves: those that take out a run, and those that start from any key step.
RUNS = cython.declare(i64, 10)
ANY_STEPS = cython.declare(i64, 20)


@cython.final
@cython.cclass
class Reinsertion:
    """It anneals: the current plan may be dearer than the best."""

    repair: Repair
    merger: Merger
    budget: Budget
    current: Purposes
    draft: Purposes
    price: i64  # of the current plan
    best_price: i64
    best: Ints
    heat: cython.double  # a move may make the plan dearer by up to so many average steps

    # Of the current plan.
    keys: Ints  # places of its key steps
    finals: Ints  # places of those that achieve goals

    # Of the move at hand.
    is_out: Ints  # by place
    users_left: Ints  # by place
    threads: Records  # of Steps, end to end
    thread_ends: Ints
    skeleton: Records
    merged: Records
    fresh: Records

    def __init__(self, transitions: Transitions, seed: int) -> None:
        self.repair = Repair(transitions, seed)
        self.merger, self.budget = Merger(self.repair), transitions.budget
        self.current, self.draft = Purposes(self.repair), Purposes(self.repair)
        self.best, self.keys, self.finals = Ints(), Ints(), Ints()
        self.is_out, self.users_left, self.thread_ends = Ints(), Ints(), Ints()
        self.threads, self.skeleton, self.merged, self.fresh = [
            Records(cython.sizeof(Step)) for _ in range(4)
        ]

    def start(
        self, before: list[int], plan: list[int], goal: Ints, heat: float, varies: bool
    ) -> None:
        """Go on from this plan, which leads to the goal after some steps that stay as they are.

        If it `varies`, some routine steps count as key steps this time.
        """
        steps: Ints = Ints(before)
        state_after(self.repair.transitions, steps.all(), self.repair.origin, self.repair.successor)
        self.repair.goal, self.heat = goal, heat
        self.repair.stop = self.budget.work + LONGEST_MOVE * len(plan)
        self.merged.clear()
        price: i64 = 0
        for action in plan:
            push_step(self.merged, Step(action, NO_PURPOSE))
            price += self.repair.routes.price[action]
        self.best_price, self.repair.routine = INFINITE, 0
        self.repair.penalty = PENALTY * price // max(len(plan), 1)
        self.adopt(price)
        self.find_routine(varies)

    def improve(self, work: i64) -> list[int]:
        """Make moves for about this much work. Give the best plan since the start."""
        stop = self.budget.work + work
        self.repair.stop = stop + LONGEST_MOVE * self.current.steps.size
        while self.budget.work < stop and self.keys.size:
            self.move()
        return list(self.best)

    @cython.cfunc
    @cython.exceptval(check=False)
    def random_below(self, limit: i64) -> i64:
        return draw(cython.address(self.repair.random), limit)

    @cython.cfunc
    def adopt(self, price: i64) -> cython.int:
        """Make `merged` the current plan."""
        self.current.read(self.merged)
        self.price = price
        self.list_keys()
        if price <= self.best_price:
            self.best_price = price
            self.best.clear()
            for step in steps_in(self.merged)[: self.merged.size]:
                self.best.push(step.action)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_key(self, plan: Purposes, place: i64) -> cython.bint:
        role, purpose = plan.role(place), steps_in(plan.steps)[place].purpose
        return role.is_needed and (
            role.is_final or purpose == NO_PURPOSE or not self.repair.is_routine(purpose)
        )

    @cython.cfunc
    def list_keys(self) -> cython.int:
        self.keys.clear()
        self.finals.clear()
        for place in range(self.current.steps.size):
            if self.is_key(self.current, place):
                self.keys.push(place)
                if self.current.role(place).is_final:
                    self.finals.push(place)
        return 0

    @cython.cfunc
    def take_keys(self, plan: Purposes) -> cython.int:
        self.skeleton.clear()
        for place in range(plan.steps.size):
            if self.is_key(plan, place):
                push_step(self.skeleton, steps_in(plan.steps)[place])
        return 0

    def find_routine(self, varies: bool) -> None:
        """A shape of step is routine if repair makes up for all such steps at little extra price.

        Steps that handle cargo are not tried: made up one by one, they would never share a trip.
        """
        repair, plan = self.repair, self.current
        counts: dict[int, int] = {}
        suited: dict[int, int] = {}
        for place in self.keys.data[: self.keys.size]:
            role, purpose = plan.role(place), steps_in(plan.steps)[place].purpose
            if purpose != NO_PURPOSE and not role.is_final:
                shape = repair.shape[purpose]
                counts[shape] = counts.get(shape, 0) + 1
                suited[shape] = suited.get(shape, 0) + (role.is_shared or not role.is_bound)
        for shape in sorted(counts, key=counts.__getitem__, reverse=True):
            if 2 * suited[shape] <= counts[shape] or (varies and self.random_below(4) == 0):
                continue
            before: u64 = repair.routine
            repair.routine |= bit(shape)
            repair.limit = self.best_price + self.best_price // TOLERANCE
            self.take_keys(plan)
            price = self.merger.merge(self.skeleton, cython.NULL, 0, True, self.merged)
            if price == INFINITE:
                repair.routine = before
            else:
                self.adopt(price)
        self.list_keys()

    @cython.cfunc
    def move(self) -> cython.int:
        self.ruin()
        repair = self.repair
        slack = self.heat * self.price / self.current.steps.size * self.random_below(256) / 256
        repair.limit = self.price + cython.cast(i64, slack)
        price: i64 = INFINITE
        first: i32 = 0
        for index in range(self.thread_ends.size):
            if index:
                self.draft.read(self.merged)
                self.take_keys(self.draft)
            end = self.thread_ends.data[index]
            thread, length = steps_in(self.threads) + first, end - first
            if length and self.random_below(2):
                length = self.redo(thread[length - 1])
                thread = steps_in(self.fresh)
            is_last = index == self.thread_ends.size - 1
            price = self.merger.merge(self.skeleton, thread, length, is_last, self.merged)
            if price == INFINITE:
                return 0
            first = end
        if price <= repair.limit:
            self.adopt(price)
        return 0

    @cython.cfunc
    def ruin(self) -> cython.int:
        """Split the key steps into a skeleton and a few threads."""
        plan, keys = self.current, self.keys
        self.threads.clear()
        self.thread_ends.clear()
        self.is_out.clear()
        self.is_out.resize(plan.steps.size, False)
        self.users_left.clear()
        for place in range(plan.steps.size):
            self.users_left.push(plan.role(place).n_users)
        kind = self.random_below(100)
        if kind < RUNS:
            self.pull_run()
        else:
            seeds = keys if kind < RUNS + ANY_STEPS or not self.finals.size else self.finals
            index = self.random_below(seeds.size)
            for _ in range(1 + self.random_below(1 + self.random_below(MOST_THREADS))):
                if not self.is_out.data[seeds.data[index]]:
                    self.pull_thread(seeds.data[index])
                reach = NEARBY if self.random_below(2) else seeds.size
                index = (index + 1 + self.random_below(reach)) % seeds.size
        self.skeleton.clear()
        for place in keys.data[: keys.size]:
            if not self.is_out.data[place]:
                push_step(self.skeleton, steps_in(plan.steps)[place])
        return self.budget.spend(100 + 10 * plan.steps.size)

    @cython.cfunc
    def pull_thread(self, seed: i32) -> cython.int:
        """Take out the step, and the steps before it that serve only those taken out."""
        plan, first = self.current, self.threads.size
        steps = steps_in(plan.steps)
        for place in range(seed, -1, -1):
            role = plan.role(place)
            is_idle = role.n_users and not self.users_left.data[place] and not role.is_final
            if self.is_out.data[place] or not (place == seed or is_idle):
                continue
            if self.is_key(plan, place):
                if self.threads.size - first == LONGEST_THREAD:
                    break
                push_step(self.threads, steps[place])
            self.is_out.data[place] = True
            for link in range(plan.needs.start(place), plan.needs.end(place)):
                giver = plan.givers.data[link]
                self.users_left.data[giver] -= plan.needs.items.data[link] == steps[giver].purpose
        thread, last = steps_in(self.threads) + first, self.threads.size - first - 1
        for place in range((last + 1) // 2):
            thread[place], thread[last - place] = thread[last - place], thread[place]
        return self.thread_ends.push(self.threads.size)

    @cython.cfunc
    def pull_run(self) -> cython.int:
        """Take out consecutive key steps, and perhaps reverse them."""
        keys = self.keys
        length = min(2 + self.random_below(LONGEST_THREAD // 2), keys.size)
        first = self.random_below(keys.size - length + 1)
        is_reversed = self.random_below(2)
        for index in range(length):
            place = keys.data[first + (length - 1 - index if is_reversed else index)]
            self.is_out.data[place] = True
            push_step(self.threads, steps_in(self.current.steps)[place])
        return self.thread_ends.push(self.threads.size)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def redo(self, last: Step) -> i32:
        """Fill `fresh` with key steps for the same purpose, from some point of the skeleton."""
        repair, walk = self.repair, cython.address(self.merger.trial)
        self.fresh.clear()
        if last.purpose == NO_PURPOSE:
            return 0
        repair.trails.clear()
        self.merger.note_dues(self.skeleton)
        self.merger.start(walk)
        for step in steps_in(self.skeleton)[: self.random_below(self.skeleton.size + 1)]:
            self.merger.pass_step()
            if not repair.take(walk, step):
                break
        walk.trail, walk.price = NO_TRAIL, 0
        is_reached = repair.improvise(walk, last.purpose)
        repair.list_steps(walk.trail, self.fresh)
        steps = steps_in(self.fresh)
        length: i32 = 0
        for place in range(self.fresh.size):
            if place == self.fresh.size - 1 or not repair.is_routine(steps[place].purpose):
                steps[length] = steps[place]
                length += 1
        return length if is_reached and length <= LONGEST_THREAD else 0
