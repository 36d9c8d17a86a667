"""Conditions and effects."""

from collections.abc import Container, Iterator

from goalward.frontend.atoms import TOTAL_COST, AtomReader, Scope, is_total_cost, read_number
from goalward.frontend.declarations import read_parameters
from goalward.frontend.document import Document
from goalward.frontend.limits import MAX_NESTING
from goalward.frontend.model import (
    EQUALS,
    And,
    Atom,
    Condition,
    Effect,
    Exists,
    Forall,
    Not,
    Number,
    Or,
    Parameter,
)
from goalward.frontend.parser import Node, word_class

TRUE = And(())

_CONNECTIVES = frozenset(("and", "or", "not", "imply", "exists", "forall"))


def _operands(node: Node, connective: str) -> Iterator[Node]:
    """The parts of a chain of one connective, in order, however deeply it is bracketed."""
    pending = [node]
    while pending:
        part = pending.pop()
        items = part.items
        if items and items[0] == connective:
            pending.extend(items[:0:-1])
        elif items or connective != "and":
            yield part


def _check_depth(document: Document, node: Node, depth: int) -> None:
    document.count_item()
    if depth >= MAX_NESTING:
        message = f"conditions and effects are nested deeper than the limit of {MAX_NESTING} levels"
        raise document.unsupported(message, node)


def _join(kind: type[And] | type[Or], parts: list[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        if type(part) is kind:
            flat += part.parts  # type: ignore[union-attr]
        else:
            flat.append(part)
    return kind(tuple(flat))


def read_condition(atoms: AtomReader, node: Node, scope: Scope, depth: int = 0) -> Condition:
    items = node.items
    if not items:
        return TRUE
    head = items[0]
    if head not in _CONNECTIVES:
        return atoms.atom(node, scope)
    _check_depth(atoms.document, node, depth)
    depth += 1
    if head == "not":
        return Not(read_condition(atoms, items[1], scope, depth))
    if head == "imply":
        premise = Not(read_condition(atoms, items[1], scope, depth + 1))
        return _join(Or, [premise, read_condition(atoms, items[2], scope, depth)])
    if head in ("and", "or"):
        parts = [read_condition(atoms, part, scope, depth) for part in _operands(node, head)]
        return And(tuple(parts)) if head == "and" else _join(Or, parts)
    parameters = read_parameters(atoms.document, items[1], 0, atoms.supertypes)
    body = read_condition(atoms, items[2], scope.extended(parameters), depth)
    return Exists(parameters, body) if head == "exists" else Forall(parameters, body)


class EffectReader:
    """Flattens the effect of one action into `effects` and `costs`."""

    def __init__(self, atoms: AtomReader, derived: Container[str]) -> None:
        self.atoms = atoms
        self.document = atoms.document
        self.derived = derived
        self.effects: list[Effect] = []
        self.costs: list[Number | Atom] = []

    def read(
        self,
        node: Node,
        scope: Scope,
        parameters: tuple[Parameter, ...] = (),
        condition: Condition = TRUE,
        depth: int = 0,
    ) -> None:
        _check_depth(self.document, node, depth)
        adds, deletes, nested = [], [], []
        for part in _operands(node, "and"):
            head = part.items[0]
            if head == "not":
                deletes.append(self._changed_atom(part.items[1], scope))
            elif head in ("when", "forall"):
                nested.append(part)
            elif head == "increase":
                self.costs.append(self._cost(part, scope, is_nested=depth > 0))
            else:
                adds.append(self._changed_atom(part, scope))
        if adds or deletes:
            self.effects.append(Effect(parameters, condition, tuple(adds), tuple(deletes)))
        for part in nested:
            head, first, body = part.items
            if head == "when":
                inner = read_condition(self.atoms, first, scope, depth + 1)
                both = inner if condition is TRUE else _join(And, [condition, inner])
                self.read(body, scope, parameters, both, depth + 1)
            else:
                bound = self._bind(first, scope, depth)
                inside = Scope(scope.variables | bound)
                self.read(body, inside, (*parameters, *bound.values()), condition, depth + 1)

    def _bind(self, node: Node, scope: Scope, depth: int) -> dict[str, Parameter]:
        """A forall's variables. One that shadows another gets a name that no file can hold."""
        return {
            name: Parameter(f"{name}#{depth + 1}" if name in scope.variables else name, types)
            for name, types in read_parameters(self.document, node, 0, self.atoms.supertypes)
        }

    def _changed_atom(self, node: Node, scope: Scope) -> Atom:
        name = node.items[0]
        if name in self.derived:
            message = f"'{name}' is a derived predicate: its rules set it, and no effect can"
            raise self.document.error(message, node, 0)
        if name == EQUALS:
            raise self.document.error("an effect cannot make objects equal or unequal", node, 0)
        return self.atoms.atom(node, scope)

    def _cost(self, node: Node, scope: Scope, is_nested: bool) -> Number | Atom:
        _, target, amount = node.items
        unsupported = self.document.unsupported
        if not is_total_cost(target):
            name = self.atoms.function_at(node, 1, scope).predicate
            message = f"numeric effects are not supported: only {TOTAL_COST} may grow, not '{name}'"
            raise unsupported(message, node, 1)
        if is_nested:
            message = (
                "conditional costs (an 'increase' inside 'when' or 'forall') are not supported"
            )
            raise unsupported(message, node)
        if isinstance(amount, str) and word_class(amount) != "NAME":
            return read_number(self.document, node, 2, is_cost=True)
        if is_total_cost(amount) or (isinstance(amount, Node) and _is_arithmetic(amount)):
            message = (
                "numeric expressions are not supported: "
                "a cost is a number, or a function whose values :init gives"
            )
            raise unsupported(message, node, 2)
        return self.atoms.function_at(node, 2, scope)


def _is_arithmetic(node: Node) -> bool:
    return node.items[0] in ("+", "-", "*", "/")
