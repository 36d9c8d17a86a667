"""A problem's :init: its facts and values, and the timed literals and values."""

from collections import defaultdict

from goalward.frontend.checking.atoms import AtomReader, VariableScope
from goalward.frontend.checking.costs import check_cost, counter_of
from goalward.frontend.checking.expressions import is_number, read_number
from goalward.frontend.checking.formulas import TRUE, operands
from goalward.frontend.model import (
    EQUALS,
    TOTAL_COST,
    Arguments,
    Atom,
    Domain,
    Effect,
    FunctionTerm,
    Number,
    TimedEffect,
    Update,
)
from goalward.frontend.printing import show_call
from goalward.frontend.syntax.document import ENTRY_BYTES, ITEMS_PER_TICK, suggestion
from goalward.frontend.syntax.parser import Node


class InitReader:
    def __init__(self, atoms: AtomReader, domain: Domain, updates: list[Update]) -> None:
        self.atoms = atoms
        self.document = atoms.document
        self.derived = domain.strata
        self.scope = VariableScope({})
        self.counter = counter_of(updates)
        self.head_start: Node | None = None  # where the counter is set to more or less than 0
        self.cost_functions = {u.amount.name for u in updates if isinstance(u.amount, FunctionTerm)}
        self.facts: dict[str, dict[Arguments, None]] = {}
        self.values: dict[str, dict[Arguments, Number]] = {}
        self._timed: dict[tuple[Number, bool, str, Arguments], TimedEffect] = {}
        self._strays: dict[tuple[str, int], bool] = {}
        self._accepted: defaultdict[tuple[str, int], set[str]] = defaultdict(set)

    def read(self, sections: list[Node]) -> None:
        negations: list[Node] = []
        lists = list(sections)
        for listing in lists:  # grows by each (and ...) that it finds
            for start in range(1, len(listing.items), ITEMS_PER_TICK):
                self.document.tick(ENTRY_BYTES * start)
                groups: defaultdict[str, list[Node]] = defaultdict(list)
                for node in listing.items[start : start + ITEMS_PER_TICK]:
                    groups[node.items[0]].append(node)
                negations += groups.pop("not", ())
                for node in groups.pop("and", ()):
                    message = ":init is a plain list of atoms, so 'and' is left out"
                    self.document.tolerate("and", message, node, 0)
                    lists.append(node)
                for node in groups.pop(EQUALS, ()):
                    self._add_value(node)
                for name, group in groups.items():
                    self._add_facts(name, group)
        for node in negations:
            atom = node.items[1]
            if self._fact(atom) in self.facts.get(atom.items[0], ()):
                raise self.document.error(":init says that this atom is both true and false", node)

    def _fact(self, node: Node) -> Arguments:
        self.document.count_item()
        if node.items[0] in self.derived:
            message = (
                f"'{node.items[0]}' is a derived predicate: its rules set it, and :init cannot"
            )
            raise self.document.error(message, node, 0)
        return self.atoms.arguments(node, self.atoms.signature(node), self.scope)

    def _add_facts(self, name: str, nodes: list[Node]) -> None:
        rows = [node.items[1:] for node in nodes]
        if name in self.derived or not self._are_well_typed(name, rows):
            rows = []
            for node in nodes:  # one at a time, to find what is timed and describe what is wrong
                if isinstance(node.items[-1], str):
                    self._refuse_bare_timed_atom(node)
                    rows.append(self._fact(node))
                else:
                    self._add_timed(node)
        if rows:
            self.facts.setdefault(name, {}).update(dict.fromkeys(rows))

    def _refuse_bare_timed_atom(self, node: Node) -> None:
        if node.items[0] == "at" and len(node.items) > 2 and node.items[2] in self.atoms.predicates:
            time, atom = node.items[1], " ".join(node.items[2:])
            if is_number(time) and time not in self.atoms.objects:
                message = f"a timed atom has its own parentheses: write (at {time} ({atom}))"
                raise self.document.error(message, node, 2)

    def _are_well_typed(self, name: str, rows: list[Arguments]) -> bool:
        """Checks a column at a time, and each object once, since :init can be very long."""
        parameters = self.atoms.predicates.get(name)
        if parameters is None or set(map(len, rows)) != {len(parameters)}:
            return False
        fits = self.atoms.hierarchy.fits
        for index, column in enumerate(zip(*rows, strict=True)):
            accepted = self._accepted[name, index]
            fresh = set(column) - accepted
            for types in set(map(self.atoms.objects.get, fresh)):
                if types is None or not fits(False, types, parameters[index].types):
                    return False
            accepted |= fresh
        return True

    def _add_timed(self, node: Node) -> None:
        time, body = read_number(self.document, node, 1), node.items[2]
        if body.items[0] == "and":
            message = "a time takes one literal, so 'and' is read as several at that time"
            self.document.tolerate("and", message, body, 0)
        for part in operands(body, "and"):
            if effect := self._change(part):
                timed = TimedEffect(time, effect, node.position(self.document.name))
                earlier = self._timed.setdefault((time, *_subject(effect)), timed)
                if _outcome(earlier.effect) != _outcome(effect):
                    message = (
                        f"this contradicts what line {earlier.position.line} says "
                        f"of the same time, {node.items[1]}"
                    )
                    raise self.document.error(message, part)

    def _change(self, node: Node) -> Effect | None:
        """What a timed literal or value does. None if it is skipped."""
        head, position = node.items[0], node.position(self.document.name)
        if head == EQUALS:
            if (term := self._function(node)) is None:
                return None
            update = Update("assign", term, read_number(self.document, node, 2), position)
            return Effect((), TRUE, (), (), (update,))
        written = node.items[1] if head == "not" else node
        if not isinstance(written.items[-1], str):
            raise self.document.error("one time cannot be inside another", node)
        atom = Atom(written.items[0], self._fact(written), written.position(self.document.name))
        return Effect((), TRUE, (), (atom,)) if head == "not" else Effect((), TRUE, (atom,), ())

    def timed_effects(self) -> tuple[TimedEffect, ...]:
        return tuple(sorted(self._timed.values(), key=lambda each: each.time))

    def _function(self, node: Node) -> FunctionTerm | None:
        """The term in (= TERM NUMBER). None if it is skipped."""
        written = node.items[1]
        name, *args = [written] if isinstance(written, str) else written.items
        if name not in self.atoms.functions and self._is_stray(name, len(args)):
            message = f"the domain has no function '{name}', so its values are skipped"
            self.document.tolerate("value", message, node, 1)
            return None
        return self.atoms.function_at(node, 1, self.scope)

    def _add_value(self, node: Node) -> None:
        if (term := self._function(node)) is None:
            return
        value = read_number(self.document, node, 2)
        if term.name == self.counter:
            self.head_start = node if value else None
        elif self.counter and term.name in self.cost_functions:
            check_cost(self.document, node, value, self.counter)
        if self.values.setdefault(term.name, {}).setdefault(term.args, value) != value:
            message = f"{show_call(term.name, term.args)} already has another value"
            raise self.document.error(message, node, 2)

    def _is_stray(self, name: str, arity: int) -> bool:
        """Whether an undeclared function is left over from another domain, and no misspelling."""
        self.document.count_item()
        if (name, arity) not in self._strays:
            alike = [each for each, wanted in self.atoms.functions.items() if len(wanted) == arity]
            is_known = name == TOTAL_COST or name in self.atoms.predicates or is_number(name)
            self._strays[name, arity] = not is_known and not suggestion(name, alike)
        return self.document.is_lenient and self._strays[name, arity]


def _subject(change: Effect) -> tuple[bool, str, Arguments]:
    """Whether a timed effect changes a function, and which function or atom."""
    if change.updates:
        target = change.updates[0].target
        return True, target.name, target.args
    (atom,) = change.adds + change.deletes
    return False, atom.predicate, atom.args


def _outcome(change: Effect) -> object:
    return change.updates[0].amount if change.updates else bool(change.adds)
