"""Blind search inside a scope. It sees what the relaxation does not: that things run out.

States that agree on the scope count as one, so of many interchangeable ways there only the first
is followed. Of those that differ only in numeric resources, the poorer are dropped. The search is
breadth-first, except that states in which the aims have come further go first.
"""

import cython
from cython.cimports.goalward.search.engine import Counts
from cython.cimports.goalward.search.serial.draft import Draft
from cython.cimports.goalward.search.serial.scope import Scope, is_axiomatic
from cython.cimports.goalward.states.packing import Layout, all_hold
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Records, Row
from cython.cimports.goalward.support.key_table import KeyTable
from cython.cimports.goalward.support.native import ALL_BITS, copy_words, i32, i32p, i64, u64, u64p
from cython.cimports.goalward.support.queues import Heap
from cython.cimports.goalward.task.task import Task

# `twin` is the latest earlier node that agrees with this one but for resources. Its state follows.
ScopedNode = cython.struct(parent=i32, action=i32, depth=i32, twin=i32)
NO_NODE = cython.declare(i32, -1)


@cython.cfunc
@cython.exceptval(check=False)
def any_axiomatic(task: Task, facts: Row) -> cython.bint:
    for fact in facts.data[: facts.size]:
        if is_axiomatic(task, fact):
            return True
    return False


@cython.final
@cython.cclass
class ScopedSearch:
    transitions: Transitions
    layout: Layout
    counts: Counts
    scope: Scope
    draft: Draft
    targets: Ints  # those that need no axioms
    derived_targets: Ints
    reads_axioms: cython.bint  # if no action does, they are only applied to test the targets
    actions: Ints
    watchers: Lists  # by fact, and one more for none: places in `actions`
    pool: Pool

    # A state's key is these words of it, under these masks.
    key_words: Ints
    masks: u64p  # by word of a state
    resources: Ints
    directions: Ints  # by resource
    keys: KeyTable
    latest: Ints  # by key: a node

    nodes: Records
    frontier: Heap
    state: u64p  # of the node being expanded
    successor: u64p
    key: u64p
    true_facts: i32p

    def __init__(
        self, scope: Scope, actions: Ints, draft: Draft, targets: list[int], counts: Counts
    ) -> None:
        self.transitions, self.layout = scope.transitions, scope.transitions.layout
        self.scope, self.actions, self.draft, self.counts = scope, actions, draft, counts
        self.targets = Ints([fact for fact in targets if not is_axiomatic(scope.task, fact)])
        self.derived_targets = Ints([fact for fact in targets if is_axiomatic(scope.task, fact)])
        self.reads_axioms = self.transitions.axioms is not None and self.has_axiomatic_condition()
        pool = self.pool = Pool()
        words = self.layout.words
        self.state, self.successor = pool.words(words), pool.words(words)
        self.key, self.masks = pool.words(words), pool.words(words)
        self.true_facts = pool.ints(scope.task.n_facts + 1, 0)
        self.choose_key()
        self.keys, self.latest = KeyTable(self.key_words.size, 0, self.transitions.budget), Ints()
        self.watchers = self.watch()
        self.nodes = Records(cython.sizeof(ScopedNode) + words * cython.sizeof(u64))
        self.frontier = Heap()

    @cython.cfunc
    def has_axiomatic_condition(self) -> cython.bint:
        task = self.scope.task
        for action in self.actions.data[: self.actions.size]:
            conditions = task.effect_condition.span(
                task.effects_start(action), task.effects_end(action)
            )
            if any_axiomatic(task, task.pre.of(action)) or any_axiomatic(task, conditions):
                return True
        return False

    @cython.cfunc
    def choose_key(self) -> cython.int:
        scope, layout = self.scope, self.layout
        for fact in scope.facts.data[: scope.facts.size]:
            if not is_axiomatic(scope.task, fact):
                self.masks[layout.bits_of[fact].word] |= layout.bits_of[fact].mask
        self.resources, self.directions = Ints(), Ints()
        unmet = self.draft.unmet([fact for fact in scope.facts if scope.task.is_constraint(fact)])
        for variable in sorted(scope.variables):
            if direction := scope.amounts.direction(variable, unmet):
                self.resources.push(variable)
                self.directions.push(direction)
            else:
                self.masks[layout.fact_words + variable] = ALL_BITS
        self.key_words = Ints([word for word in range(layout.words) if self.masks[word]] or [0])
        return 0

    @cython.cfunc
    def watch(self) -> Lists:
        """Each action watches its first precondition in the scope, which is seldom true."""
        task = self.scope.task
        watched: Ints = Ints()
        watched.resize(self.actions.size, task.n_facts)
        for place in range(self.actions.size):
            pre = task.pre.of(self.actions.data[place])
            for fact in pre.data[: pre.size]:
                if self.scope.has_fact[fact]:
                    watched.data[place] = fact
                    break
        self.transitions.budget.spend(2 * task.n_facts + 10 * self.actions.size)
        return watched.grouped(task.n_facts + 1)

    def run(self, work: i64) -> Draft | None:
        """The draft, extended until the targets hold. None if this much work finds no way."""
        budget = self.transitions.budget
        stop = budget.work + work
        copy_words(self.successor, self.draft.state, self.layout.words)
        if self.meets_targets():
            return self.draft
        self.enter(NO_NODE, -1)
        while self.frontier.size and budget.work < stop:
            if self.expand(self.frontier.pop()):
                return self.draft.then(self.path_to(self.nodes.size - 1))
        return None

    @property
    def is_exhausted(self) -> bool:
        return not self.frontier.size

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def node(self, number: i64) -> cython.pointer[ScopedNode]:
        start = cython.cast(cython.p_char, self.nodes.memory) + number * self.nodes.record_bytes
        return cython.cast(cython.pointer[ScopedNode], start)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def state_of(self, number: i64) -> u64p:
        return cython.cast(u64p, self.node(number) + 1)

    @cython.cfunc
    def expand(self, number: i32) -> cython.bint:
        """True if the newest node meets the targets."""
        transitions, words = self.transitions, self.layout.words
        self.counts.expanded += 1
        copy_words(self.state, self.state_of(number), words)
        n_true = self.layout.unpack(self.state, self.true_facts)
        self.true_facts[n_true] = self.scope.task.n_facts
        work: i64 = 40 + 2 * n_true + words
        for fact in self.true_facts[: n_true + 1]:
            places = self.watchers.of(fact)
            work += 2 * places.size
            for place in places.data[: places.size]:
                action = self.actions.data[place]
                if transitions.allows(self.state, action):
                    transitions.apply_basic(self.state, action, self.successor)
                    if transitions.arithmetic is not None:
                        transitions.retest(self.state, self.successor)
                    self.counts.generated += 1
                    transitions.budget.spend(30 + words)
                    if self.is_in_order() and self.enter(number, action) and self.meets_targets():
                        return True
        transitions.budget.spend(work)
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_in_order(self) -> cython.bint:
        """The aims must be reached in turn. Otherwise each subset would have states of its own."""
        aims = self.scope.aims
        for place in range(1, aims.size):
            is_early = not self.layout.holds(self.successor, aims.data[place - 1])
            if is_early and self.layout.holds(self.successor, aims.data[place]):
                return False
        return True

    @cython.cfunc
    def enter(self, parent: i32, action: i32) -> cython.bint:
        """Make a node of `successor`, unless one that is as good exists."""
        for place in range(self.key_words.size):
            word = self.key_words.data[place]
            self.key[place] = self.successor[word] & self.masks[word]
        key = self.keys.insert(self.key)
        if key == self.latest.size:
            self.latest.push(NO_NODE)
        twin = self.latest.data[key]
        while twin != NO_NODE:
            if self.is_as_rich(self.state_of(twin)):
                return False
            twin = self.node(twin).twin
            self.transitions.budget.spend(4)
        if self.reads_axioms:
            self.transitions.axioms.derive(self.successor, 0, 1)
        number: i32 = self.nodes.size
        depth = 0 if parent == NO_NODE else self.node(parent).depth + 1
        self.nodes.claim(1)
        self.node(number)[0] = ScopedNode(parent, action, depth, self.latest.data[key])
        copy_words(self.state_of(number), self.successor, self.layout.words)
        self.latest.data[key] = number
        self.frontier.push(-self.progress(), depth, number)
        self.transitions.budget.spend(30 + self.scope.stages.size + 6 * self.layout.words)
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_as_rich(self, state: u64p) -> cython.bint:
        """Whether the state has as much of each resource as `successor`."""
        own, other = self.layout.numbers(state), self.layout.numbers(self.successor)
        for place in range(self.resources.size):
            variable = self.resources.data[place]
            if self.directions.data[place] * (own[variable] - other[variable]) < 0:
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def progress(self) -> i64:
        """Later stages count for more."""
        stages = self.scope.stages
        total: i64 = 0
        for place in range(stages.size):
            if self.layout.holds(self.successor, stages.data[place]):
                total += place + 1
        return total

    @cython.cfunc
    def meets_targets(self) -> cython.bint:
        """A target that fails moves to the front, as it will probably fail again."""
        targets = self.targets.data
        for place in range(self.targets.size):
            if not self.layout.holds(self.successor, targets[place]):
                targets[0], targets[place] = targets[place], targets[0]
                return False
        if self.derived_targets.size and not self.reads_axioms:
            self.transitions.axioms.derive(self.successor, 0, 1)
        return all_hold(self.layout, self.successor, self.derived_targets.all())

    @cython.cfunc
    def path_to(self, number: i32) -> list[int]:
        steps = []
        while number:
            steps.append(self.node(number).action)
            number = self.node(number).parent
        return steps[::-1]
