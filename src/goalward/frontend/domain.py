"""A domain file's tree to a checked Domain."""

from collections.abc import Container

from goalward.frontend.atoms import AtomReader, Scope
from goalward.frontend.declarations import (
    read_objects,
    read_parameters,
    read_signatures,
    read_types,
    show_types,
)
from goalward.frontend.document import Document, counted
from goalward.frontend.formulas import TRUE, EffectReader, read_condition
from goalward.frontend.model import Action, Axiom, Domain, Parameter
from goalward.frontend.parser import Node
from goalward.frontend.sections import read_sections
from goalward.frontend.strata import NegativeCycle, stratify


def build_domain(document: Document, definition: Node) -> Domain:
    sections = read_sections(document, definition)
    supertypes = read_types(document, sections[":types"])
    constants = read_objects(document, sections[":constants"], supertypes, {})
    predicates = read_signatures(document, sections[":predicates"], supertypes, "predicate")
    functions = read_signatures(document, sections[":functions"], supertypes, "function")
    atoms = AtomReader(document, supertypes, constants, predicates, functions)
    outermost = Scope({})

    axioms = tuple(_read_axiom(atoms, node, outermost) for node in sections[":derived"])
    try:
        strata = stratify(axioms)
    except NegativeCycle as cycle:
        name = axioms[cycle.index].predicate
        way = "" if cycle.negated == name else f", through '{cycle.negated}'"
        message = f"the derived predicate '{name}' depends on its own negation{way}"
        raise document.error(message, sections[":derived"][cycle.index], 1) from None

    actions: dict[str, Action] = {}
    for node in sections[":action"]:
        name = node.items[1]
        if name in actions:
            message = (
                f"the action '{name}' is already defined on line {actions[name].position.line}"
            )
            raise document.error(message, node, 1)
        actions[name] = _read_action(atoms, node, outermost, strata)

    return Domain(
        name=definition.items[1].items[1],
        supertypes=supertypes,
        constants=constants,
        predicates=predicates,
        functions=functions,
        actions=tuple(actions.values()),
        axioms=axioms,
        strata=strata,
    )


def _read_action(atoms: AtomReader, node: Node, scope: Scope, derived: Container[str]) -> Action:
    document, items = atoms.document, node.items
    document.count_item()
    parts: dict[str, Node] = {}
    for index in range(2, len(items), 2):
        if items[index] in parts:
            raise document.error(f"this action has a second {items[index]}", node, index)
        parts[items[index]] = items[index + 1]

    parameters: tuple[Parameter, ...] = ()
    if ":parameters" in parts:
        parameters = read_parameters(document, parts[":parameters"], 0, atoms.supertypes)
    scope = scope.extended(parameters)
    written = parts.get(":precondition")
    precondition = read_condition(atoms, written, scope) if written else TRUE
    effect = EffectReader(atoms, derived)
    if ":effect" in parts:
        effect.read(parts[":effect"], scope)
    position = node.position(document.name)
    return Action(
        items[1], parameters, precondition, tuple(effect.effects), tuple(effect.costs), position
    )


def _read_axiom(atoms: AtomReader, node: Node, scope: Scope) -> Axiom:
    document = atoms.document
    _, head, body = node.items
    name = head.items[0]
    declared = atoms.signature(head)
    parameters = read_parameters(document, head, 1, atoms.supertypes)
    if len(parameters) != len(declared):
        wanted = counted(len(declared), "parameter")
        message = f"'{name}' is declared with {wanted}, but this rule gives it {len(parameters)}"
        raise document.error(message, head, 0)
    for given, expected in zip(parameters, declared, strict=True):
        if not atoms.fits(True, given.types, expected.types):
            message = (
                f"'{given.name}' is of type {show_types(given.types)}, "
                f"but '{name}' is declared with {show_types(expected.types)} there"
            )
            raise document.error(message, head, head.items.index(given.name))
    condition = read_condition(atoms, body, scope.extended(parameters))
    return Axiom(name, parameters, condition, node.position(document.name))
