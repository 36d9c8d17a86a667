"""A domain file's tree to a checked Domain."""

from operator import attrgetter

from goalward.frontend.checking.atoms import AtomReader, DomainAtoms, VariableScope
from goalward.frontend.checking.costs import check_cost, counter_of
from goalward.frontend.checking.declarations import (
    read_objects,
    read_parameters,
    read_parts,
    read_signatures,
)
from goalward.frontend.checking.expressions import read_number
from goalward.frontend.checking.formulas import TRUE, FormulaReader
from goalward.frontend.checking.hierarchy import read_types
from goalward.frontend.checking.sections import read_sections
from goalward.frontend.checking.strata import NegativeCycle, stratify
from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import Action, Axiom, Domain, DurativeAction
from goalward.frontend.syntax.document import Document, counted
from goalward.frontend.syntax.parser import Node
from goalward.frontend.walking import merged, updates_of


def build_domain(document: Document, definition: Node) -> Domain:
    sections = read_sections(document, definition)
    axioms, actions = [], []
    with document.collecting_errors():
        hierarchy = read_types(document, sections[":types"])
        constants = read_objects(hierarchy, sections[":constants"], {})
        predicates = read_signatures(hierarchy, sections[":predicates"], "predicate")
        functions = read_signatures(hierarchy, sections[":functions"], "function")
        atoms = DomainAtoms(hierarchy, constants, predicates, functions)
        outermost = VariableScope({})
        derived = {node.items[1].items[0] for node in sections[":derived"]}
        formulas = FormulaReader(atoms, derived)
        for node in sections[":derived"]:
            try:
                axioms.append(_read_axiom(atoms, formulas, node, outermost))
            except InputError as error:
                document.defer(error)
        for node in sections[":action"]:
            try:
                actions.append(_read_action(atoms, formulas, node, outermost))
            except InputError as error:
                document.defer(error)
        timed_formulas = FormulaReader(atoms, derived, is_durative=True)
        durative = _read_durative_actions(atoms, timed_formulas, sections[":durative-action"])
        doubtful = formulas.expressions.doubtful_costs + timed_formulas.expressions.doubtful_costs
        if doubtful and (counter := counter_of(updates_of([*actions, *map(merged, durative)]))):
            for node in doubtful:
                check_cost(document, node, read_number(document, node, 2), counter)
    _warn_of_namesakes(document, sections[":action"] + sections[":durative-action"])

    return Domain(
        name=definition.items[1].items[1],
        supertypes=hierarchy.supertypes,
        constants=constants,
        predicates=predicates,
        functions=functions,
        actions=tuple(actions),
        axioms=tuple(axioms),
        strata=_strata(document, axioms, sections[":derived"]),
        declares_types=hierarchy.is_declared,
        borrowed=atoms.borrowed,
        durative_actions=tuple(durative),
    )


def _warn_of_namesakes(document: Document, actions: list[Node]) -> None:
    firsts: dict[str, Node] = {}
    for node in sorted(actions, key=attrgetter("offset")):
        first = firsts.setdefault(node.items[1], node)
        if first is not node:
            message = (
                f"the action '{node.items[1]}' is already on line {first.position('').line}; "
                "both are used, and a plan's step may mean either"
            )
            document.tolerate("action", message, node, 1)


def _strata(document: Document, axioms: list[Axiom], nodes: list[Node]) -> dict[str, int]:
    try:
        return stratify(axioms)
    except NegativeCycle as cycle:
        name = axioms[cycle.index].predicate
        way = "" if cycle.negated == name else f", through '{cycle.negated}'"
        message = f"the derived predicate '{name}' depends on its own negation{way}"
        raise document.error(message, nodes[cycle.index], 1) from None


def _read_action(
    atoms: AtomReader, formulas: FormulaReader, node: Node, scope: VariableScope
) -> Action:
    document, items = atoms.document, node.items
    parts = read_parts(document, node)
    lists = [parts[key] for key in (":parameters", ":vars") if key in parts and parts[key].items]
    parameters = read_parameters(atoms.hierarchy, *lists) if lists else ()
    n_vars = len(read_parameters(atoms.hierarchy, parts[":vars"])) if ":vars" in parts else 0
    scope = scope.extended(parameters)
    written = parts.get(":precondition")
    precondition = formulas.condition(written, scope) if written else TRUE
    effects = formulas.effect(parts.get(":effect"), scope)
    position = node.position(document.name)
    return Action(items[1], parameters, precondition, effects, position, n_vars)


def _read_durative_actions(
    atoms: AtomReader, formulas: FormulaReader, nodes: list[Node]
) -> list[DurativeAction]:
    actions = []
    for node in nodes:
        from goalward.frontend.checking.durative import DurativeReader

        try:
            actions.append(DurativeReader(atoms, formulas).read(node))
        except InputError as error:
            atoms.document.defer(error)
    return actions


def _read_axiom(
    atoms: AtomReader, formulas: FormulaReader, node: Node, scope: VariableScope
) -> Axiom:
    document = atoms.document
    _, head, body = node.items
    name = head.items[0]
    declared = atoms.signature(head)
    parameters = read_parameters(atoms.hierarchy, head, start=1)
    if len(parameters) != len(declared):
        wanted = counted(len(declared), "parameter")
        message = f"'{name}' is declared with {wanted}, but this rule gives it {len(parameters)}"
        raise document.error(message, head, 0)
    for place, (given, expected) in enumerate(zip(parameters, declared, strict=True)):
        atoms.check_type(head, head.items.index(given.name), place, given.types, expected.types)
    condition = formulas.condition(body, scope.extended(parameters))
    return Axiom(name, parameters, condition, node.position(document.name))
