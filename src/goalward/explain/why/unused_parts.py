"""Warnings about the parts of a domain that a problem can never use."""

from collections.abc import Callable, Iterator
from itertools import islice

from goalward.explain.why.possibility import OpenLiteral, Possibility, conjuncts, required_atoms
from goalward.explain.why.timeless import self_defeating
from goalward.explain.why.unreachable import extremes
from goalward.frontend.checking.strata import literals
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import TOTAL_COST, Action, Atom, Comparison, Domain, Problem
from goalward.frontend.printing import show_condition
from goalward.frontend.walking import all_actions, compared_terms, updates_of
from goalward.task.task import Task
from goalward.validation.relations import Rows

MOST_INSTANCES = 2000  # of an action, to see whether one comparison stops them all


def idle_parts(
    written: Domain,
    problem: Problem,
    task: Task,
    derivable: Rows,
    ground: Callable[[Problem], Task],
    tick: Callable[[], None],
) -> Iterator[Diagnostic]:
    """`derivable` has at least the derived atoms that can ever hold.

    Only the parts of the `written` domain are told of. The problem may be its `relaxed` form.
    """
    true, always = extremes(problem, task, derivable)
    domain = problem.domain
    mentions: dict[str, Atom] = {}
    for atom in _atoms(problem):
        mentions.setdefault(atom.predicate, atom)
    added = {atom.predicate for a in domain.actions for e in a.effects for atom in e.adds}
    for name in written.predicates:
        if not true.get(name):
            cause = "it is not in :init, and no action adds it"
            if name in domain.strata:
                cause = "no rule for it can ever apply"
            elif name in added:
                cause = "it is not in :init, and what would add it can never happen"
            place = mentions[name].position if name in mentions else ()
            yield Diagnostic("warning", f"the predicate '{name}' is never true: {cause}", *place)
    possible = Possibility(problem, true, always, tick)
    undoing = {action.position: f": it {why}" for action, why in self_defeating(written)}
    untold = {action.position for action in all_actions(written)}
    for action, is_used in zip(domain.actions, _in_use(problem, task, ground), strict=True):
        if not is_used and action.position in untold:
            untold.remove(action.position)
            cause = undoing.get(action.position) or _obstacle(action, possible)
            message = f"the action '{action.name}' can never apply{cause}"
            yield Diagnostic("warning", message, *action.position)


def _in_use(problem: Problem, task: Task, ground: Callable[[Problem], Task]) -> list[bool]:
    """By action of the domain, whether the ground task has an instance of it."""
    actions = problem.domain.actions
    if len({action.name for action in actions}) < len(actions):
        # A ground action tells only its name, so ground again with names that differ.
        actions = tuple(each._replace(name=f"{each.name}#{n}") for n, each in enumerate(actions))
        task = ground(problem._replace(domain=problem.domain._replace(actions=actions)))
    used = {task.action(action).name for action in range(task.n_actions)}
    return [action.name in used for action in actions]


def _obstacle(action: Action, possible: Possibility) -> str:
    members = possible.problem.members
    for name, types in action.parameters:
        if not any(members.get(kind) for kind in types):
            return f": there is no {' or '.join(types)} for {name}"
    for atom in required_atoms(action.precondition):
        if not possible.rows(atom, {}):
            return f": it needs {OpenLiteral(atom.predicate, atom.args, True)}, which never holds"
    if reason := _numeric_obstacle(action, possible):
        return f": {reason}"
    # Grounding also leaves out actions that do apply, but in vain.
    if any(update.target.name != TOTAL_COST for update in updates_of([action])):
        return ", or changes nothing that a condition or the metric reads"
    return ", or changes nothing when it does"


def _numeric_obstacle(action: Action, possible: Possibility) -> str | None:
    numbers = possible.numbers
    needed = [part for part in conjuncts(action.precondition) if isinstance(part, Comparison)]
    for comparison in needed:
        if reason := numbers.why_never(comparison, {}, True):
            return reason
    for comparison in needed:
        variables = {arg for term in compared_terms(comparison) for arg in term.args}
        types = {name: kinds for name, kinds in action.parameters if name in variables}
        instances = list(islice(possible.bindings([], types, {}), MOST_INSTANCES))
        reasons = (numbers.why_never(comparison, binding, True) for binding in instances)
        if len(instances) < MOST_INSTANCES and all(reasons):
            return f"it needs {show_condition(comparison, {})}, which holds for no objects"
    return numbers.undefined_effect(action, {})


def _atoms(problem: Problem) -> Iterator[Atom]:
    """Conditions first: that is where a false predicate does harm."""
    domain = problem.domain
    effects = [effect for action in domain.actions for effect in action.effects]
    conditions = [action.precondition for action in domain.actions]
    conditions += [part.condition for part in effects] + [rule.condition for rule in domain.axioms]
    for condition in [*conditions, problem.goal]:
        yield from (atom for atom, _ in literals(condition))
    for effect in effects:
        yield from effect.adds + effect.deletes
