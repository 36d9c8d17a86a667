"""A domain file's tree to a checked Domain."""

from goalward.frontend.atoms import AtomReader, Scope
from goalward.frontend.declarations import (
    read_objects,
    read_parameters,
    read_signatures,
    read_types,
    show_types,
)
from goalward.frontend.diagnostics import InputError
from goalward.frontend.document import Document, counted
from goalward.frontend.formulas import TRUE, FormulaReader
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
    formulas = FormulaReader(atoms, {node.items[1].items[0] for node in sections[":derived"]})

    axioms = []
    for node in sections[":derived"]:
        try:
            axioms.append(_read_axiom(atoms, formulas, node, outermost))
        except InputError as error:
            document.defer(error)

    actions: dict[str, Action] = {}
    for node in sections[":action"]:
        name = node.items[1]
        try:
            if name in actions:
                line = actions[name].position.line
                raise document.error(f"the action '{name}' is already on line {line}", node, 1)
            actions[name] = _read_action(atoms, formulas, node, outermost)
        except InputError as error:
            document.defer(error)
    document.raise_deferred()

    return Domain(
        name=definition.items[1].items[1],
        supertypes=supertypes,
        constants=constants,
        predicates=predicates,
        functions=functions,
        actions=tuple(actions.values()),
        axioms=tuple(axioms),
        strata=_strata(document, axioms, sections[":derived"]),
    )


def _strata(document: Document, axioms: list[Axiom], nodes: list[Node]) -> dict[str, int]:
    try:
        return stratify(axioms)
    except NegativeCycle as cycle:
        name = axioms[cycle.index].predicate
        way = "" if cycle.negated == name else f", through '{cycle.negated}'"
        message = f"the derived predicate '{name}' depends on its own negation{way}"
        raise document.error(message, nodes[cycle.index], 1) from None


def _read_action(atoms: AtomReader, formulas: FormulaReader, node: Node, scope: Scope) -> Action:
    document, items = atoms.document, node.items
    document.count_item()
    parts: dict[str, Node] = {}
    for index in range(2, len(items), 2):
        if items[index] in parts:
            raise document.error(f"this action has a second {items[index]}", node, index)
        parts[items[index]] = items[index + 1]

    parameters: tuple[Parameter, ...] = ()
    if ":parameters" in parts and parts[":parameters"].items:
        parameters = read_parameters(document, parts[":parameters"], 0, atoms.supertypes)
    scope = scope.extended(parameters)
    written = parts.get(":precondition")
    precondition = formulas.condition(written, scope) if written else TRUE
    effects, costs = formulas.effect(parts.get(":effect"), scope)
    return Action(items[1], parameters, precondition, effects, costs, node.position(document.name))


def _read_axiom(atoms: AtomReader, formulas: FormulaReader, node: Node, scope: Scope) -> Axiom:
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
    condition = formulas.condition(body, scope.extended(parameters))
    return Axiom(name, parameters, condition, node.position(document.name))
