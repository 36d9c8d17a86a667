"""A problem file's tree to a checked Problem."""

from collections import defaultdict

from goalward.frontend.atoms import TOTAL_COST, AtomReader, Scope, is_total_cost, read_number
from goalward.frontend.declarations import members_by_type, read_objects
from goalward.frontend.document import ITEMS_PER_TICK, Document, suggestion
from goalward.frontend.formulas import FormulaReader
from goalward.frontend.model import EQUALS, Arguments, Atom, Domain, Number, Problem
from goalward.frontend.parser import Node
from goalward.frontend.sections import read_sections, single_section

METRIC = f"(:metric minimize ({TOTAL_COST}))"


def build_problem(document: Document, definition: Node, domain: Domain) -> Problem:
    sections = read_sections(document, definition)
    named = single_section(document, sections, ":domain")
    if named and named.items[1] != domain.name:
        message = (
            f"this problem is for the domain '{named.items[1]}', "
            f"but the domain given is '{domain.name}'"
        )
        raise document.error(message, named, 1)
    objects = read_objects(document, sections[":objects"], domain.supertypes, domain.constants)
    atoms = AtomReader(document, domain.supertypes, objects, domain.predicates, domain.functions)
    init = _InitReader(atoms, domain)
    init.read([node for section in sections[":init"] for node in section.items[1:]])
    goal = single_section(document, sections, ":goal")
    if goal is None:
        raise document.error("the problem has no (:goal ...)", definition)
    condition = FormulaReader(atoms).condition(goal.items[1], Scope({}))
    metric = single_section(document, sections, ":metric")
    if metric:
        _check_metric(document, metric, domain)

    has_costs = any(action.costs for action in domain.actions)
    if has_costs and not metric:
        message = f"the actions' costs are ignored, and each counts 1, without {METRIC}"
        document.warn(message, definition)
    if metric and not has_costs:
        document.warn(f"no action increases {TOTAL_COST}, so every plan costs 0", metric)
    if metric:
        for name in init.cost_functions:
            if name not in init.values:
                message = f":init gives '{name}' no value, so actions with that cost never apply"
                document.warn(message, metric)

    return Problem(
        name=definition.items[1].items[1],
        domain=domain,
        objects=objects,
        members=members_by_type(objects, domain.supertypes),
        init={name: list(facts) for name, facts in init.facts.items()},
        values=init.values,
        goal=condition,
        has_metric=metric is not None,
    )


def _check_metric(document: Document, metric: Node, domain: Domain) -> None:
    _, direction, term = metric.items
    if direction == "minimize" and is_total_cost(term):
        return
    name = term if isinstance(term, str) else term.items[0]
    is_known = name in (TOTAL_COST, "total-time") or name in domain.functions
    if not is_known and (hint := suggestion(name, [TOTAL_COST])):
        raise document.error(f"unknown function '{name}'{hint}", metric, 2)
    raise document.unsupported(f"this metric is not supported, only {METRIC}", metric)


class _InitReader:
    def __init__(self, atoms: AtomReader, domain: Domain) -> None:
        self.atoms = atoms
        self.document = atoms.document
        self.derived = domain.strata
        self.scope = Scope({})
        self._warned = False
        self.cost_functions = {
            cost.predicate: None
            for action in domain.actions
            for cost in action.costs
            if isinstance(cost, Atom)
        }
        self.facts: dict[str, dict[Arguments, None]] = {}
        self.values: dict[str, dict[Arguments, Number]] = {}
        self._accepted: defaultdict[tuple[str, int], set[str]] = defaultdict(set)

    def read(self, nodes: list[Node]) -> None:
        negations: list[Node] = []
        for start in range(0, len(nodes), ITEMS_PER_TICK):
            self.document.tick()
            groups: defaultdict[str, list[Node]] = defaultdict(list)
            for node in nodes[start : start + ITEMS_PER_TICK]:
                groups[node.items[0]].append(node)
            negations += groups.pop("not", ())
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
            for node in nodes:  # one at a time, to find and describe the mistake
                self._fact(node)
        self.facts.setdefault(name, {}).update(dict.fromkeys(rows))

    def _are_well_typed(self, name: str, rows: list[Arguments]) -> bool:
        """Checks a column at a time, and each object once, since :init can be very long."""
        parameters = self.atoms.predicates.get(name)
        if parameters is None or set(map(len, rows)) != {len(parameters)}:
            return False
        for index, column in enumerate(zip(*rows, strict=True)):
            accepted = self._accepted[name, index]
            fresh = set(column) - accepted
            for types in set(map(self.atoms.objects.get, fresh)):
                if types is None or not self.atoms.fits(False, types, parameters[index].types):
                    return False
            accepted |= fresh
        return True

    def _add_value(self, node: Node) -> None:
        if is_total_cost(node.items[1]):
            if read_number(self.document, node, 2, is_cost=False) and not self._warned:
                self._warned = True
                self.document.warn(f"a plan's cost counts from 0, whatever {TOTAL_COST} is", node)
            return
        term = self.atoms.function_at(node, 1, self.scope)
        value = read_number(self.document, node, 2, term.predicate in self.cost_functions)
        if self.values.setdefault(term.predicate, {}).setdefault(term.args, value) != value:
            written = " ".join((term.predicate, *term.args))
            raise self.document.error(f"({written}) already has another value", node, 2)
