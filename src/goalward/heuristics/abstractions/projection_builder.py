"""Builds a projection's graph, forwards from the initial state.

An effect with conditions that the pattern leaves open may or may not happen, so every real path has
an abstract one. States that hold a mutex are left out.
"""

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import (
    IN_NO_PLAN,
    UNREACHED,
    IncomingArc,
)
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.labels import (
    Conditions,
    LabelEffect,
    LabelFinder,
    Labels,
)
from cython.cimports.goalward.heuristics.abstractions.projection import (
    Projection,
    value_in,
)
from cython.cimports.goalward.heuristics.abstractions.three_valued import ThreeValued, all_in_lane
from cython.cimports.goalward.support.buffers import Ints, Lists, Pool, Records, row_at
from cython.cimports.goalward.support.native import LANES, i32, i32p, i64


@cython.final
@cython.cclass
class ProjectionBuilder:
    domain: FiniteDomain
    label_finder: LabelFinder

    def __init__(self, domain: FiniteDomain) -> None:
        self.domain, self.label_finder = domain, LabelFinder(domain)

    def project(self, pattern: tuple[int, ...], most_arcs: i64) -> Projection | None:
        """None if the graph would have more arcs than that."""
        domain = self.domain
        layout, budget = domain.transitions.layout, domain.budget
        projection: Projection = Projection(pattern, layout, budget, domain.queue)
        budget.spend(5000 + projection.n_codes // 4 + domain.task.goal.size)
        explorer: Explorer = Explorer(domain, projection, self.label_finder.find(pattern))
        if not explorer.explore(most_arcs):
            return None
        explorer.store_graph()
        explorer.store_goals()
        return projection


@cython.final
@cython.cclass
class Explorer:
    """A breadth-first search of one projection.

    Each label watches its first precondition, so only those that watch a true fact are tested.
    """

    domain: FiniteDomain
    projection: Projection
    labels: Labels
    logic: ThreeValued  # None without axioms
    pool: Pool
    first_key: i32p  # by place, and one more: its values are numbered from here, for `watchers`
    watchers: Lists  # by key: labels. The last row has those with no precondition
    codes: Ints  # by abstract state
    values: i32p  # by place: those of the state that is being expanded
    outcomes: Ints  # the codes that the label at hand may lead to
    facts: i32p  # by place: those of the state that is being checked for mutexes
    arcs: Records  # of IncomingArc, as found
    targets: Ints  # by arc

    def __init__(self, domain: FiniteDomain, projection: Projection, labels: Labels) -> None:
        self.domain, self.projection, self.labels = domain, projection, labels
        self.logic = domain.three_valued
        pool = self.pool = Pool()
        n_places = projection.n_digits
        self.values, self.facts = pool.ints(n_places, 0), pool.ints(n_places, 0)
        self.codes, self.outcomes = Ints(), Ints()
        self.arcs, self.targets = Records(cython.sizeof(IncomingArc)), Ints()
        self.first_key = pool.ints(n_places + 1, 0)
        for place in range(n_places):
            self.first_key[place + 1] = self.first_key[place] + projection.digits[place].radix
        watched: Ints = Ints()
        for label in range(labels.labels.size):
            preconditions = labels.label(label).preconditions.basic
            if preconditions.first < preconditions.end:
                fact = labels.condition(preconditions.first)
                watched.push(self.first_key[fact.place] + fact.value)
            else:
                watched.push(self.first_key[n_places])
        self.watchers = watched.grouped(self.first_key[n_places] + 1)

    @cython.cfunc
    def explore(self, most_arcs: i64) -> cython.bint:
        """False if there are more arcs than that."""
        self.number(self.projection.code_of(self.domain.transitions.initial))
        first: i32 = 0
        while first < self.codes.size:
            count = min(self.codes.size - first, LANES)
            if self.labels.derived.size:
                self.logic.evaluate(self.projection, row_at(self.codes.data + first, count))
            for lane in range(count):
                self.expand(first + lane, lane)
                if self.arcs.size > most_arcs:
                    return False
            first += count
        return True

    @cython.cfunc
    def expand(self, source: i32, lane: i64) -> cython.int:
        n_places, n_arcs_before = self.projection.n_digits, self.arcs.size
        for place in range(n_places):
            self.values[place] = value_in(self.codes.data[source], self.projection.digits + place)
        n_tested: i64 = 0
        for place in range(n_places + 1):
            value = self.values[place] if place < n_places else 0
            watchers = self.watchers.of(self.first_key[place] + value)
            n_tested += watchers.size
            for label in watchers.data[: watchers.size]:
                own = self.labels.label(label)
                if self.may_hold(own.preconditions, lane) and not self.labels.exclude(
                    own.exclusions, self.values
                ):
                    self.add_arcs(source, label, lane)
        n_found = self.arcs.size - n_arcs_before
        return self.domain.budget.spend(20 * n_places + 2 * n_tested + 12 * n_found)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def may_hold(self, conditions: Conditions, lane: i64) -> cython.bint:
        derived = self.labels.derived_in(conditions)
        return self.labels.hold(conditions.basic, self.values) and (
            not derived.size or all_in_lane(self.logic.may, derived, lane)
        )

    @cython.cfunc
    def add_arcs(self, source: i32, label: i32, lane: i64) -> cython.int:
        self.outcomes.clear()
        self.outcomes.push(self.codes.data[source])
        effects = self.labels.label(label).effects
        for index in range(effects.first, effects.end):
            effect = self.labels.effect(index)
            if self.may_hold(effect.conditions, lane):
                derived = self.labels.derived_in(effect.conditions)
                is_certain = effect.is_shown and (
                    not derived.size or all_in_lane(self.logic.must, derived, lane)
                )
                self.apply(effect, is_certain)
        for code in self.outcomes.data[: self.outcomes.size]:
            target = self.number(code)
            if target != IN_NO_PLAN:
                arc = cython.cast(cython.pointer[IncomingArc], self.arcs.claim(1))
                arc[0] = IncomingArc(source, label)
                self.targets.push(target)
        return 0

    @cython.cfunc
    @cython.inline
    def apply(self, effect: cython.pointer[LabelEffect], is_certain: cython.bint) -> cython.int:
        """Change each outcome. If the effect may not happen, the outcome also stays as it is."""
        outcomes, digit = self.outcomes, self.projection.digits + effect.fact.place
        for index in range(outcomes.size):
            code = outcomes.data[index]
            changed = code + (effect.fact.value - value_in(code, digit)) * digit.stride
            if is_certain:
                outcomes.data[index] = changed
            else:
                outcomes.push(changed)
        if outcomes.size > 1:
            self.domain.budget.spend(10 * outcomes.size)
            outcomes.sort_unique()
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(UNREACHED, check=False)
    def number(self, code: i32) -> i32:
        """The code's abstract state, which is made if it is new, or IN_NO_PLAN."""
        assert 0 <= code < self.projection.n_codes
        number_of = self.projection.number_of
        if number_of[code] == UNREACHED:
            if self.holds_mutex(code):
                number_of[code] = IN_NO_PLAN
            else:
                number_of[code] = self.codes.size
                self.codes.push(code)
        return number_of[code]

    @cython.cfunc
    @cython.exceptval(check=False)
    def holds_mutex(self, code: i32) -> cython.bint:
        fields = self.projection.layout.fields
        for place in range(self.projection.n_digits):
            digit = self.projection.digits + place
            fact = self.facts[place] = fields[digit.variable].facts[value_in(code, digit)]
            for other in self.facts[: place + 1]:
                if self.domain.are_mutex(fact, other):
                    return True
        return False

    @cython.cfunc
    def store_graph(self) -> cython.int:
        projection = self.projection
        projection.actions, projection.label_of = self.labels.actions, self.labels.label_of
        projection.n_labels = self.labels.labels.size
        projection.n_states = self.codes.size
        return projection.store_arcs(self.arcs, self.targets)

    @cython.cfunc
    def store_goals(self) -> cython.int:
        """The states in which the goal may hold."""
        projection, goal = self.projection, self.domain.task.goal.all()
        is_derived = (
            self.logic is not None
            and goal.size
            and goal.data[goal.size - 1] >= self.domain.task.n_basic
        )
        for state in range(projection.n_states):
            if is_derived and state % LANES == 0:
                count = min(projection.n_states - state, LANES)
                self.logic.evaluate(projection, row_at(self.codes.data + state, count))
            if self.meets_goal_box(self.codes.data[state]) and (
                not is_derived or all_in_lane(self.logic.may, goal, state % LANES)
            ):
                projection.goals.push(state)
        return self.domain.budget.spend(15 * projection.n_states + 4 * projection.n_arcs)

    @cython.cfunc
    @cython.exceptval(check=False)
    def meets_goal_box(self, code: i32) -> cython.bint:
        boxes = self.domain.boxes
        for place in range(self.projection.n_digits):
            digit = self.projection.digits + place
            if not boxes.has(boxes.goal, digit.variable, value_in(code, digit)):
                return False
        return True
