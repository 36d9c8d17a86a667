"""Normal form: the lifted model as a Datalog program (after Helmert 2009).

Every condition becomes a conjunction of literals. A disjunction or quantifier inside it gets an
auxiliary relation, so the program is linear in the size of the domain.
"""

import math
from collections.abc import Callable

from goalward.frontend.model import (
    EQUALS,
    Action,
    And,
    Atom,
    Axiom,
    Comparison,
    Condition,
    Effect,
    Forall,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Parameter,
    Problem,
    Update,
)
from goalward.frontend.walking import updates_of
from goalward.grounding.classical import counts_steps
from goalward.grounding.datalog.program import DatalogRule, Kind, LiftedLiteral, Predicate, Program
from goalward.grounding.formulas import bound_variables, disjuncts, free_variables

# An auxiliary relation that may have more rows than this is computed only where it is asked for.
# The figure is a rough one: so many rows take some milliseconds.
CHEAP_TO_ENUMERATE = 50_000

Scope = dict[str, int]  # the number of each variable in its rule
Choice = tuple[Condition, bool, Scope]  # a disjunction, with its sign


def normalise(problem: Problem, tick: Callable[[], object]) -> Program:
    """The problem must be a classical one."""
    program = Program(problem)
    Normaliser(program, tick).run()
    return program


class Normaliser:
    """Fills a program. `tick` is called for each action and axiom, so that a limit can strike."""

    def __init__(self, program: Program, tick: Callable[[], object]) -> None:
        self.problem = program.problem
        self.program = program
        self._tick = tick
        self._static: dict[object, Predicate] = {}  # those made for types and functions
        self._declared = self._declare_predicates()

    def run(self) -> None:
        for action in self.problem.domain.actions:
            self._tick()
            self.add_action(action)
        for axiom in self.problem.domain.axioms:
            self._tick()
            self.add_axiom(axiom)
        self.add_goal(self.problem.goal)

    def add_action(self, action: Action) -> None:
        rule = DatalogRule(action)
        scope = self._bind(rule, action.parameters, {})
        self._require(rule, action.precondition, True, scope, may_bind=False)
        self._add_costs(rule, action, scope)
        self.program.add_rule(rule)
        self.program.actions.append(rule)
        for effect in action.effects:
            self._add_effect(rule, effect, scope)

    def add_axiom(self, axiom: Axiom) -> None:
        rule = DatalogRule()
        scope = self._bind(rule, axiom.parameters, {})
        head = LiftedLiteral(self._declared[axiom.predicate], tuple(range(len(rule.types))))
        self._define(rule, head, axiom.condition, True, scope)

    def add_goal(self, condition: Condition) -> None:
        goal = self.program.goal
        self._require(goal, condition, True, {}, may_bind=False)
        # The goal is ground even where it cannot hold, so that its false parts can be named.
        goal.conditions += (part for part in goal.body if part.predicate.kind is Kind.STATIC)
        goal.body.clear()
        self.program.add_rule(goal)

    def _add_effect(self, action: DatalogRule, effect: Effect, scope: Scope) -> None:
        """A conditional or universal effect gets a rule that extends the action's instances."""
        rule = action
        if effect.parameters or not isinstance(effect.condition, And) or effect.condition.parts:
            rule = DatalogRule(action.action)
            rule.types = [*action.types, ()]  # the last is the action instance's number
            rule.body.append(LiftedLiteral(action.instances, tuple(range(len(rule.types)))))
            scope = self._bind(rule, effect.parameters, scope)
            # With an instance for each witness, an update would be made several times.
            self._require(rule, effect.condition, True, scope, may_bind=not effect.updates)
            self.program.add_effect(action, rule)
        rule.heads += [self._literal(atom, scope) for atom in effect.adds]
        rule.deletes += [self._literal(atom, scope) for atom in effect.deletes]
        for update in effect.updates:
            self._add_update(rule, update, scope)

    def _add_costs(self, rule: DatalogRule, action: Action, scope: Scope) -> None:
        for _, _, cost, _ in updates_of([action]):
            assert not isinstance(cost, Operation)
            if isinstance(cost, FunctionTerm):
                terms = self._terms(cost, scope)
                rule.costs.append((cost.name, terms))
                rule.body.append(LiftedLiteral(self._has_value(cost.name, len(terms)), terms))
            else:
                rule.costs.append(cost)
        if counts_steps(self.problem):  # the costs do not count, but must still have values
            rule.costs = [1]

    def _add_update(self, rule: DatalogRule, update: Update, scope: Scope) -> None:
        """In a classical task it is one of the action's costs, which are added already."""

    def _require_comparison(
        self, rule: DatalogRule, comparison: Comparison, positive: bool, scope: Scope
    ) -> None:
        raise NotImplementedError("a classical task compares no numbers")

    def _declare_predicates(self) -> dict[str, Predicate]:
        domain, init = self.problem.domain, self.problem.init
        kinds = dict.fromkeys(domain.strata, Kind.DERIVED)
        for action in domain.actions:
            for effect in action.effects:
                for atom in effect.adds + effect.deletes:
                    kinds[atom.predicate] = Kind.FLUENT
        new = self.program.new_predicate
        declared = {
            name: new(name, len(parameters), kinds.get(name, Kind.STATIC), init.get(name, []))
            for name, parameters in domain.predicates.items()
        }
        declared[EQUALS] = new(EQUALS, 2, Kind.STATIC, [(o, o) for o in self.program.objects])
        return declared

    def _type_predicate(self, types: tuple[str, ...]) -> Predicate:
        if types not in self._static:
            members = self.problem.members
            rows = dict.fromkeys((o,) for name in types for o in members.get(name, ()))
            self._static[types] = self.program.new_predicate(
                " ".join(types), 1, Kind.STATIC, list(rows)
            )
        return self._static[types]

    def _has_value(self, function: str, arity: int) -> Predicate:
        if function not in self._static:
            rows = list(self.problem.values.get(function, ()))
            self._static[function] = self.program.new_predicate(function, arity, Kind.STATIC, rows)
        return self._static[function]

    def _bind(self, rule: DatalogRule, parameters: tuple[Parameter, ...], scope: Scope) -> Scope:
        """Give the rule a variable for each parameter. Return the scope with those added."""
        scope = dict(scope)
        for name, types in parameters:
            scope[name] = len(rule.types)
            rule.types.append(types)
            rule.body.append(LiftedLiteral(self._type_predicate(types), (scope[name],)))
        return scope

    def _terms(self, atom: Atom | FunctionTerm, scope: Scope) -> tuple[int, ...]:
        numbers = self.program.object_numbers
        return tuple([scope[term] if term[0] == "?" else ~numbers[term] for term in atom.args])

    def _literal(self, atom: Atom, scope: Scope, positive: bool = True) -> LiftedLiteral:
        return LiftedLiteral(self._declared[atom.predicate], self._terms(atom, scope), positive)

    def _define(
        self, rule: DatalogRule, head: LiftedLiteral, body: Condition, positive: bool, scope: Scope
    ) -> None:
        """One copy of `rule` for each disjunct of the body."""
        for part, sign in disjuncts(body, positive):
            copy = DatalogRule(rule.action)
            copy.types, copy.body, copy.heads = list(rule.types), list(rule.body), [head]
            copy.conditions, copy.demands = list(rule.conditions), list(rule.demands)
            copy.tests = list(rule.tests)
            choices: list[Choice] = []
            self._require(copy, part, sign, scope, may_bind=True, choices=choices)
            if len(choices) == 1:  # multiplying out just one cannot blow up, and joins better
                self._define(copy, head, *choices[0])
                continue
            for choice in choices:
                self._require_auxiliary(copy, *choice, must_hold=True)
            self.program.add_definition(copy)

    def _require(
        self,
        rule: DatalogRule,
        condition: Condition,
        positive: bool,
        scope: Scope,
        may_bind: bool,
        choices: list[Choice] | None = None,
    ) -> None:
        """Add the condition, or its negation. With `may_bind`, witnesses become variables.

        Disjunctions are left in `choices`, if that is given.
        """
        if isinstance(condition, Atom):
            literal = self._literal(condition, scope, positive)
            static = literal.predicate.kind is Kind.STATIC
            if positive or static:
                rule.body.append(literal)
            if not static:
                rule.conditions.append(literal)
        elif isinstance(condition, Not):
            self._require(rule, condition.part, not positive, scope, may_bind, choices)
        elif isinstance(condition, And | Or):
            if isinstance(condition, And) == positive or len(condition.parts) == 1:
                for part in condition.parts:
                    self._require(rule, part, positive, scope, may_bind, choices)
            elif choices is not None:
                choices.append((condition, positive, scope))
            else:
                self._require_auxiliary(rule, condition, positive, scope, must_hold=True)
        elif isinstance(condition, Comparison):
            self._require_comparison(rule, condition, positive, scope)
        elif isinstance(condition, Forall) == positive:  # universal: there is no counterexample
            self._require_auxiliary(rule, condition, not positive, scope, must_hold=False)
        elif may_bind:
            inner = self._bind(rule, condition.parameters, scope)
            self._require(rule, condition.part, positive, inner, may_bind=True, choices=choices)
        else:
            self._require_auxiliary(rule, condition, positive, scope, must_hold=True)

    def _require_auxiliary(
        self, rule: DatalogRule, condition: Condition, positive: bool, scope: Scope, must_hold: bool
    ) -> None:
        """Define an auxiliary relation for the condition, and require it to hold or not."""
        free = list(dict.fromkeys(free_variables(condition)))
        parameters = tuple(Parameter(name, rule.types[scope[name]]) for name in free)
        outer, inner = tuple(scope[name] for name in free), tuple(range(len(free)))
        auxiliary = self.program.new_predicate("", len(free), Kind.AUXILIARY, [])
        definition = DatalogRule(rule.action)
        inner_scope = self._bind(definition, parameters, {})
        rule.conditions.append(LiftedLiteral(auxiliary, outer, must_hold))
        rows = math.prod(len(self._type_predicate(p.types).initial) for p in parameters)
        if must_hold and (
            rows <= CHEAP_TO_ENUMERATE
            or all(set(free) <= bound_variables(*part) for part in disjuncts(condition, positive))
        ):
            rule.body.append(LiftedLiteral(auxiliary, outer))
        else:
            demand = self.program.new_predicate("", len(free), Kind.INTERNAL, [])
            rule.demands.append(LiftedLiteral(demand, outer))
            definition.body = [LiftedLiteral(demand, inner)]
        self._define(definition, LiftedLiteral(auxiliary, inner), condition, positive, inner_scope)
