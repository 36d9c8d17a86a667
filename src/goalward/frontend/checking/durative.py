"""Durative actions: what is written under time specifiers, sorted into start, invariant and end."""

from collections import defaultdict

from goalward.frontend.checking.atoms import AtomReader, VariableScope
from goalward.frontend.checking.declarations import read_parameters, read_parts
from goalward.frontend.checking.expressions import too_deep
from goalward.frontend.checking.formulas import TRUE, FormulaReader, join, operands
from goalward.frontend.features import COMPARATORS, DURATION_FORM, TIME_SPECIFIERS
from goalward.frontend.limits import MAX_NESTING
from goalward.frontend.model import (
    DURATION,
    EQUALS,
    And,
    Atom,
    Comparison,
    Condition,
    DurativeAction,
    Effect,
    Exists,
    Expression,
    Forall,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Parameter,
    Snap,
    SpanningEffect,
)
from goalward.frontend.syntax.document import suggestion
from goalward.frontend.syntax.parser import Node
from goalward.frontend.walking import function_terms

START, END, OVER_ALL = TIME_SPECIFIERS
_MIRRORED = {"<=": ">=", "=": "=", ">=": "<="}

Timed = dict[str, Condition]  # a conjunction, by time specifier


class DurativeReader:
    """Reads one durative action."""

    def __init__(self, atoms: AtomReader, formulas: FormulaReader) -> None:
        self.atoms = atoms
        self.document = atoms.document
        self.formulas = formulas
        self.durations: dict[str, list[Comparison]] = {START: [], END: []}
        self.effects: dict[str, list[Effect]] = {START: [], END: []}
        self.spanning: list[SpanningEffect] = []

    def read(self, node: Node) -> DurativeAction:
        name, parts = node.items[1], read_parts(self.document, node)
        if ":duration" not in parts:
            message = f"the durative action '{name}' has no :duration; {DURATION_FORM}"
            raise self.document.error(message, node, 1)
        parameters = self._parameters(parts[":parameters"]) if ":parameters" in parts else ()
        scope = VariableScope({}).extended(parameters)
        self._read_duration(parts[":duration"], scope)
        timed = self._condition(parts[":condition"], scope, 0) if ":condition" in parts else {}
        if ":effect" in parts:
            self._read_effect(parts[":effect"], scope, (), {}, 0)
        start, end = (
            Snap(tuple(self.durations[time]), timed.get(time, TRUE), tuple(self.effects[time]))
            for time in (START, END)
        )
        invariant, position = timed.get(OVER_ALL, TRUE), node.position(self.document.name)
        return DurativeAction(
            name, parameters, start, invariant, end, position, tuple(self.spanning)
        )

    def _parameters(self, node: Node) -> tuple[Parameter, ...]:
        if DURATION in node.items:
            message = f"'{DURATION}' is how long the action takes, and cannot name a variable"
            raise self.document.error(message, node, node.items.index(DURATION))
        return read_parameters(self.atoms.hierarchy, node)

    def _time(self, node: Node) -> str | None:
        """The node's time specifier. An atom of a predicate `at` has none."""
        items = node.items
        if not items or items[0] not in ("at", "over") or isinstance(items[-1], str):
            return None
        time = f"{items[0]} {items[1]}"
        if time not in TIME_SPECIFIERS:
            hint = suggestion(time, TIME_SPECIFIERS, ": write 'at start', 'over all' or 'at end'")
            raise self.document.error(f"unknown time specifier '{time}'{hint}", node, 0)
        return time

    def _read_duration(self, node: Node, scope: VariableScope) -> None:
        for part in operands(node, "and"):
            time = self._time(part)
            if time == OVER_ALL:
                message = "a duration is constrained 'at start' or 'at end', not 'over all'"
                raise self.document.error(message, part, 0)
            for each in operands(part.items[2], "and") if time else [part]:
                self.durations[time or START].append(self._duration_constraint(each, scope))

    def _duration_constraint(self, node: Node, scope: VariableScope) -> Comparison:
        operator = node.items[0]
        if operator not in COMPARATORS or DURATION not in node.items:
            raise self.document.error(f"this does not constrain {DURATION}; {DURATION_FORM}", node)
        if operator not in _MIRRORED:
            message = f"a duration's bound cannot be strict: write '{operator}='"
            raise self.document.error(message, node, 0)
        written: Comparison = self.formulas.expressions.comparison(node, scope)
        duration, bound = written.left, written.right
        if node.items[1] != DURATION:
            duration, bound, operator = bound, duration, _MIRRORED[operator]
            message = f"{DURATION} comes first, so this is read as ({operator} {DURATION} ...)"
            self.document.tolerate("duration", message, node, 2)
        self._check_bound(node, operator, bound)
        return Comparison(operator, duration, bound, written.position)

    def _check_bound(self, node: Node, operator: str, bound: Expression) -> None:
        if any(term.name == DURATION for term in function_terms(bound)):
            raise self.document.error(f"{DURATION} cannot be a part of its own bound", node)
        if operator != ">=" and not isinstance(bound, FunctionTerm | Operation) and bound < 0:
            raise self.document.error("a duration cannot be negative", node)

    def _condition(self, node: Node, scope: VariableScope, depth: int) -> Timed:
        self._check_depth(node, depth)
        return _conjoined(*(self._conjunct(part, scope, depth) for part in operands(node, "and")))

    def _conjunct(self, node: Node, scope: VariableScope, depth: int) -> Timed:
        self.document.count_item()
        head = node.items[0]
        if time := self._time(node):
            return {time: self.formulas.condition(node.items[2], scope, depth)}
        if not self._has_time(node):
            return {START: self._timeless(node, scope, depth)}
        if head not in ("forall", "exists"):
            parts = [self._condition(part, scope, depth + 1) for part in node.items[1:]]
            time = self._shared_instant(node, parts)
            return {time: _connected(head, [part.get(time, TRUE) for part in parts])}
        parameters = self._parameters(node.items[1])
        body = self._condition(node.items[2], scope.extended(parameters), depth + 1)
        if head == "forall":
            return {time: Forall(parameters, part) for time, part in body.items()}
        time = self._shared_instant(node, [body])
        return {time: Exists(parameters, body[time])}

    def _has_time(self, node: Node) -> bool:
        pending = [node]
        while pending:
            self.document.count_item()
            part = pending.pop()
            if self._time(part):
                return True
            pending += [item for item in part.items if not isinstance(item, str)]
        return False

    def _timeless(self, node: Node, scope: VariableScope, depth: int) -> Condition:
        """Without a time specifier, only a comparison of objects has one meaning."""
        self._check_parentheses(node)
        condition = self.formulas.condition(node, scope, depth)
        literal = condition.part if isinstance(condition, Not) else condition
        if not (isinstance(literal, Atom) and literal.predicate == EQUALS):
            message = (
                "this condition has no time: put it in (at start ...), (over all ...) "
                "or (at end ...)"
            )
            raise self.document.error(message, node)
        message = "this comparison of objects has no time, so it is read as 'at start'"
        self.document.tolerate("time", message, node)
        return condition

    def _shared_instant(self, node: Node, parts: list[Timed]) -> str:
        """Only `and` and `forall` may enclose time specifiers. At one instant, all are plain."""
        head = node.items[0]
        time, *others = {time for part in parts for time in part}
        if others or time == OVER_ALL:
            message = (
                f"'{head}' cannot enclose time specifiers, as only 'and' and 'forall' can: "
                f"put it inside one, as in (over all ({head} ...))"
            )
            raise self.document.error(message, node, 0)
        message = (
            f"'{head}' belongs inside the time specifier, and is read as ({time} ({head} ...))"
        )
        self.document.tolerate("time", message, node, 0)
        return time

    def _read_effect(
        self,
        node: Node,
        scope: VariableScope,
        parameters: tuple[Parameter, ...],
        when: Timed,
        depth: int,
    ) -> None:
        self._check_depth(node, depth)
        simultaneous: defaultdict[str, list[Node]] = defaultdict(list)
        nested = []
        for part in operands(node, "and"):
            if part.items[0] in ("when", "forall"):
                nested.append(part.items)
            else:
                simultaneous[self._time_of_effect(part, when)] += operands(part.items[2], "and")
        for time, parts in simultaneous.items():
            effects = self.formulas.effects_of(
                parts, scope, parameters, when.get(time, TRUE), depth
            )
            if when.keys() <= {time}:
                self.effects[time] += effects
            else:
                earlier = when.get(START, TRUE), when.get(OVER_ALL, TRUE)
                self.spanning += [SpanningEffect(*earlier, effect) for effect in effects]
        for head, first, body in nested:
            if head == "when":
                both = _conjoined(when, self._condition(first, scope, depth + 1))
                self._read_effect(body, scope, parameters, both, depth + 1)
            else:
                bound = self.formulas.bind(first, scope, depth)
                inside = VariableScope(scope.variables | bound)
                self._read_effect(body, inside, (*parameters, *bound.values()), when, depth + 1)

    def _time_of_effect(self, node: Node, when: Timed) -> str:
        self.document.count_item()
        time = self._time(node)
        if time is None:
            self._check_parentheses(node)
            message = "this effect has no time: put it in (at start ...) or (at end ...)"
            raise self.document.error(message, node)
        if time == OVER_ALL:
            message = "'over all' is for conditions: an effect happens 'at start' or 'at end'"
            raise self.document.error(message, node, 0)
        if time == START and (later := sorted(when.keys() - {START})):
            message = f"an effect 'at start' cannot depend on what holds later, '{later[0]}'"
            raise self.document.error(message, node, 0)
        return time

    def _check_parentheses(self, node: Node) -> None:
        """(at start p ?x) has the shape of an atom."""
        for time in TIME_SPECIFIERS:
            if node.items[:2] == tuple(time.split()) and node.items[1] not in self.atoms.objects:
                message = f"'{time}' takes one part in parentheses, as in ({time} (p ?x))"
                raise self.document.error(message, node, 2)

    def _check_depth(self, node: Node, depth: int) -> None:
        if depth >= MAX_NESTING:
            raise too_deep(self.document, node)


def _conjoined(*parts: Timed) -> Timed:
    by_time = defaultdict(list)
    for part in parts:
        for time, condition in part.items():
            by_time[time].append(condition)
    return {time: join(And, conditions) for time, conditions in by_time.items()}


def _connected(connective: str, parts: list[Condition]) -> Condition:
    if connective == "not":
        return Not(parts[0])
    return join(Or, [Not(parts[0]), parts[1]] if connective == "imply" else parts)
