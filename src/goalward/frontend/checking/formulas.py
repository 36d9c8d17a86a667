"""Conditions and effects. Compiled, because some domains come ready-grounded, in megabytes."""

from collections.abc import Container
from typing import Any

import cython

from goalward.frontend.checking.atoms import AtomReader, VariableScope
from goalward.frontend.checking.declarations import read_parameters
from goalward.frontend.checking.expressions import ExpressionReader, too_deep
from goalward.frontend.features import COMPARATORS, UPDATES
from goalward.frontend.limits import MAX_NESTING
from goalward.frontend.model import (
    EQUALS,
    And,
    Atom,
    Condition,
    Effect,
    Exists,
    Forall,
    FunctionTerm,
    Not,
    Or,
    Parameter,
    Update,
)
from goalward.frontend.syntax.document import ENTRY_BYTES, ITEMS_PER_TICK
from goalward.frontend.syntax.parser import Node

TRUE = And(())

_CONNECTIVES = cython.declare(
    frozenset, frozenset(("and", "or", "not", "imply", "exists", "forall"))
)
_COMPARATORS = cython.declare(frozenset, COMPARATORS)
_UPDATES = cython.declare(frozenset, UPDATES)
_new_tuple = cython.declare(object, tuple.__new__)  # skips a named tuple's interpreted __new__
_allocate = cython.declare(object, object.__new__)


@cython.ccall
def operands(node: Node, connective: str) -> list[Node]:
    """The parts of a chain of one connective, in order, however deeply it is bracketed."""
    found = []
    pending = [node]
    while pending:
        part = pending.pop()
        items: tuple[Any, ...] = part.items
        if items and items[0] == connective:
            pending.extend(items[:0:-1])
        elif items or connective != "and":
            found.append(part)
    return found


def join(kind: Any, parts: list[Any]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, kind):
            flat += part.parts
        else:
            flat.append(part)
    joined: Condition = kind(tuple(flat))
    return joined


@cython.final
@cython.cclass
class FormulaReader:
    atoms: AtomReader
    expressions = cython.declare(object, visibility="readonly")
    derived: Container[str]
    file: str
    until_tick: cython.int
    effects: list[Effect]  # of the action being read

    def __init__(
        self, atoms: AtomReader, derived: Container[str] = (), is_durative: bool = False
    ) -> None:
        self.atoms = atoms
        self.expressions = ExpressionReader(atoms, is_durative=is_durative)
        self.derived = derived
        self.file = atoms.document.name
        self.until_tick = ITEMS_PER_TICK

    def condition(self, node: Node, scope: VariableScope, depth: int = 0) -> Condition:
        return self._condition(node, scope, depth)

    def effect(self, node: Node | None, scope: VariableScope) -> tuple[Effect, ...]:
        """An action's effects, flattened."""
        self.effects = []
        if node is not None:
            self._effect(node, scope, (), TRUE, 0)
        return tuple(self.effects)

    def effects_of(
        self,
        parts: list[Node],
        scope: VariableScope,
        parameters: tuple[Parameter, ...],
        condition: Condition,
        depth: int,
    ) -> list[Effect]:
        """The effects of a conjunction's parts, for all `parameters`, when `condition`."""
        self.effects = []
        self._conjunction(parts, scope, parameters, condition, depth)
        return self.effects

    @cython.cfunc
    def _condition(self, node: Node, scope: VariableScope, depth: cython.int) -> Condition:
        items: tuple[Any, ...] = node.items
        if not items:
            return TRUE
        head = items[0]
        if head in _COMPARATORS and self._is_numeric(node):
            comparison: Condition = self.expressions.comparison(node, scope)
            return comparison
        if head not in _CONNECTIVES:
            return self._atom(node, scope)
        self._check_depth(node, depth)
        depth += 1
        if head == "not":
            return Not(self._condition(items[1], scope, depth))
        if head == "imply":
            premise = Not(self._condition(items[1], scope, depth + 1))
            return join(Or, [premise, self._condition(items[2], scope, depth)])
        if head in ("and", "or"):
            parts = [self._condition(part, scope, depth) for part in operands(node, head)]
            return And(tuple(parts)) if head == "and" else join(Or, parts)
        parameters = read_parameters(self.atoms.hierarchy, items[1])
        body = self._condition(items[2], scope.extended(parameters), depth)
        return Exists(parameters, body) if head == "exists" else Forall(parameters, body)

    @cython.cfunc
    def _effect(
        self,
        node: Node,
        scope: VariableScope,
        parameters: tuple[Parameter, ...],
        condition: Condition,
        depth: cython.int,
    ) -> None:
        self._check_depth(node, depth)
        self._conjunction(operands(node, "and"), scope, parameters, condition, depth)

    @cython.cfunc
    def _conjunction(
        self,
        parts: list[Node],
        scope: VariableScope,
        parameters: tuple[Parameter, ...],
        condition: Condition,
        depth: cython.int,
    ) -> None:
        adds, deletes, numeric, nested = [], [], [], []
        for part in parts:
            items: tuple[Any, ...] = part.items
            if items[0] == "not":
                deletes.append(self._changed_atom(items[1], scope))
            elif items[0] in ("when", "forall"):
                nested.append(items)
            elif items[0] in _UPDATES and self._is_numeric(part):
                numeric.append(part)
            else:
                adds.append(self._changed_atom(part, scope))
        updates = tuple([self._update(part, scope) for part in numeric])
        if len(updates) > 1:
            self.expressions.check_conflicts(updates, numeric)
        if adds or deletes or updates:
            fields = (parameters, condition, tuple(adds), tuple(deletes), updates)
            self.effects.append(_new_tuple(Effect, fields))
        for head, first, body in nested:
            if head == "when":
                inner = self._condition(first, scope, depth + 1)
                both = inner if condition is TRUE else join(And, [condition, inner])
                self._effect(body, scope, parameters, both, depth + 1)
            else:
                bound = self.bind(first, scope, depth)
                inside = VariableScope(scope.variables | bound)
                self._effect(body, inside, (*parameters, *bound.values()), condition, depth + 1)

    def bind(self, node: Node, scope: VariableScope, depth: int) -> dict[str, Parameter]:
        """A forall's variables. One that shadows another gets a name that no file can hold."""
        return {
            name: Parameter(f"{name}#{depth + 1}" if name in scope.variables else name, types)
            for name, types in read_parameters(self.atoms.hierarchy, node)
        }

    @cython.cfunc
    def _is_numeric(self, node: Node) -> cython.bint:
        """Whether this is no atom, although a predicate may be called "assign" or "<"."""
        items: tuple[Any, ...] = node.items
        if items[0] == EQUALS:
            return bool(self.expressions.compares_numbers(node))
        for item in items:
            if not isinstance(item, str):
                return True
        return items[0] not in self.atoms.predicates

    @cython.cfunc
    def _update(self, node: Node, scope: VariableScope) -> Any:
        """Ready-grounded domains repeat a few costs very often, so each is checked only once."""
        items: tuple[Any, ...] = node.items
        if len(items) != 3 or isinstance(items[1], str) or not isinstance(items[2], str):
            return self.expressions.update(node, scope)
        checked: dict[Any, Any] = scope.checked
        self._count_item(len(checked))
        key = (items[1].items, items[2])
        first = checked.get(key)
        if first is None or isinstance(first.amount, FunctionTerm):
            first = checked[key] = self.expressions.update(node, scope)
            return first
        target: FunctionTerm = _allocate(FunctionTerm)
        target.name = first.target.name
        target.args = first.target.args
        target.position = items[1].position(self.file)
        return _new_tuple(Update, (items[0], target, first.amount, node.position(self.file)))

    @cython.cfunc
    def _changed_atom(self, node: Node, scope: VariableScope) -> Atom:
        name = node.items[0]
        if name in self.derived:
            message = f"'{name}' is a derived predicate: its rules set it, and no effect can"
            raise self.atoms.document.error(message, node, 0)
        if name == EQUALS:
            message = "an effect cannot make objects equal or unequal"
            if self.expressions.compares_numbers(node):
                message = "'=' only compares: to set a value, write (assign (FUNCTION ...) VALUE)"
            raise self.atoms.document.error(message, node, 0)
        return self._atom(node, scope)

    @cython.cfunc
    def _atom(self, node: Node, scope: VariableScope) -> Atom:
        items: tuple[Any, ...] = node.items
        checked: dict[Any, Any] = scope.checked
        self._count_item(len(checked))
        args = checked.get(items)
        if args is None:
            args = checked[items] = self.atoms.arguments(node, self.atoms.signature(node), scope)
        atom: Atom = _allocate(Atom)  # skips the interpreted __init__
        atom.predicate = items[0]
        atom.args = args
        atom.position = node.position(self.file)
        return atom

    @cython.cfunc
    def _check_depth(self, node: Node, depth: cython.int) -> None:
        self._count_item(0)
        if depth >= MAX_NESTING:
            raise too_deep(self.atoms.document, node)

    @cython.cfunc
    def _count_item(self, entries: cython.Py_ssize_t) -> None:
        self.until_tick -= 1
        if self.until_tick == 0:
            self.until_tick = ITEMS_PER_TICK
            self.atoms.document.tick(ENTRY_BYTES * entries)
