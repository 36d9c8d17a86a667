"""Types, objects and the signatures of predicates and functions."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from goalward.frontend.document import Document, suggestion
from goalward.frontend.limits import MAX_SUPERTYPES
from goalward.frontend.model import ROOT_TYPE, Parameter
from goalward.frontend.parser import Node

Types = tuple[str, ...]
Supertypes = dict[str, Types]
Signatures = dict[str, tuple[Parameter, ...]]

RESERVED = ("and", "or", "not", "imply", "exists", "forall", "when", "increase")


def show_types(types: Types) -> str:
    return " or ".join(types)


def typed_list(
    document: Document, node: Node, start: int, known: Supertypes | None
) -> Iterator[tuple[int, Types]]:
    """The index in `node` of each name of `a b - t c`, with its types, which must be `known`."""
    items = node.items
    first = start
    for index in range(start, len(items)):
        document.count_item()
        if items[index] == "-":
            written = items[index + 1]
            types = (written,) if isinstance(written, str) else written.items[1:]
            for name in types:
                if known is not None and name not in known:
                    hint = suggestion(name, known, ": declare it in :types")
                    raise document.error(f"unknown type '{name}'{hint}", node, index + 1)
            for named in range(first, index):
                yield named, types
            first = index + 2
    for named in range(first, len(items)):
        yield named, (ROOT_TYPE,)


def read_types(document: Document, sections: list[Node]) -> Supertypes:
    parents: dict[str, dict[str, None]] = {ROOT_TYPE: {}}
    places: dict[str, tuple[Node, int]] = {}
    for section in sections:
        for index, types in typed_list(document, section, 1, None):
            name = section.items[index]
            if name == ROOT_TYPE and types != (ROOT_TYPE,):
                message = f"'{ROOT_TYPE}' is the type of everything, and cannot have a supertype"
                raise document.error(message, section, index)
            # In "car truck vehicle - vehicle" the last name only declares itself.
            parents.setdefault(name, {}).update(
                (parent, None) for parent in types if parent != name
            )
            places[name] = section, index
            for parent in types:
                parents.setdefault(parent, {})

    supertypes: Supertypes = dict.fromkeys(parents, ())
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"the type '{cycle[0]}' is its own supertype: {' - '.join(cycle)}"
        raise document.error(message, *places[cycle[0]]) from None
    for name in order:
        document.count_item()
        above = (ancestor for parent in parents[name] for ancestor in supertypes[parent])
        supertypes[name] = tuple(dict.fromkeys((name, *above, ROOT_TYPE)))
        if len(supertypes[name]) > MAX_SUPERTYPES:
            message = f"'{name}' has more supertypes than the limit of {MAX_SUPERTYPES}"
            raise document.unsupported(message, *places[name])
    return supertypes


def read_objects(
    document: Document, sections: list[Node], supertypes: Supertypes, constants: dict[str, Types]
) -> dict[str, Types]:
    """The constants and then the listed objects. A repeat may only narrow the type."""

    def covers(narrow: Types, wide: Types) -> bool:
        return all(any(each in supertypes[name] for name in narrow) for each in wide)

    objects = dict(constants)
    for section in sections:
        for index, types in typed_list(document, section, 1, supertypes):
            name = section.items[index]
            earlier = objects.setdefault(name, types)
            if earlier is types or covers(earlier, types):
                continue
            if not covers(types, earlier):
                message = (
                    f"'{name}' is declared twice, with the unrelated types "
                    f"{show_types(earlier)} and {show_types(types)} (letter case is ignored)"
                )
                raise document.error(message, section, index)
            objects[name] = types
    return objects


def members_by_type(
    objects: dict[str, Types], supertypes: Supertypes
) -> dict[str, tuple[str, ...]]:
    members: dict[str, dict[str, None]] = {name: {} for name in supertypes}
    for name, types in objects.items():
        for declared in types:
            for ancestor in supertypes[declared]:
                members[ancestor][name] = None
    return {name: tuple(found) for name, found in members.items()}


def read_parameters(
    document: Document, node: Node, start: int, supertypes: Supertypes
) -> tuple[Parameter, ...]:
    """Variables that are bound together, and so must differ."""
    parameters: dict[str, Parameter] = {}
    for index, types in typed_list(document, node, start, supertypes):
        name = node.items[index]
        if name in parameters:
            raise document.error(f"the variable '{name}' is listed twice", node, index)
        parameters[name] = Parameter(name, types)
    return tuple(parameters.values())


def read_signatures(
    document: Document, sections: Iterable[Node], supertypes: Supertypes, kind: str
) -> Signatures:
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
                for index, types in typed_list(document, node, 1, supertypes)
            )
            earlier = signatures.setdefault(name, parameters)
            if earlier is not parameters and _types_of(earlier) != _types_of(parameters):
                message = f"the {kind} '{name}' is declared twice, with different parameters"
                raise document.error(message, node, 0)
    return signatures


def _types_of(parameters: tuple[Parameter, ...]) -> list[Types]:
    return [parameter.types for parameter in parameters]
