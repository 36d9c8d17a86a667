"""A state of the lifted model, and the actions that change it. It shares nothing with grounding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from goalward.frontend.checking.strata import literals
from goalward.frontend.model import (
    Action,
    And,
    Arguments,
    Atom,
    Condition,
    Effect,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Number,
    Or,
    Problem,
    exact,
)
from goalward.frontend.walking import comparisons
from goalward.validation.arithmetic import UNDEFINED, evaluator
from goalward.validation.derivation import Stratum
from goalward.validation.formulas import Formula, Frame
from goalward.validation.queries import Database, QueryPlanner, Solver
from goalward.validation.relations import picker
from goalward.validation.updates import Conflict, NewValues, UndefinedEffect, Updater

GroundAtom = tuple[str, Arguments]
GroundValue = tuple[str, Arguments, Number]
# What is in one of two states, but not in both. A value that changes is there twice, old and new.
Difference = frozenset[GroundAtom | GroundValue]
AtomPicker = tuple[str, Callable[[Sequence[str]], Arguments]]


class _Producer:
    """An effect: for each solution, these atoms."""

    def __init__(
        self, values: list[str], solve: Solver, adds: list[AtomPicker], deletes: list[AtomPicker]
    ) -> None:
        self.values, self.solve, self.adds, self.deletes = values, solve, adds, deletes

    def fire(self, added: set[GroundAtom], deleted: set[GroundAtom]) -> None:
        values = self.values
        for _ in self.solve():
            for predicate, pick in self.adds:
                added.add((predicate, pick(values)))
            for predicate, pick in self.deletes:
                deleted.add((predicate, pick(values)))


class _NumericEffect:
    """The part of an effect that has to do with numbers: its updates, and its comparisons."""

    def __init__(
        self, planner: QueryPlanner, effect: Effect, scope: dict[str, int], solve: Solver
    ) -> None:
        self.frame, self.condition, self.scope = planner.frame, effect.condition, scope
        own = [scope[name] for name, _ in effect.parameters]
        self.pick = picker(own)
        self.solve = None if not own and effect.condition == And(()) else solve
        tables = planner.database.tables
        self.updaters = [Updater(each, scope, self.frame, tables) for each in effect.updates]
        self.find_undefined = None
        if any(comparisons(effect.condition)):
            self.find_undefined = planner.solver(self.frame.undefined(effect.condition, scope), own)

    def fire(self, new: NewValues) -> None:
        if self.solve is None:
            for updater in self.updaters:
                updater.fire(new)
            return
        if self.find_undefined and next(self.find_undefined(), False):
            raise UndefinedEffect(self.condition, self.scope, self.frame)
        fired = set()  # a solver may repeat itself, but an increase must count once
        for _ in self.solve() if self.updaters else ():
            if (binding := self.pick(self.frame.values)) not in fired:
                fired.add(binding)
                for updater in self.updaters:
                    updater.fire(new)


class _Schema:
    def __init__(self, database: Database, action: Action) -> None:
        frame = Frame()
        scope = frame.declare(action.parameters)
        planner = QueryPlanner(database, frame)
        self.values = frame.values
        self.reads = _predicates(action.precondition)
        precondition = frame.formula(action.precondition, scope)
        self.is_applicable = planner.test(precondition)
        if action.n_vars:
            self.bind_vars = planner.solver(precondition, [*scope.values()][-action.n_vars :])
        self.effects: list[_Producer] = []
        self.numeric_effects: list[_NumericEffect] = []
        for effect in action.effects:
            self.reads |= _predicates(effect.condition)
            own = frame.declare(effect.parameters)
            solve = planner.solver(frame.formula(effect.condition, scope | own), own.values())
            adds, deletes = (
                [(atom.predicate, picker(frame.slots(atom, scope | own))) for atom in atoms]
                for atoms in (effect.adds, effect.deletes)
            )
            if adds or deletes:
                self.effects.append(_Producer(frame.values, solve, adds, deletes))
            if effect.updates or any(comparisons(effect.condition)):
                self.numeric_effects.append(_NumericEffect(planner, effect, scope | own, solve))

    def fire(self, new: NewValues) -> tuple[set[GroundAtom], set[GroundAtom]]:
        for numeric in self.numeric_effects:
            numeric.fire(new)
        added: set[GroundAtom] = set()
        deleted: set[GroundAtom] = set()
        for effect in self.effects:
            effect.fire(added, deleted)
        return added, deleted


class Simulation:
    """Starts in the initial state. Derived atoms are brought up to date only when read."""

    def __init__(self, problem: Problem) -> None:
        self.database = Database(problem, problem.init)
        self._levels = problem.domain.strata
        by_level = defaultdict(list)
        for axiom in problem.domain.axioms:
            by_level[self._levels[axiom.predicate]].append(axiom)
        self._strata = [Stratum(self.database, by_level[level]) for level in sorted(by_level)]
        self._schemas: dict[int, _Schema] = {}  # by identity, since actions may share a name

    def outcome(self, action: Action, args: Arguments) -> tuple[list[GroundAtom], NewValues] | None:
        """The atoms whose truth the action would change, and the values that it would set.

        None if its precondition does not hold. Raises UndefinedEffect, Conflict or TooLarge.
        """
        schema = self._bound(action, args)
        if not schema.is_applicable():
            return None
        new: NewValues = {}
        return self.flipped(*schema.fire(new)), new

    def applies(self, action: Action, args: Arguments) -> bool:
        return self._bound(action, args).is_applicable()

    def fire(
        self, action: Action, args: Arguments, new: NewValues
    ) -> tuple[set[GroundAtom], set[GroundAtom]]:
        """What the action adds and deletes, whether or not it applies. Its values join `new`."""
        return self._bound(action, args).fire(new)

    def flipped(self, added: set[GroundAtom], deleted: set[GroundAtom]) -> list[GroundAtom]:
        """Those of the atoms whose truth would change."""
        relations = self.database.relations
        changed = []
        for atom in added | deleted:
            name, row = atom
            if (row in relations[name].rows) != (atom in added):  # an add wins over a delete
                changed.append(atom)
        return changed

    def take(self, action: Action, args: Arguments) -> bool:
        """Applies the action if its precondition holds. Raises as `outcome` does."""
        outcome = self.outcome(action, args)
        if outcome is not None:
            self.apply(*outcome)
        return outcome is not None

    def apply(self, atoms: list[GroundAtom], new: NewValues) -> None:
        """Flips the atoms and sets the values."""
        relations, tables = self.database.relations, self.database.tables
        for name, row in atoms:
            relations[name].flip(row)
        for (name, row), (value, _) in new.items():
            tables[name][row] = value
        for stratum in self._strata:
            stratum.note(atoms, (name for name, _ in new))

    def changes(self, action: Action, args: Arguments) -> Difference | None:
        """How the action would change the state; None if it is not applicable."""
        try:
            outcome = self.outcome(action, args)
        except (UndefinedEffect, Conflict):
            return None
        return None if outcome is None else self.difference(*outcome)

    def difference(self, atoms: list[GroundAtom], new: NewValues) -> Difference:
        """What `apply` would do, in the form that `flip` can do and undo."""
        changed: set[GroundAtom | GroundValue] = set(atoms)
        for (name, row), (value, _) in new.items():
            changed.add((name, row, value))
            if (old := self.database.tables[name].get(row)) is not None:
                changed ^= {(name, row, old)}
        return frozenset(changed)

    def completions(self, action: Action, args: Arguments) -> list[Arguments]:
        """`args` or, if they lack the :vars, each choice that satisfies the precondition."""
        size = len(action.parameters)
        if len(args) == size:
            return [args]
        schema = self._bound(action, args)
        return sorted({tuple(schema.values[:size]) for _ in schema.bind_vars()})

    def _bound(self, action: Action, args: Arguments) -> _Schema:
        if id(action) not in self._schemas:
            self._schemas[id(action)] = _Schema(self.database, action)
        schema = self._schemas[id(action)]
        self.derive(schema.reads)
        schema.values[: len(args)] = args
        return schema

    def flip(self, difference: Difference) -> None:
        """Take out of the state those that are in it, and put in the others."""
        relations, tables = self.database.relations, self.database.tables
        new = []
        for fact in difference:
            if len(fact) == 2:
                relations[fact[0]].flip(fact[1])
            elif tables[fact[0]].get(fact[1]) == fact[2]:
                del tables[fact[0]][fact[1]]
            else:
                new.append(fact)
        for name, row, value in new:
            tables[name][row] = value
        for stratum in self._strata:
            stratum.note(
                (fact for fact in difference if len(fact) == 2),
                (fact[0] for fact in difference if len(fact) == 3),
            )

    def holds(self, condition: Condition, binding: Mapping[str, str]) -> bool:
        frame, scope = self._frame(condition, binding)
        return QueryPlanner(self.database, frame).test(frame.formula(condition, scope))()

    def value(self, expression: Expression, binding: Mapping[str, str]) -> Number | None:
        """None if it is undefined."""
        frame, scope = self._frame(And(()), binding)
        slotted = frame.expression(expression, scope)
        try:
            return exact(evaluator(slotted, self.database.tables, frame.values)())
        except UNDEFINED:
            return None

    def undefined_instance(
        self, condition: Condition, binding: Mapping[str, str]
    ) -> tuple[Condition, Mapping[str, str]] | None:
        """If a quantifier is undefined, its part and the first values that make it so."""
        if not isinstance(condition, Exists | Forall) or not any(comparisons(condition)):
            return None
        if self.holds(Or((condition, Not(condition))), binding):
            return None
        inner = self._first_instance(condition, binding, Frame.undefined)
        return None if inner is None else (condition.part, inner)

    def false_parts(
        self, condition: Condition, binding: Mapping[str, str]
    ) -> Iterator[tuple[Condition, Mapping[str, str]]]:
        """The smallest pieces that are not true; of a "for all", its first counterexample."""
        if isinstance(condition, And):
            for part in condition.parts:
                yield from self.false_parts(part, binding)
        elif isinstance(condition, Not) and isinstance(condition.part, Or):
            yield from self.false_parts(And(tuple(map(Not, condition.part.parts))), binding)
        elif isinstance(condition, Forall):
            untrue = partial(Frame.formula, positive=False, or_undefined=True)
            if (inner := self._first_instance(condition, binding, untrue)) is not None:
                yield from self.false_parts(condition.part, inner)
        elif not self.holds(condition, binding):
            yield condition, binding

    def _first_instance(
        self,
        quantifier: Exists | Forall,
        binding: Mapping[str, str],
        wanted: Callable[[Frame, Condition, Mapping[str, int]], Formula],
    ) -> dict[str, str] | None:
        """`binding` with the first values of the quantifier's variables that are wanted."""
        frame, scope = self._frame(quantifier, binding)
        own = frame.declare(quantifier.parameters)
        formula = wanted(frame, quantifier.part, scope | own)
        solve = QueryPlanner(self.database, frame).solver(formula, own.values())
        pick = picker(list(own.values()))
        witness = min((pick(frame.values) for _ in solve()), default=None)
        return None if witness is None else {**binding, **dict(zip(own, witness, strict=True))}

    def _frame(
        self, condition: Condition, binding: Mapping[str, str]
    ) -> tuple[Frame, dict[str, int]]:
        self.derive(_predicates(condition))
        frame = Frame()
        return frame, {variable: frame.slot(value) for variable, value in binding.items()}

    def derive(self, predicates: Iterable[str]) -> None:
        if self._strata:
            top = max((self._levels.get(name, -1) for name in predicates), default=-1)
            for level, stratum in enumerate(self._strata[: top + 1], start=1):
                flipped = stratum.update()
                if above := self._strata[level:]:
                    atoms = list(flipped)
                    for each in above:
                        each.note(atoms)


def _predicates(condition: Condition) -> set[str]:
    return {atom.predicate for atom, _ in literals(condition)}


def ground(atom: Atom | FunctionTerm, binding: Mapping[str, str]) -> Arguments:
    return tuple(binding.get(term, term) for term in atom.args)
