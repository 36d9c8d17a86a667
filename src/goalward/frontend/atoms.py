"""Atoms and numbers: checking names, arities and types against the declarations."""

from fractions import Fraction

from goalward.frontend import features
from goalward.frontend.declarations import Signatures, Supertypes, Types, show_types
from goalward.frontend.diagnostics import InputError
from goalward.frontend.document import Document, counted, suggestion
from goalward.frontend.limits import MAX_COST, MAX_DIGITS
from goalward.frontend.model import EQUALS, ROOT_TYPE, Arguments, Atom, Number, Parameter
from goalward.frontend.parser import Node, word_class

TOTAL_COST = "total-cost"

_ARITHMETIC = ("+", "-", "*", "/")
_EQUALITY = (Parameter("?a", (ROOT_TYPE,)), Parameter("?b", (ROOT_TYPE,)))


class Scope:
    """The variables in reach, by their written names, and the atoms already checked with them."""

    __slots__ = ("checked", "variables")

    def __init__(self, variables: dict[str, Parameter]) -> None:
        self.variables = variables
        self.checked: dict[tuple[str, ...], Arguments] = {}

    def extended(self, parameters: tuple[Parameter, ...]) -> "Scope":
        if not parameters:
            return self
        return Scope(self.variables | {parameter.name: parameter for parameter in parameters})


class AtomReader:
    def __init__(
        self,
        document: Document,
        supertypes: Supertypes,
        objects: dict[str, Types],
        predicates: Signatures,
        functions: Signatures,
    ) -> None:
        self.document = document
        self.supertypes = supertypes
        self.objects = objects
        self.predicates = predicates
        self.functions = functions
        self._fitting: dict[tuple[bool, Types, Types], bool] = {}

    def cost(self, node: Node, scope: Scope, is_nested: bool) -> Number | Atom:
        """The amount of an (increase ...)."""
        _, target, amount = node.items
        unsupported = self.document.unsupported
        if not is_total_cost(target):
            name = self.function_at(node, 1, scope).predicate
            message = f"numeric effects are not supported: only {TOTAL_COST} may grow, not '{name}'"
            raise unsupported(message, node, 1)
        if is_nested:
            message = "conditional costs ('increase' inside 'when' or 'forall') are not supported"
            raise unsupported(message, node)
        if isinstance(amount, str) and word_class(amount) != "NAME":
            return read_number(self.document, node, 2, is_cost=True)
        if is_total_cost(amount) or (isinstance(amount, Node) and amount.items[0] in _ARITHMETIC):
            message = (
                "numeric expressions are not supported: "
                "a cost is a number, or a function whose values :init gives"
            )
            raise unsupported(message, node, 2)
        return self.function_at(node, 2, scope)

    def _function(self, node: Node, scope: Scope) -> Atom:
        self.document.count_item()
        name = node.items[0]
        if name not in self.functions:
            raise self._unknown_function(name, node, 0)
        args = self.arguments(node, self.functions[name], scope)
        return Atom(name, args, node.position(self.document.name))

    def _unknown_function(self, name: str, node: Node, item: int) -> InputError:
        hint = suggestion(name, [*self.functions, TOTAL_COST], ": declare it in :functions")
        return self.document.error(f"unknown function '{name}'{hint}", node, item)

    def function_at(self, node: Node, item: int, scope: Scope) -> Atom:
        """The function term that is an item of `node`. Without arguments it may be a bare name."""
        term = node.items[item]
        if not isinstance(term, str):
            return self._function(term, scope)
        if term not in self.functions:
            raise self._unknown_function(term, node, item)
        if self.functions[term]:
            raise self.document.error(_arity(term, self.functions[term], 0), node, item)
        return Atom(term, (), node.position(self.document.name))

    def signature(self, node: Node) -> tuple[Parameter, ...]:
        name = node.items[0]
        parameters = self.predicates.get(name)
        if parameters is not None:
            return parameters
        if name == EQUALS:
            return _EQUALITY
        if message := features.refusal(name):
            raise self.document.unsupported(message, node, 0)
        if name in self.functions:
            raise self.document.error(f"'{name}' is a function, not a predicate", node, 0)
        hint = suggestion(name, self.predicates, ": declare it in the domain's :predicates")
        raise self.document.error(f"unknown predicate '{name}'{hint}", node, 0)

    def arguments(self, node: Node, parameters: tuple[Parameter, ...], scope: Scope) -> Arguments:
        name, *terms = node.items
        if len(terms) != len(parameters):
            raise self.document.error(_arity(name, parameters, len(terms)), node, 0)
        for index, term in enumerate(terms):
            variable = scope.variables.get(term)
            if variable is not None:
                terms[index], types = variable
            elif term in self.objects:
                types = self.objects[term]
            else:
                raise self._unknown_term(node, index + 1, scope)
            wanted = parameters[index].types
            if types != wanted and not self.fits(variable is not None, types, wanted):
                message = (
                    f"'{term}' is of type {show_types(types)}, but argument {index + 1} "
                    f"of '{name}' must be of type {show_types(wanted)}"
                )
                raise self.document.error(message, node, index + 1)
        return tuple(terms)

    def fits(self, is_variable: bool, types: Types, wanted: Types) -> bool:
        """An object must have a wanted type. For a variable it is enough that its value may."""
        key = is_variable, types, wanted
        if key not in self._fitting:
            self._fitting[key] = self._is_below(types, wanted) or (
                is_variable and self._share_a_subtype(types, wanted)
            )
        return self._fitting[key]

    def _is_below(self, types: Types, others: Types) -> bool:
        return any(_meet(self.supertypes[name], others) for name in types)

    def _share_a_subtype(self, types: Types, others: Types) -> bool:
        return self._is_below(others, types) or any(
            _meet(above, types) and _meet(above, others) for above in self.supertypes.values()
        )

    def _unknown_term(self, node: Node, item: int, scope: Scope) -> InputError:
        term = node.items[item]
        if term.startswith("?"):
            known = ", ".join(scope.variables) or "none"
            hint = suggestion(term, scope.variables, f" (the variables here: {known})")
            return self.document.error(f"undeclared variable '{term}'{hint}", node, item)
        if term in self.functions and node.items[0] == EQUALS:
            message = "'=' on functions: numeric conditions are not supported"
            return self.document.unsupported(message, node, item)
        if f"?{term}" in scope.variables:
            hint = f"; did you mean '?{term}'?"
        else:
            where = ": a problem declares it in :objects, a domain in :constants"
            hint = suggestion(term, self.objects, where)
        return self.document.error(f"unknown object '{term}'{hint}", node, item)


def _meet(some: Types, others: Types) -> bool:
    return any(name in some for name in others)


def _arity(name: str, parameters: tuple[Parameter, ...], given: int) -> str:
    declared = " ".join((name, *(parameter.name for parameter in parameters)))
    return f"'{name}' takes {counted(len(parameters), 'argument')}, not {given}: ({declared})"


def is_total_cost(term: str | Node) -> bool:
    return (term if isinstance(term, str) else term.items) in (TOTAL_COST, (TOTAL_COST,))


def read_number(document: Document, node: Node, item: int, is_cost: bool) -> Number:
    word = node.items[item]
    if len(word) > MAX_DIGITS:
        message = f"this number has more digits than the limit of {MAX_DIGITS}"
        raise document.unsupported(message, node, item)
    number: Number = int(word) if word.isdigit() else Fraction(word)
    if is_cost and number < 0:
        raise document.error(f"an action's cost cannot be negative, but this is {word}", node, item)
    if is_cost and number > MAX_COST:
        raise document.unsupported(f"this cost is above the limit of {MAX_COST}", node, item)
    return number.numerator if number.denominator == 1 else number
