"""Numeric expressions, and the comparisons, updates and metrics that are made of them."""

from collections.abc import Sequence
from fractions import Fraction

from goalward.frontend.checking.atoms import AtomReader, VariableScope
from goalward.frontend.features import ARITHMETIC, INFIX_HINT, OPERATORS, number_mistake
from goalward.frontend.limits import MAX_COST, MAX_DIGITS, MAX_NESTING
from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    TOTAL_COST,
    TOTAL_TIME,
    Arguments,
    Comparison,
    Expression,
    FunctionTerm,
    Metric,
    Number,
    Operation,
    Update,
    exact,
)
from goalward.frontend.printing import show_expression
from goalward.frontend.syntax.document import Document, counted
from goalward.frontend.syntax.parser import Node, word_class

_OPERANDS_WANTED = {"+": "two or more", "*": "two or more", "-": "one or two", "/": "two"}
_MEANT_AS_TOTAL_TIME = ("total_time", "totaltime", "makespan", "total-duration", "duration", "time")


class ExpressionReader:
    """A metric `has_total_time`. Where the action `is_durative`, ?duration is a number."""

    def __init__(
        self, atoms: AtomReader, has_total_time: bool = False, is_durative: bool = False
    ) -> None:
        self.atoms = atoms
        self.document = atoms.document
        self.has_total_time = has_total_time
        self.is_durative = is_durative
        self.doubtful_costs: list[Node] = []  # increases by a number that no action's cost may be

    def compares_numbers(self, equation: Node) -> bool:
        """Whether (= a b) is about numbers, and not about objects, whose names may be digits."""
        sides = equation.items[1:]
        if not all(isinstance(side, str) for side in sides):
            return True
        if self.is_durative and DURATION in sides:
            return True
        unknown = [side for side in sides if side[0] != "?" and side not in self.atoms.objects]
        if any(side in self.atoms.functions or side == TOTAL_COST for side in unknown):
            return True
        return len(unknown) == len(sides) and any(map(is_number, unknown))

    def comparison(self, node: Node, scope: VariableScope) -> Comparison:
        self._check_two_parts(node, "EXPRESSION EXPRESSION")
        left, right = self._expression(node, 1, scope), self._expression(node, 2, scope)
        return Comparison(node.items[0], left, right, node.position(self.document.name))

    def update(self, node: Node, scope: VariableScope) -> Update:
        self._check_two_parts(node, "(FUNCTION ...) AMOUNT")
        kind, target = node.items[0], self._expression(node, 1, scope)
        if not isinstance(target, FunctionTerm):
            message = f"'{kind}' changes a function: the form is ({kind} (FUNCTION ...) AMOUNT)"
            raise self.document.error(message, node, 1)
        amount = self._expression(node, 2, scope)
        if not isinstance(amount, FunctionTerm | Operation) and not 0 <= amount <= MAX_COST:
            self.doubtful_costs.append(node)
        return Update(kind, target, amount, node.position(self.document.name))

    def metric(self, node: Node) -> Metric:
        expression = self._expression(node, 2, VariableScope({}))
        return Metric(expression, node.items[1] == "maximize", node.position(self.document.name))

    def check_conflicts(self, updates: Sequence[Update], nodes: Sequence[Node]) -> None:
        """Of updates that always fire together, only increases and decreases may share a value."""
        firsts: dict[tuple[str, Arguments], Update] = {}
        for update, node in zip(updates, nodes, strict=True):
            first = firsts.setdefault((update.target.name, update.target.args), update)
            if first is not update and not (first.kind in ADDITIVE and update.kind in ADDITIVE):
                message = (
                    f"the '{update.kind}' of line {update.position.line} conflicts with the "
                    f"'{first.kind}' of line {first.position.line}: both change "
                    f"{show_expression(update.target, {})}, and only increases and decreases add up"
                )
                raise self.document.error(message, node)

    def _expression(
        self, node: Node, item: int, scope: VariableScope, depth: int = 0
    ) -> Expression:
        """The expression that is an item of `node`."""
        part = node.items[item]
        if isinstance(part, str):
            if is_number(part):
                return read_number(self.document, node, item)
            if self.is_durative and part == DURATION:
                return FunctionTerm(DURATION, (), node.position(self.document.name))
            name = part
        else:
            name = part.items[0]
            if name in ARITHMETIC:
                return self._operation(part, scope, depth)
            self._check_prefix(part)
        if self.has_total_time and name == "total-time" and plain_name(part):
            return FunctionTerm(TOTAL_TIME, (), node.position(self.document.name))
        if name not in self.atoms.functions and (mistake := self._no_function(name)):
            raise self.document.error(mistake, node, item)
        return self.atoms.function_at(node, item, scope)

    def _operation(self, node: Node, scope: VariableScope, depth: int) -> Operation:
        self.document.count_item()
        if depth >= MAX_NESTING:
            raise too_deep(self.document, node)
        self._check_prefix(node)
        operator, size = node.items[0], len(node.items) - 1
        if size < (1 if operator == "-" else 2) or (size > 2 and operator in "-/"):
            message = f"'{operator}' takes {_OPERANDS_WANTED[operator]} operands, not {size}"
            raise self.document.error(message, node, 0)
        operands = [self._expression(node, 1 + n, scope, depth + 1) for n in range(size)]
        return Operation(operator, tuple(operands))

    def _check_two_parts(self, node: Node, form: str) -> None:
        self._check_prefix(node)
        if (size := len(node.items) - 1) != 2:
            head = node.items[0]
            message = f"'{head}' has {counted(size, 'part')} here; the form is ({head} {form})"
            raise self.document.error(message, node, 0)

    def _check_prefix(self, node: Node) -> None:
        for index, item in enumerate(node.items):
            if index and item in OPERATORS and item not in self.atoms.objects:
                raise self.document.error(INFIX_HINT.format(item), node, index)

    def _no_function(self, word: str) -> str | None:
        """What is wrong with a word in a function's place, if it is more than misspelt."""
        if word == DURATION:
            return f"{DURATION} can be used only in a (:durative-action ...)"
        if word[0] == "?":
            return f"'{word}' stands for an object, not a number: use a function, as in (f {word})"
        if word in self.atoms.objects:
            return f"'{word}' is an object, not a number: use a function, as in (f {word})"
        if word == "total-time":
            return "(total-time) can be used only in the :metric"
        if self.has_total_time and word in _MEANT_AS_TOTAL_TIME:
            return f"unknown function '{word}'; a plan's duration is (total-time)"
        if is_number(word):
            return f"write the number {word} without parentheses"
        if word in OPERATORS:
            return f"'{word}' gives true or false, not a number"
        return number_mistake(word)


def plain_name(term: str | Node) -> str | None:
    """The name of a function term without arguments, which may lack its parentheses."""
    if isinstance(term, str):
        return term
    return term.items[0] if len(term.items) == 1 else None


def is_number(word: str) -> bool:
    return (word.isdigit() and word.isascii()) or word_class(word) in ("NUMBER", "NEGATIVE")


def read_number(document: Document, node: Node, item: int) -> Number:
    word = node.items[item]
    if len(word) > MAX_DIGITS:
        message = f"this number has more digits than the limit of {MAX_DIGITS}"
        raise document.unsupported(message, node, item)
    return int(word) if word.isdigit() else exact(Fraction(word))


def too_deep(document: Document, node: Node) -> Exception:
    message = f"this is nested deeper than the limit of {MAX_NESTING} levels"
    return document.unsupported(message, node)
