"""Grounds conditions and expressions, but only as far as one plan touches them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from goalward.explain.plan.conditions import (
    FALSE,
    TRUE,
    Clock,
    Derived,
    DerivedLiteral,
    Ground,
    Literal,
    Quantity,
    Test,
    Weights,
    junction,
)
from goalward.explain.plan.history import Fact, Variable
from goalward.explain.plan.relevance import Relevance
from goalward.frontend.model import Action, Arguments, Axiom, Number, Problem
from goalward.frontend.printing import show_call
from goalward.validation.arithmetic import UNDEFINED, comparer, evaluator
from goalward.validation.formulas import (
    Formula,
    Frame,
    Junction,
    Quantifier,
    SlotComparison,
    SlotExpression,
    SlotLiteral,
    SlotOperation,
    SlotTerm,
)
from goalward.validation.queries import Database, QueryPlanner
from goalward.validation.relations import picker
from goalward.validation.simulation import GroundAtom

Grounder = Callable[[], Ground]  # for the objects that are in its frame's slots
OPPOSITE = {"<": ">=", "<=": ">", "=": "/=", ">=": "<", ">": "<="}
ANYTHING = Junction(frozenset(), (), needs_all=True)


class World:
    """The facts and variables met so far. Those that none of `actions` changes are constants.

    If `looks_ahead`, tell `may_add` and `may_delete` what the plan may do before grounding.
    """

    def __init__(self, problem: Problem, actions: Collection[Action]) -> None:
        effects = [effect for action in actions for effect in action.effects]
        self.problem = problem
        self.clock = Clock()
        self.looks_ahead = False
        self.relevance = Relevance(actions, problem.domain.axioms)
        self.facts: dict[GroundAtom, Fact] = {}
        self.variables: dict[GroundAtom, Variable] = {}
        self.predicates = {atom.predicate for e in effects for atom in (*e.adds, *e.deletes)}
        self.functions = {update.target.name for e in effects for update in e.updates}
        # Its atoms are all that are ever true. Its values are those of the current state.
        self.database = Database(problem, problem.init)
        self._initial = {name: set(problem.init.get(name, ())) for name in self.predicates}
        self.changing: set[GroundAtom] = set()
        self._derived: dict[GroundAtom, Derived] = {}
        self._rules = defaultdict(list)
        for axiom in problem.domain.axioms:
            self._rules[axiom.predicate].append(self._rule(axiom))

    def may_add(self, atom: GroundAtom) -> None:
        name, row = atom
        if row not in (relation := self.database.relations[name]).rows:
            relation.flip(row)
            self.changing.add(atom)

    def may_delete(self, atom: GroundAtom) -> None:
        if atom[1] in self._initial[atom[0]]:
            self.changing.add(atom)

    def fact(self, name: str, row: Arguments) -> Fact:
        fact = self.facts.get((name, row))
        if fact is None:
            fact = self.facts[name, row] = Fact(show_call(name, row), row in self._initial[name])
        return fact

    def variable(self, name: str, row: Arguments) -> Variable:
        if (name, row) not in self.variables:
            value = self.database.tables[name].get(row)
            self.variables[name, row] = Variable(show_call(name, row), value)
        return self.variables[name, row]

    def grounder(self, formula: Formula, frame: Frame, is_satisfied: bool = True) -> Grounder:
        """Of the condition that the formula is satisfied, or that it is not."""
        if isinstance(formula, SlotComparison):
            return partial(self._test, formula if is_satisfied else _opposite(formula), frame)
        if isinstance(formula, Junction):
            parts = [self.grounder(part, frame, is_satisfied) for part in formula.parts]
            needs_all = formula.needs_all == is_satisfied
            return lambda: junction((part() for part in parts), needs_all)
        self.looks_ahead = True
        is_positive = formula.positive == is_satisfied
        if isinstance(formula, SlotLiteral):
            pick = picker(formula.slots)
            return lambda: self._literal((formula.predicate, pick(frame.values)), is_positive)
        bindings = self.bindings(formula.part, formula.variables, frame)
        part = self.grounder(formula.part, frame, is_positive)
        return lambda: junction((part() for _ in bindings()), needs_all=not is_positive)

    def bindings(
        self, formula: Formula, variables: Sequence[int], frame: Frame
    ) -> Callable[[], Iterator[None]]:
        """Puts in the slots, in turn, all objects for which the plan may satisfy the formula."""
        self.looks_ahead = True
        solve = QueryPlanner(self.database, frame).solver(self._relaxed(formula), variables)
        pick, values = picker(variables), frame.values

        def bind() -> Iterator[None]:
            for objects in sorted({pick(values) for _ in solve()}):
                for slot, name in zip(variables, objects, strict=True):
                    values[slot] = name
                yield None

        return bind

    def quantity(self, expression: SlotExpression, frame: Frame) -> Quantity:
        objects = list(frame.values)
        evaluate = evaluator(expression, self.database.tables, objects)
        return Quantity(evaluate, *self._linear(expression, objects))

    def _relaxed(self, formula: Formula) -> Formula:
        """Satisfied by the atoms that are ever true, if any state can satisfy the formula."""
        if isinstance(formula, Junction):
            parts = tuple(map(self._relaxed, formula.parts))
            free = frozenset().union(*(part.free for part in parts))
            return Junction(free, parts, formula.needs_all)
        if isinstance(formula, Quantifier) and formula.positive:
            part = self._relaxed(formula.part)
            return formula._replace(free=part.free.difference(formula.variables), part=part)
        if isinstance(formula, SlotLiteral) and formula.predicate not in self.problem.domain.strata:
            return (
                formula
                if formula.positive or formula.predicate not in self.predicates
                else ANYTHING
            )
        return ANYTHING

    def _literal(self, atom: GroundAtom, holds: bool) -> Ground:
        name, row = atom
        if name in self._rules:
            if atom not in self._derived:
                stratum, rules = self.problem.domain.strata[name], partial(self._body, atom)
                self._derived[atom] = Derived(stratum, rules, self.clock)
            return DerivedLiteral(self._derived[atom], holds)
        if atom in self.changing:
            return Literal(self.fact(name, row), holds)
        return TRUE if (row in self.database.relations[name].rows) == holds else FALSE

    def _rule(self, axiom: Axiom) -> Callable[[Arguments, bool], Ground]:
        frame = Frame()
        body = frame.formula(axiom.condition, frame.declare(axiom.parameters))
        grounders = {holds: self.grounder(body, frame, holds) for holds in (True, False)}
        members = [self.database.members(types) for _, types in axiom.parameters]

        def ground(row: Arguments, holds: bool) -> Ground:
            if not all(map(dict.__contains__, members, row)):
                return FALSE if holds else TRUE
            frame.values[: len(row)] = row
            return grounders[holds]()

        return ground

    def _body(self, atom: GroundAtom, holds: bool) -> Ground:
        return junction((rule(atom[1], holds) for rule in self._rules[atom[0]]), not holds)

    def _test(self, comparison: SlotComparison, frame: Frame) -> Ground:
        database = self.database
        holds = comparer(comparison, database.tables, list(frame.values), database.slack)
        difference = self.quantity(SlotOperation("-", (comparison.left, comparison.right)), frame)
        if not difference.weights:
            return TRUE if holds() else FALSE
        operator = comparison.operator
        return Test(holds, difference, operator if comparison.positive else OPPOSITE[operator])

    def _linear(self, expression: SlotExpression, objects: list[str]) -> tuple[Weights, bool]:
        """The weight of each variable, and whether the expression is linear in them."""
        if isinstance(expression, SlotTerm) and expression.name in self.functions:
            row = tuple([objects[slot] for slot in expression.slots])
            return {self.variable(expression.name, row): 1}, True
        if not isinstance(expression, SlotOperation):
            return {}, True
        operator, operands = expression
        forms = [self._linear(operand, objects) for operand in operands]
        varying = [index for index, (weights, _) in enumerate(forms) if weights]
        is_linear = all(is_linear for _, is_linear in forms)
        factors: list[Number] = [1] * len(forms)
        if operator == "-":
            factors[-1] = -1
        elif operator != "+" and varying:
            factor = self._factor(expression, varying, objects)
            is_linear &= factor is not None
            factors[varying[0]] = factor or 0
        total: Weights = {}
        for factor, (weights, _) in zip(factors, forms, strict=True):
            for variable, weight in weights.items():
                total[variable] = total.get(variable, 0) + factor * weight
        return total, is_linear

    def _factor(
        self, product: SlotOperation, varying: list[int], objects: list[str]
    ) -> Number | None:
        """By which a product or a quotient multiplies its one varying operand, if it is so."""
        if len(varying) > 1 or (product.operator == "/" and varying != [0]):
            return None
        ones = [1 if index in varying else each for index, each in enumerate(product.operands)]
        try:
            return evaluator(
                product._replace(operands=tuple(ones)), self.database.tables, objects
            )()
        except UNDEFINED:
            return None


def _opposite(comparison: SlotComparison) -> SlotComparison:
    return comparison._replace(
        positive=not comparison.positive, or_undefined=not comparison.or_undefined
    )
