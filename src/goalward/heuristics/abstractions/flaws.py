"""Finds the variables that a pattern lacks, by trying its plan in the real task."""

import cython
from cython.cimports.goalward.heuristics.abstractions.abstraction import Hop
from cython.cimports.goalward.heuristics.abstractions.finite_domain import FiniteDomain
from cython.cimports.goalward.heuristics.abstractions.projection import Projection
from cython.cimports.goalward.heuristics.abstractions.three_valued import all_in_lane
from cython.cimports.goalward.states.packing import all_hold
from cython.cimports.goalward.support.buffers import Ints, Longs, Pool, Row, row_at
from cython.cimports.goalward.support.native import INFINITE, copy_words, i32, i64, u64p


@cython.final
@cython.cclass
class Trial:
    """A cheapest abstract plan, tried from one real state."""

    domain: FiniteDomain
    projection: Projection
    ignored: set[int]  # variables that get no blame
    pool: Pool
    state: u64p
    cost = cython.declare(i64, visibility="readonly")  # of the plan

    def __init__(
        self, domain: FiniteDomain, projection: Projection, start: Longs, ignored: set[int]
    ) -> None:
        self.domain, self.projection, self.ignored, self.pool = domain, projection, ignored, Pool()
        self.state = self.pool.words(start.size)
        copy_words(self.state, cython.cast(u64p, start.data), start.size)

    def flaws(self, costs: Longs) -> list[int] | None:
        """The variables on which the plan first fails. None if there is no plan."""
        domain, projection, transitions = self.domain, self.projection, self.domain.transitions
        plan = projection.cheapest_plan(costs.data, self.state)
        if plan is None:
            return None
        successor = self.pool.words(transitions.layout.words)
        hops = cython.cast(cython.pointer[Hop], plan.memory)
        label_costs = projection.label_costs(costs.data)
        for hop in hops[: plan.size]:
            self.cost += label_costs[hop.label]
        for hop in hops[: plan.size]:
            action = self.nearest_action(hop.label, costs)
            if blamed := self.blame(domain.task.pre.of(action)):
                return blamed
            transitions.apply(self.state, action, successor)
            if projection.number_of[projection.code_of(successor)] != hop.target:
                # A conditional effect went the other way.
                causes = [v for own in projection.pattern for v in domain.causal_neighbours(own)[0]]
                return [variable for variable in causes if variable not in self.ignored]
            self.state, successor = successor, self.state
        return []

    def missed(self, goals: Ints) -> list[int]:
        """After a plan without flaws: the variables for which these goals are false."""
        return self.blame(goals.all())

    @cython.cfunc
    def nearest_action(self, label: i32, costs: Longs) -> i32:
        """Of the label's cheapest actions, the first with the fewest false preconditions."""
        domain, projection = self.domain, self.projection
        domain.budget.spend(500 + projection.actions.size)
        nearest: i32 = -1
        least: i64 = INFINITE
        fewest: i64 = INFINITE
        for index in range(projection.actions.size):
            action = projection.actions.data[index]
            if projection.label_of.data[index] == label and costs.data[action] <= least:
                pre = domain.task.pre.of(action)
                n_false: i64 = 0
                for fact in pre.data[: pre.size]:
                    n_false += not domain.transitions.layout.holds(self.state, fact)
                if costs.data[action] < least or n_false < fewest:
                    nearest, least, fewest = action, costs.data[action], n_false
        assert nearest >= 0
        return nearest

    @cython.cfunc
    def blame(self, conditions: Row) -> list[int]:
        """The variables outside the pattern that make some of the conditions false."""
        domain, layout = self.domain, self.domain.transitions.layout
        facts = [f for f in conditions.data[: conditions.size] if not layout.holds(self.state, f)]
        if domain.three_valued is not None and max(facts, default=-1) >= domain.task.n_basic:
            facts = self.with_reasons(facts)
        variables = [domain.variables.variable_of[fact] for fact in facts]
        return [each for each in variables if each >= 0 and each not in self.ignored]

    @cython.cfunc
    def with_reasons(self, facts: list[int]) -> list[int]:
        """Add what gives the derived ones their truth, where the pattern leaves that open."""
        task, logic = self.domain.task, self.domain.three_valued
        layout, code = self.domain.transitions.layout, self.projection.code_of(self.state)
        logic.evaluate(self.projection, row_at(cython.address(code), 1))
        seen = set(facts)
        fact: i32
        for fact in facts:
            if task.is_basic(fact) or not logic.is_open(fact):
                continue
            reasons = [task.complement.data[fact]] if task.negation.data[fact] else []
            is_true, axioms = layout.holds(self.state, fact), self.domain.axioms_of.of(fact)
            for axiom in axioms.data[: axioms.size]:
                body = task.axiom_body.of(axiom)
                if (
                    all_hold(layout, self.state, body)
                    if is_true
                    else all_in_lane(logic.may, body, 0)
                ):
                    for each in body.data[: body.size]:
                        if layout.holds(self.state, each) == is_true:
                            reasons.append(each)
            self.domain.budget.spend(100 + 10 * axioms.size + 50 * len(reasons))
            for reason in reasons:
                if reason >= 0 and reason not in seen:
                    seen.add(reason)
                    facts.append(reason)
        return facts
