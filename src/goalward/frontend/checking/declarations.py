"""Objects, variables and the signatures of predicates and functions."""

from collections.abc import Iterable

from goalward.frontend.checking.hierarchy import UNTYPED, Hierarchy, Types, show_types
from goalward.frontend.features import RESERVED
from goalward.frontend.model import Parameter, Problem
from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parser import Node
from goalward.frontend.walking import all_actions, timed_effects

Signatures = dict[str, tuple[Parameter, ...]]


def read_objects(
    hierarchy: Hierarchy, sections: list[Node], constants: dict[str, Types]
) -> dict[str, Types]:
    """The constants and then the listed objects. One that is repeated has each of its types."""
    document = hierarchy.document
    objects = dict(constants)
    for section in sections:
        for index, types in hierarchy.typed_list(section, 1):
            name = section.items[index]
            earlier = objects.setdefault(name, types)
            if earlier is types or hierarchy.implies(earlier, types):
                continue
            if hierarchy.implies(types, earlier):
                objects[name] = types
                continue
            message = (
                f"'{name}' is declared twice (letter case is ignored), so it is one object "
                f"of both types, {show_types(earlier)} and {show_types(types)}"
            )
            document.tolerate("object", message, section, index)
            objects[name] = _union(earlier, types)
    return objects


def read_parts(document: Document, action: Node) -> dict[str, Node]:
    """What follows each of an action's keywords."""
    document.count_item()
    items = action.items
    parts: dict[str, Node] = {}
    for index in range(2, len(items), 2):
        if items[index] in parts:
            raise document.error(f"this action has a second {items[index]}", action, index)
        parts[items[index]] = items[index + 1]
    return parts


def read_parameters(hierarchy: Hierarchy, *lists: Node, start: int = 0) -> tuple[Parameter, ...]:
    """Variables that are bound together, and so must differ."""
    parameters: dict[str, Parameter] = {}
    for node in lists:
        for index, types in hierarchy.typed_list(node, start):
            name = node.items[index]
            if name in parameters:
                message = f"the variable '{name}' is listed twice"
                raise hierarchy.document.error(message, node, index)
            parameters[name] = Parameter(name, types)
    return tuple(parameters.values())


def read_signatures(hierarchy: Hierarchy, sections: Iterable[Node], kind: str) -> Signatures:
    document = hierarchy.document
    signatures: Signatures = {}
    for section in sections:
        for node in section.items[1:]:
            if isinstance(node, str):  # "- number" after a function
                continue
            document.count_item()
            name = node.items[0]
            if name in RESERVED:
                raise document.error(f"'{name}' is a keyword, and cannot name a {kind}", node, 0)
            parameters = tuple(
                Parameter(node.items[index], types)
                for index, types in hierarchy.typed_list(node, 1)
            )
            earlier = signatures.setdefault(name, parameters)
            if earlier is parameters or _types_of(earlier) == _types_of(parameters):
                continue
            twice = f"the {kind} '{name}' is declared twice"
            if len(earlier) != len(parameters):
                raise document.error(f"{twice}, with different numbers of parameters", node, 0)
            document.tolerate(kind, f"{twice}, so it takes the types of both", node, 0)
            signatures[name] = _widened(earlier, _types_of(parameters))
    return signatures


def predicates_in_use(problem: Problem) -> Signatures:
    """The predicates, each with every type that :init, an effect or a rule gives its arguments."""
    domain = problem.domain
    used = {name: [dict.fromkeys(p.types) for p in ps] for name, ps in domain.predicates.items()}

    def note(predicate: str, place: int, types: Types) -> None:
        known = used[predicate][place]
        known |= {name: None for name in types if known.keys().isdisjoint(domain.supertypes[name])}

    for name, rows in problem.init.items():
        for place, column in enumerate(zip(*rows, strict=True)):
            for types in dict.fromkeys(map(problem.objects.__getitem__, column)):
                # One of an object's several types is enough, and says nothing of the others.
                if all(used[name][place].keys().isdisjoint(domain.supertypes[t]) for t in types):
                    note(name, place, types)
    for axiom in domain.axioms:
        for place, parameter in enumerate(axiom.parameters):
            note(axiom.predicate, place, parameter.types)
    changers = [(action.parameters, action.effects) for action in all_actions(domain)]
    for parameters, effects in [*changers, ((), timed_effects(problem))]:
        for effect in effects:
            variables = dict(parameters + effect.parameters)
            for atom in effect.adds:
                for place, term in enumerate(atom.args):
                    note(atom.predicate, place, variables.get(term) or problem.objects[term])
    return {
        name: _widened(parameters, map(tuple, used[name]))
        for name, parameters in domain.predicates.items()
    }


def _types_of(parameters: tuple[Parameter, ...]) -> tuple[Types, ...]:
    return tuple(parameter.types for parameter in parameters)


def _widened(parameters: tuple[Parameter, ...], more: Iterable[Types]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(name, types if types is UNTYPED else _union(types, others))
        for (name, types), others in zip(parameters, more, strict=True)
    )


def _union(types: Types, others: Types) -> Types:
    return tuple(dict.fromkeys(types + others))
