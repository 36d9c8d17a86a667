"""A problem file's tree to a checked Problem."""

from goalward.frontend.checking.atoms import ProblemAtoms, VariableScope, object_hint
from goalward.frontend.checking.declarations import read_objects
from goalward.frontend.checking.expressions import ExpressionReader
from goalward.frontend.checking.formulas import FormulaReader
from goalward.frontend.checking.hierarchy import Hierarchy, Types
from goalward.frontend.checking.init import InitReader
from goalward.frontend.checking.sections import read_sections, single_section
from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import (
    TOTAL_COST,
    TOTAL_TIME,
    Action,
    Domain,
    Problem,
    Update,
)
from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parser import Node
from goalward.frontend.walking import (
    all_actions,
    compared_terms,
    function_terms,
    functions_read,
    timed_effects,
    updates_of,
)


def build_problem(document: Document, definition: Node, domain: Domain) -> Problem:
    sections = read_sections(document, definition)
    named = single_section(document, sections, ":domain")
    if named and named.items[1] != domain.name:
        message = (
            f"this problem is for the domain '{named.items[1]}', "
            f"but the domain given is '{domain.name}'"
        )
        raise document.error(message, named, 1)
    with document.collecting_errors():
        hierarchy = Hierarchy(document, domain.supertypes, domain.declares_types)
        objects = read_objects(hierarchy, sections[":objects"], domain.constants)
        _check_borrowed(document, domain, objects)
        atoms = ProblemAtoms(hierarchy, objects, domain.predicates, dict(domain.functions))
        updates = updates_of(all_actions(domain))
        init = InitReader(atoms, domain, updates)
        init.read(sections[":init"])
        goal = single_section(document, sections, ":goal")
        if goal is None:
            raise document.error("the problem has no (:goal ...)", definition)
        condition = FormulaReader(atoms).condition(goal.items[1], VariableScope({}))
        written = single_section(document, sections, ":metric")
        has_total_time = all(update.target.name != "total-time" for update in updates)
        metric = ExpressionReader(atoms, has_total_time).metric(written) if written else None

    problem = Problem(
        name=definition.items[1].items[1],
        domain=domain._replace(supertypes=hierarchy.supertypes, functions=atoms.functions),
        objects=objects,
        members=hierarchy.members(objects),
        init={name: list(init.facts.pop(name)) for name in list(init.facts)},
        values=init.values,
        goal=condition,
        metric=metric,
        timed=init.timed_effects(),
    )
    if document.is_lenient:  # otherwise this is only a part, to be put into another problem
        place = written or definition
        updates += [update for effect in timed_effects(problem) for update in effect.updates]
        _start_counter(document, problem, init, place)
        _warn_of_idle_metric(document, problem, updates, place)
        _warn_of_missing_values(document, problem, updates, next(iter(sections[":init"]), place))
    return problem


def _start_counter(document: Document, problem: Problem, init: InitReader, place: Node) -> None:
    """Action costs start at 0, unless :init says otherwise."""
    counter, values = init.counter, problem.values
    if TOTAL_COST in problem.domain.functions and not problem.domain.functions[TOTAL_COST]:
        values.setdefault(TOTAL_COST, {(): 0})
    if counter is None:
        return
    if counter != TOTAL_COST and counter in functions_read(problem.domain, problem.goal):
        return
    if counter not in values:
        document.warn(f":init gives '{counter}' no value, so it starts at 0", place)
        values[counter] = {(): 0}
    if init.head_start:
        document.warn(f"a plan's cost counts from 0, whatever {counter} is", init.head_start)
    if problem.metric is None and (
        counter != TOTAL_COST or counter not in functions_read(problem.domain, problem.goal)
    ):
        metric = f"(:metric minimize ({counter}))"
        document.warn(f"the actions' costs are ignored, and each counts 1, without {metric}", place)


def _warn_of_idle_metric(
    document: Document, problem: Problem, updates: list[Update], place: Node
) -> None:
    if problem.metric:
        names = dict.fromkeys(term.name for term in function_terms(problem.metric.expression))
        if TOTAL_TIME not in names and not any(update.target.name in names for update in updates):
            subject = " or ".join(names) or "the metric"
            document.warn(f"no action changes {subject}, so every plan costs 0", place)


def _warn_of_missing_values(
    document: Document, problem: Problem, updates: list[Update], place: Node
) -> None:
    """Of functions that are used, but that neither :init nor an assignment gives any value."""
    domain = problem.domain
    missing = domain.functions.keys() - problem.values.keys()
    if missing:
        missing -= {update.target.name for update in updates if update.kind == "assign"}
    if not missing:
        return
    in_goal = {term.name for term in compared_terms(problem.goal)}
    actions = tuple(action for action in all_actions(domain) if _has_instances(action, problem))
    used = functions_read(domain._replace(actions=actions, durative_actions=()), problem.goal)
    used |= {update.target.name for update in updates_of(actions)}
    measured = {t.name for t in function_terms(problem.metric.expression)} if problem.metric else ()
    for name in sorted(missing):
        if name in in_goal:
            consequence = "the goal's comparisons of it never hold"
        elif name in used:
            consequence = "actions that need it never apply"
        elif name in measured:
            consequence = "the metric has none"
        else:
            continue
        document.warn(f":init gives '{name}' no value, so {consequence}", place)


def _has_instances(action: Action, problem: Problem) -> bool:
    return all(any(map(problem.members.get, each.types)) for each in action.parameters)


def _check_borrowed(document: Document, domain: Domain, objects: dict[str, Types]) -> None:
    for name, mention in domain.borrowed.items():
        if name not in objects:
            message = f"unknown object '{name}'{object_hint(name, objects)}"
            document.defer(InputError(mention._replace(severity="error", message=message)))
