"""Takes a step in a state that is not ready for it, by means-ends analysis.

A missing fact is reached along a cheapest route of its variable, and what each action on the route
lacks is reached in the same way. Nothing is ever taken back, so this is quick and often fails.
Every action is really applied, so a walk is a true path whatever features the task has.
"""

import cython
from cython.cimports.goalward.plans.repair import (
    NO_PURPOSE,
    NO_TRAIL,
    Choice,
    Step,
    Trail,
    Walk,
    push_step,
    steps_in,
)
from cython.cimports.goalward.plans.routes import Routes
from cython.cimports.goalward.search.dice import draw
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool, Records, Row, has
from cython.cimports.goalward.support.native import (
    INFINITE,
    LARGEST,
    copy_words,
    i32,
    i64,
    lowest_bit,
    u64,
    u64p,
)

# Found by trial.
PATIENCE = cython.declare(i64, 24)  # the facts that may be pursued for one step
MOST_UNDONE = cython.declare(i64, 2)  # how often one precondition may be won at the loss of another
FEW = cython.declare(i64, 8)  # achievers. With more, any that lacks only routine facts will do
SMALL_DOMAIN = cython.declare(i64, 16)  # in a larger one, only routine facts are worth a look-up
HOPELESS = cython.declare(i64, 4)  # a fact without a route counts as this many penalties


class Repair:
    def __init__(self, transitions: Transitions, seed: int) -> None:
        self.transitions, self.task, self.layout = transitions, transitions.task, transitions.layout
        self.routes = Routes(transitions)
        pool = self.pool = Pool()
        self.trails, self.operators = Records(cython.sizeof(Trail)), Ints()
        self.due = pool.ints(self.layout.variables.size, -1)
        self.is_busy = pool.flags(self.layout.variables.size)
        self.successor = pool.words(self.layout.words)
        self.origin = pool.words(self.layout.words)
        self.limit, self.stop, self.random = LARGEST, INFINITE, seed % 2**64
        self._find_shapes()

    def _find_shapes(self) -> None:
        """Actions with as many preconditions, adds and deletes are taken to be of one kind."""
        task, routes = self.task, self.routes
        self.shape = self.pool.flags(task.n_facts)
        for fact in range(task.n_basic):
            if routes.n_achievers(fact):
                action = routes.action_of(routes.achiever(fact, 0))
                code = task.pre.length(action) + 7 * task.add.length(action)
                self.shape[fact] = 1 + (code + 23 * task.delete.length(action)) % 63

    def take(self, walk: cython.pointer[Walk], step: Step) -> cython.bint:
        """Serve the step's purpose, by its own action or another. A failure spoils the walk."""
        self.patience = PATIENCE
        self.transitions.budget.spend(15)
        if self.transitions.budget.work > self.stop:
            return False
        if step.purpose == NO_PURPOSE:  # it may be needless, and the goal will tell
            return not self.prepare(walk, step.action) or self.apply(walk, step)
        if self.layout.holds(walk.state, step.purpose):
            return True
        if self.transitions.allows(walk.state, step.action) and self.would_serve(walk.state, step):
            return self.apply(walk, step)
        return self.reach(walk, step.purpose, step.action)

    def would_serve(self, state: u64p, step: Step) -> cython.bint:
        """Whether an applicable step gives its purpose, which conditional effects may not."""
        if not self.task.has_effects(step.action):
            return True
        self.transitions.apply_basic(state, step.action, self.successor)
        self.transitions.budget.spend(10 + 3 * self.task.n_effects(step.action))
        return self.layout.holds(self.successor, step.purpose)

    def improvise(self, walk: cython.pointer[Walk], fact: i32) -> cython.bint:
        """Reach a basic fact in some good way, not always the same."""
        self.is_noisy, self.patience = True, PATIENCE
        is_reached = self.reach(walk, fact, -1)
        self.is_noisy = False
        return is_reached

    def finish(self, walk: cython.pointer[Walk]) -> cython.bint:
        """Reach the goals that are still open."""
        goal = self.goal
        for _ in range(MOST_UNDONE):
            if all_hold(self.layout, walk.state, goal.all()):
                return True
            self.transitions.budget.spend(2 * goal.size)
            for fact in goal.data[: goal.size]:
                self.patience = PATIENCE
                is_open = self.task.is_basic(fact) and not self.layout.holds(walk.state, fact)
                if is_open and not self.reach(walk, fact, -1):
                    return False
        return all_hold(self.layout, walk.state, goal.all())

    def reach(self, walk: cython.pointer[Walk], fact: i32, usual: i32) -> cython.bint:
        """Make a basic fact true. The `usual` action is preferred to others that are as good."""
        layout, routes = self.layout, self.routes
        variable_of = layout.variables.variable_of.data
        variable = variable_of[fact]
        self.patience -= 1
        if self.is_busy[variable] or self.patience < 0 or self.transitions.budget.work > self.stop:
            return False
        self.is_busy[variable] = True
        last_distance: i64 = INFINITE
        while not layout.holds(walk.state, fact):
            distance = routes.distance(fact, layout.value(walk.state, variable))
            if distance >= last_distance:
                break
            operator = self.choose(walk.state, fact, usual, False).operator
            if operator < 0 or not self.prepare(walk, operator):
                break
            step = Step(routes.action_of(operator), fact)
            adds = routes.adds_of(operator)
            for added in adds.data[: adds.size]:
                if variable_of[added] == variable:
                    step.purpose = added
            if not self.apply(walk, step):
                break
            last_distance = distance
        self.is_busy[variable] = False
        return layout.holds(walk.state, fact)

    def prepare(self, walk: cython.pointer[Walk], operator: i32) -> cython.bint:
        """Reach all that the operator needs."""
        action = self.routes.action_of(operator)
        pre, condition = self.task.pre.of(action), self.routes.condition_of(operator)
        for _ in range(pre.size + condition.size + MOST_UNDONE):
            fact = self.first_missing(walk.state, pre, -1)
            fact = self.first_missing(walk.state, condition, fact)
            if fact < 0:
                return True
            if not self.task.is_basic(fact) or not self.reach(walk, fact, -1):
                break
        return False

    def first_missing(self, state: u64p, facts: Row, best: i32) -> i32:
        """Of `best` and the facts that do not hold, the one to reach first.

        An agent's place comes after the rest, whose pursuit would move it. Derived facts are last.
        """
        for fact in facts.data[: facts.size]:
            if not self.layout.holds(state, fact) and (
                best < 0 or self.lateness(fact) < self.lateness(best)
            ):
                best = fact
        return best

    def lateness(self, fact: i32) -> i64:
        if not self.task.is_basic(fact):
            return INFINITE
        variables = self.layout.variables
        size: i64 = variables.domain_size(variables.variable_of.data[fact])
        return size + self.task.n_facts * self.is_routine(fact)

    def apply(self, walk: cython.pointer[Walk], step: Step) -> cython.bint:
        """Take an applicable action. False if the walk has become too dear."""
        assert self.transitions.allows(walk.state, step.action)
        self.transitions.apply(walk.state, step.action, self.successor)
        copy_words(walk.state, self.successor, self.layout.words)
        cython.cast(cython.pointer[Trail], self.trails.claim(1))[0] = Trail(step, walk.trail)
        walk.trail = self.trails.size - 1
        walk.price += self.routes.price[step.action]
        self.transitions.budget.spend(25 + self.layout.words + 3 * self.task.n_effects(step.action))
        return walk.price <= self.limit and self.transitions.budget.work < self.stop

    def choose(self, state: u64p, fact: i32, usual: i32, is_priced: cython.bint) -> Choice:
        """Of the operators that begin a cheapest route to the fact, that with the least detour.

        A lone candidate's detour is worked out only if it `is_priced`.
        """
        routes, operators = self.routes, self.operators
        variable = self.layout.variables.variable_of.data[fact]
        any_will_do = usual >= 0 and routes.n_achievers(fact) > FEW
        if (
            any_will_do
            and has(self.task.add.of(usual), fact)
            and self.lacks_only_routine(state, usual)
        ):
            operators.clear()
            operators.push(usual)
        else:
            routes.list_ways(fact, self.layout.value(state, variable), operators)
        if operators.size == 1 and not is_priced:
            return Choice(operators.data[0], 0)
        best = Choice(-1, INFINITE)
        work: i64 = 30
        for operator in operators.data[: operators.size]:
            if self.transitions.budget.work > self.stop:
                break
            action = routes.action_of(operator)
            pre, condition = self.task.pre.of(action), routes.condition_of(operator)
            detour = routes.price[action] + self.detour_for(state, pre, best.detour)
            if condition.size:
                detour += self.detour_for(state, condition, best.detour)
            if self.is_noisy:
                detour += (detour >> 4) * draw(cython.address(self.random), 32)
            if detour < best.detour or (detour == best.detour and action == usual):
                best = Choice(operator, detour)
            work += 8 + 2 * (pre.size + condition.size)
            if any_will_do and detour < self.penalty and self.lacks_only_routine(state, action):
                break
        self.transitions.budget.spend(work)
        return best

    def detour_for(self, state: u64p, facts: Row, enough: i64) -> i64:
        """An estimate of what it takes to reach the facts, and to go on to what is due then."""
        variables = self.layout.variables
        total: i64 = 0
        for fact in facts.data[: facts.size]:
            if not self.is_routine(fact) and not self.layout.holds(state, fact):
                total += self.penalty
                if total > enough:
                    return total
        for fact in facts.data[: facts.size]:
            if self.layout.holds(state, fact):
                continue
            self.transitions.budget.spend(15)
            variable = variables.variable_of.data[fact]
            if variable < 0 or self.is_busy[variable]:
                total += HOPELESS * self.penalty
                continue
            if not self.is_routine(fact) and variables.domain_size(variable) > SMALL_DOMAIN:
                continue
            value = self.layout.value(state, variable)
            distance = self.routes.distance(fact, value)
            if distance == INFINITE:
                total += HOPELESS * self.penalty
            elif self.is_routine(fact):
                onward = self.debt(variable, variables.value_of.data[fact])
                total += max(distance + onward - self.debt(variable, value), 0) + 1
            else:
                total += distance
        return total

    def lacks_only_routine(self, state: u64p, action: i32) -> cython.bint:
        pre = self.task.pre.of(action)
        for fact in pre.data[: pre.size]:
            if not self.is_routine(fact) and not self.layout.holds(state, fact):
                return False
        return True

    def debt(self, variable: i32, value: i32) -> i64:
        """The price of getting from the value to what is due."""
        if self.due[variable] < 0:
            return 0
        distance = self.routes.distance(self.due[variable], value)
        return self.penalty if distance == INFINITE else distance

    def extra_debt(self, state: u64p, other: u64p) -> i64:
        """How much dearer the rest of the plan is expected to be from `state` than from `other`."""
        layout = self.layout
        total: i64 = 0
        work: i64 = 10 + layout.fact_words
        for word in range(layout.fact_words):
            changed: u64 = state[word] ^ other[word]
            while changed:
                variable = layout.variable_at_bit[64 * word + lowest_bit(changed)]
                field = layout.fields + variable
                changed &= ~(field.mask << field.shift)
                total += self.debt(variable, layout.value(state, variable))
                total -= self.debt(variable, layout.value(other, variable))
                work += 15
        self.transitions.budget.spend(work)
        return total

    def list_steps(self, trail: i32, steps: Records) -> cython.int:
        """Replace the steps with those of a path."""
        trails = cython.cast(cython.pointer[Trail], self.trails.memory)
        steps.clear()
        while trail != NO_TRAIL:
            push_step(steps, trails[trail].step)
            trail = trails[trail].before
        found, last = steps_in(steps), steps.size - 1
        for place in range(steps.size // 2):
            found[place], found[last - place] = found[last - place], found[place]
        return self.transitions.budget.spend(5 * steps.size)
