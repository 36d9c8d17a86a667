"""PDDL semantics by brute force on the lifted model: slow, short and obviously right."""

import heapq
import math
import operator
from fractions import Fraction
from itertools import combinations, count, product

from goalward.frontend.model import (
    TOTAL_TIME,
    And,
    Atom,
    Comparison,
    Exists,
    FunctionTerm,
    Not,
    Operation,
    Or,
)

COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
ADDITIVE = {"increase", "decrease"}
OPERATOR_OF = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}
STEPS = f"({TOTAL_TIME})"


class TooManyStates(Exception):
    pass


class Semantics:
    """What conditions and expressions come to in a state.

    A state is a frozenset of atoms such as "(on a b)", and of pairs such as ("(fuel t)", 3) for
    the values that are not as in :init. None stands for undefined throughout.
    """

    def __init__(self, problem):
        self.problem = problem
        self.first_values = {STEPS: 0} | {
            self.text(name, row): value
            for name, table in problem.values.items()
            for row, value in table.items()
        }
        self.initial = frozenset(
            self.text(name, row) for name, rows in problem.init.items() for row in rows
        )

    @staticmethod
    def text(name, arguments):
        return f"({' '.join([name, *arguments])})"

    def atom(self, atom, binding):
        return self.text(atom.predicate, [binding.get(term, term) for term in atom.args])

    def term(self, term, binding):
        return self.text(term.name, [binding.get(arg, arg) for arg in term.args])

    def values(self, state):
        return self.first_values | dict(each for each in state if isinstance(each, tuple))

    def number(self, expression, values, binding):
        if isinstance(expression, FunctionTerm):
            return values.get(self.term(expression, binding))
        if isinstance(expression, Operation):
            operands = [self.number(each, values, binding) for each in expression.operands]
            return calculate(expression.operator, operands)
        return expression

    def bindings(self, parameters, outer):
        members = self.problem.members
        choices = [{o: 0 for t in p.types for o in members.get(t, ())} for p in parameters]
        for objects in product(*choices):
            yield outer | {p.name: o for p, o in zip(parameters, objects, strict=True)}

    def holds(self, condition, state, values, binding):
        """True, False or None."""
        if isinstance(condition, Atom):
            if condition.predicate == "=":
                return len({binding.get(term, term) for term in condition.args}) == 1
            return self.atom(condition, binding) in state
        if isinstance(condition, Comparison):
            sides = [self.number(e, values, binding) for e in (condition.left, condition.right)]
            return None if None in sides else COMPARE[condition.operator](*sides)
        if isinstance(condition, Not):
            truth = self.holds(condition.part, state, values, binding)
            return None if truth is None else not truth
        if isinstance(condition, And | Or):
            cases = ((part, binding) for part in condition.parts)
        else:
            cases = ((condition.part, b) for b in self.bindings(condition.parameters, binding))
        decisive = isinstance(condition, Or | Exists)
        result = not decisive
        for part, inner in cases:
            truth = self.holds(part, state, values, inner)
            if truth is decisive:
                return decisive
            if truth is None:
                result = None
        return result

    def with_derived(self, state):
        domain, values = self.problem.domain, self.values(state)
        for stratum in sorted(set(domain.strata.values())):
            while True:
                derived = {
                    self.text(axiom.predicate, binding.values())
                    for axiom in domain.axioms
                    if domain.strata[axiom.predicate] == stratum
                    for binding in self.bindings(axiom.parameters, {})
                    if self.holds(axiom.condition, state, values, binding)
                }
                if derived <= state:
                    break
                state = state | derived
        return state


class Oracle(Semantics):
    """Enumerates the reachable states.

    A tally, a function whose value makes no difference to what applies or what it costs, keeps
    its first value.
    """

    def __init__(self, problem, max_states=math.inf):
        super().__init__(problem)
        self.updates = [u for a in problem.domain.actions for e in a.effects for u in e.updates]
        self.changing = {update.target.name for update in self.updates} | {TOTAL_TIME}
        metric = problem.metric
        self.metric = metric.expression if metric else FunctionTerm(TOTAL_TIME, (), None)
        self.summands = list(self.split(self.metric, -1 if metric and metric.maximises else 1))
        self.tallies = self.changing - self.relevant_functions()
        self.arcs = {}  # state -> {action: (cost, successor)}
        self.goals = set()  # a plan must also leave the metric defined
        pending = [self.initial]
        while pending:
            state = pending.pop()
            if state not in self.arcs:
                if len(self.arcs) >= max_states:
                    raise TooManyStates
                full, values = self.with_derived(state), self.values(state)
                self.arcs[state] = dict(self.successors(state, full, values))
                pending += [successor for _, successor in self.arcs[state].values()]
                is_rated = self.number(self.metric, values, {}) is not None
                if is_rated and self.holds(problem.goal, full, values, {}):
                    self.goals.add(state)
        self.has_negative_costs = any(
            c < 0 for arcs in self.arcs.values() for c, _ in arcs.values()
        )
        # A metric that starts undefined counts from 0, and not from its parts that are defined.
        starts_undefined = self.number(self.metric, self.first_values, {}) is None
        self.base_cost = self.rating(self.first_values) if starts_undefined else 0
        self.distance = self.distances(lambda cost: cost)
        self.cost = self.base_cost + self.distance[self.initial]
        self.length = self.distances(lambda cost: 1)[self.initial]

    def split(self, expression, weight):
        """The expression as a sum of (weight, part), with parts as small as constants allow."""
        if not isinstance(expression, Operation):
            return [(weight, expression)]
        kind, operands = expression.operator, expression.operands
        if kind in "+-":
            signs = [1] * (len(operands) - 1) + [1 if kind == "+" else -1]
            pairs = zip(operands, signs, strict=True)
            return [part for each, sign in pairs for part in self.split(each, sign * weight)]
        varying = [each for each in operands if functions_in(each) & self.changing]
        if len(varying) == 1 and (kind == "*" or varying[0] is operands[0]):
            ones = tuple(1 if each is varying[0] else each for each in operands)
            if (factor := self.number(Operation(kind, ones), self.first_values, {})) is not None:
                return self.split(varying[0], factor * weight)
        return [(weight, expression)]

    def rating(self, values):
        """The metric, as one to minimise. Along a plan, its rises add up to the whole rise."""
        return sum(weight * (self.number(part, values, {}) or 0) for weight, part in self.summands)

    def relevant_functions(self):
        domain = self.problem.domain
        conditions = [self.problem.goal, *(axiom.condition for axiom in domain.axioms)]
        for action in domain.actions:
            conditions += [action.precondition, *(effect.condition for effect in action.effects)]
        relevant, rated = functions_in(*conditions), functions_in(self.metric)
        relevant |= functions_in(*(p for _, p in self.summands if isinstance(p, Operation)))
        for kind, target, amount, _ in self.updates:
            relevant |= functions_in(*([amount] if kind == "scale-down" else divisors(amount)))
            if target.name in rated:
                relevant |= functions_in(amount) | (set() if kind in ADDITIVE else {target.name})
        for _ in self.changing:
            relevant |= functions_in(*(u.amount for u in self.updates if u.target.name in relevant))
        return relevant

    def successors(self, state, full, values):
        for action in self.problem.domain.actions:
            for binding in self.bindings(action.parameters, {}):
                if self.holds(action.precondition, full, values, binding) and (
                    arc := self.arc(action, binding, state, full, values)
                ):
                    yield self.text(action.name, binding.values()), arc

    def arc(self, action, binding, state, full, values):
        """The step's cost and successor; None if its effects are undefined or conflict."""
        adds, deletes, updates = set(), set(), {}
        for effect in action.effects:
            for inner in self.bindings(effect.parameters, binding):
                fires = self.holds(effect.condition, full, values, inner)
                if fires is None:
                    return None
                if fires:
                    adds |= {self.atom(atom, inner) for atom in effect.adds}
                    deletes |= {self.atom(atom, inner) for atom in effect.deletes}
                    for kind, target, amount, _ in effect.updates:
                        change = kind, self.number(amount, values, inner)
                        key = target.name, self.term(target, inner)
                        updates.setdefault(key, []).append(change)
        after = values | {STEPS: values[STEPS] + 1}
        kept = dict(after if TOTAL_TIME not in self.tallies else values)
        for (name, term), changes in updates.items():
            if len(changes) > 1 and not {kind for kind, _ in changes} <= ADDITIVE:
                return None
            for kind, amount in changes:
                operands = [after.get(term), amount]
                after[term] = amount if kind == "assign" else calculate(OPERATOR_OF[kind], operands)
            if after[term] is None:
                return None
            kept[term] = self.first_values.get(term, 0) if name in self.tallies else after[term]
        atoms = {each for each in state if isinstance(each, str)} - deletes | adds
        successor = frozenset(atoms | (kept.items() - self.first_values.items()))
        return self.rating(after) - self.rating(values), successor

    def distances(self, price):
        into = {state: [] for state in self.arcs}
        for state, arcs in self.arcs.items():
            for cost, successor in arcs.values():
                into[successor].append((price(cost), state))
        distance = dict.fromkeys(self.arcs, math.inf)
        if any(cost < 0 for arcs in into.values() for cost, _ in arcs):
            return bellman_ford(into, distance | dict.fromkeys(self.goals, 0))
        order = count()
        queue = [(0, next(order), goal) for goal in self.goals]
        while queue:
            so_far, _, state = heapq.heappop(queue)
            if so_far < distance[state]:
                distance[state] = so_far
                for cost, before in into[state]:
                    heapq.heappush(queue, (so_far + cost, next(order), before))
        return distance

    def replay(self, steps):
        """The cost of a plan, which must be valid."""
        state, total = self.initial, self.base_cost
        for step in steps:
            cost, state = self.arcs[state][step]
            total += cost
        assert state in self.goals
        return total

    def check(self, outcome):
        """The outcome is a verdict, and everything that it claims is true."""
        if outcome.plan is None:
            assert outcome.unsolvable
            assert self.cost == math.inf
        else:
            assert self.replay(outcome.plan.lines) == outcome.plan.cost
            assert not outcome.plan.optimal or outcome.plan.cost == self.cost

    def facts_in(self, task, state):
        """The state as a list of the task's basic facts."""
        names = [task.fact_name(fact) for fact in range(task.n_basic)]
        return [
            fact
            for fact, name in enumerate(names)
            if (name[5:-1] not in state if name.startswith("(not ") else name in state)
        ]


def calculate(kind, operands):
    if None in operands or (kind == "/" and operands[1] == 0):
        return None
    if kind == "-":
        return operands[0] - operands[1] if len(operands) == 2 else -operands[0]
    if kind == "/":
        return Fraction(operands[0]) / operands[1]
    return sum(operands) if kind == "+" else math.prod(operands)


def nodes_in(*roots):
    """Every part of some conditions or expressions."""
    for node in roots:
        yield node
        yield from nodes_in(*getattr(node, "parts", ()), *getattr(node, "operands", ()))
        yield from nodes_in(
            *(getattr(node, n) for n in ("part", "left", "right") if hasattr(node, n))
        )


def functions_in(*roots):
    return {node.name for node in nodes_in(*roots) if isinstance(node, FunctionTerm)}


def divisors(expression):
    operations = (node for node in nodes_in(expression) if isinstance(node, Operation))
    return [node.operands[1] for node in operations if node.operator == "/"]


def bellman_ford(into, distance):
    """A distance that still falls after as many rounds as there are states has no bound."""
    changed = {state for state in distance if distance[state] < math.inf}
    for rounds in count():
        if not changed:
            return distance
        earlier, changed = changed, set()
        for state in earlier:
            for cost, before in into[state]:
                if distance[state] + cost < distance[before]:
                    distance[before] = distance[state] + cost if rounds < len(into) else -math.inf
                    changed.add(before)


def relaxed_cost(task, facts, combine):
    """h_max or h_add of a STRIPS task, by iterating their equations."""
    cost = dict.fromkeys(range(task.n_facts), math.inf) | dict.fromkeys(facts, 0)
    for _ in range(task.n_facts):
        for action in range(task.n_actions):
            offer = combine([0, *(cost[fact] for fact in task.pre[action])]) + task.cost[action]
            for fact in task.add[action]:
                cost[fact] = min(cost[fact], offer)
    return combine([0, *(cost[goal] for goal in task.goal)])


def optimal_relaxed_cost(task, facts):
    """h+ of a STRIPS task, by trying every set of actions."""
    best = math.inf
    for size in range(task.n_actions + 1):
        for actions in combinations(range(task.n_actions), size):
            cost = sum(task.cost[action] for action in actions)
            if cost < best:
                reached = set(facts)
                for action in actions * size:
                    if reached.issuperset(task.pre[action]):
                        reached.update(task.add[action])
                if reached.issuperset(task.goal):
                    best = cost
    return best
