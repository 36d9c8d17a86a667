"""The ground task ⟨P, A, s0, G⟩ as text, and as the fields of JSON."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goalward.frontend.model import Number, exact
from goalward.frontend.printing import show_number
from goalward.frontend.syntax.document import counted
from goalward.report.ground_numbers import show_constraint, show_costs, show_ratio, show_updates
from goalward.support.buffers import Lists
from goalward.task.task import Task

MOST_LISTED = 500  # facts, actions, conditional effects and axioms together


class GroundEffect(NamedTuple):
    condition: list[str]
    adds: list[str]
    deletes: list[str]
    updates: list[str]
    varying_costs: list[str]  # amounts that add to the action's cost


class GroundAction(NamedTuple):
    action: str
    cost: Number
    precondition: list[str]
    adds: list[str]
    deletes: list[str]
    conditional_effects: list[GroundEffect]
    updates: list[str]
    varying_costs: list[str]


class GroundAxiom(NamedTuple):
    head: str
    body: list[str]


class GroundVariable(NamedTuple):
    variable: str
    initial: Number | None


class GroundConstraint(NamedTuple):
    fact: str
    constraint: str  # multiplied out, with the values of constants


def ground_lines(task: Task, in_full: bool) -> Iterator[str]:
    """The whole tuple if it is small or `in_full`; otherwise its sizes."""
    n_parts = task.n_facts + task.n_actions + len(task.effect_action) + len(task.axiom_head)
    if not in_full and n_parts > MOST_LISTED:
        yield from (*size_lines(task), "Add --full to list them.")
        return
    for title, lines in _sections(task).items():
        yield title
        yield from (f"  {line}" for line in lines)


def size_lines(task: Task) -> Iterator[str]:
    return iter(_sections(task))


def _sections(task: Task) -> dict[str, Iterator[str]]:
    """Each title, with lines that are made only if they are read."""
    n_effects, n_axioms = len(task.effect_action), len(task.axiom_head)
    facts, actions = counted(task.n_facts, "fact"), counted(task.n_actions, "action")
    n_constraints = sum(constraint >= 0 for constraint in task.constraint)
    if n_derived := task.n_facts - task.n_basic - n_constraints:
        facts += f", {n_derived:,} of them derived by {counted(n_axioms, 'rule')}"
    if n_constraints:
        facts += f", {n_constraints:,} of them numeric"
    if n_effects:
        actions += f" with {counted(n_effects, 'conditional effect')}"
    return {
        f"P: {facts}": _facts_and_rules(task),
        **_numeric_sections(task),
        f"A: {actions}": _actions(task),
        f"s0: {counted(len(task.init), 'fact')}": _facts(task, task.init),
        f"G: {counted(len(task.goal), 'fact')}": _facts(task, task.goal),
    }


def task_fields(task: Task) -> dict[str, object]:
    """Actions and axioms come one at a time, since they can be very many."""
    return {
        "facts": fact_names(task, range(task.n_facts)),
        "derived": fact_names(task, range(task.n_basic, task.n_facts)),
        "init": fact_names(task, task.init),
        "goal": fact_names(task, task.goal),
        "actions": ground_actions(task),
        "axioms": ground_axioms(task),
        "variables": ground_variables(task),
        "constraints": ground_constraints(task),
        "objective": objective(task),
    }


def fact_names(task: Task, facts: Iterable[int]) -> list[str]:
    return sorted(map(task.fact_name, facts))


def ground_axioms(task: Task) -> Iterator[GroundAxiom]:
    for axiom, head in enumerate(task.axiom_head):
        yield GroundAxiom(task.fact_name(head), fact_names(task, task.axiom_body[axiom]))


def ground_variables(task: Task) -> Iterator[GroundVariable]:
    if numbers := task.numbers:
        yield from sorted(map(GroundVariable, map(str, numbers.names), numbers.initial))


def ground_constraints(task: Task) -> Iterator[GroundConstraint]:
    if numbers := task.numbers:
        yield from sorted(
            GroundConstraint(task.fact_name(fact), show_constraint(numbers, numbers.constraints[c]))
            for fact, c in enumerate(task.constraint)
            if c >= 0
        )


def objective(task: Task) -> str | None:
    """The part of the metric that is not linear. Each step also costs what it adds to this."""
    numbers = task.numbers
    return show_ratio(numbers, numbers.objective) if numbers and numbers.objective else None


def ground_actions(task: Task) -> Iterator[GroundAction]:
    """In the order of their names."""
    for action in sorted(range(task.n_actions), key=task.action_name):
        yield ground_action(task, action)


def ground_action(task: Task, action: int) -> GroundAction:
    conditional = range(task.first_effect[action], task.first_effect[action + 1])
    effects = [_effect(task, effect) for effect in conditional]
    of_action = task.pre, task.add, task.delete
    pre, adds, deletes = (fact_names(task, lists[action]) for lists in of_action)
    cost = exact(task.cost_of([action]))
    numeric = _updates_and_costs(task, task.updates, action)
    return GroundAction(task.action_name(action), cost, pre, adds, deletes, effects, *numeric)


def _effect(task: Task, effect: int) -> GroundEffect:
    of_effect = task.effect_condition, task.effect_add, task.effect_delete
    condition, adds, deletes = (fact_names(task, lists[effect]) for lists in of_effect)
    numeric = _updates_and_costs(task, task.effect_updates, effect)
    return GroundEffect(condition, adds, deletes, *numeric)


def _updates_and_costs(task: Task, rows: Lists, index: int) -> tuple[list[str], list[str]]:
    if task.numbers is None:
        return [], []
    return show_updates(task.numbers, rows[index]), show_costs(task.numbers, rows[index])


def _numeric_sections(task: Task) -> dict[str, Iterator[str]]:
    if task.numbers is None:
        return {}
    return {f"V: {counted(len(task.numbers.names), 'numeric variable')}": _variables(task)}


def _variables(task: Task) -> Iterator[str]:
    for name, initial in ground_variables(task):
        start = "without a value" if initial is None else f"at {show_number(initial)}"
        yield f"{name} starts {start}"
    if rest := objective(task):
        yield f"each step also costs what it adds to {rest}"


def _facts(task: Task, facts: Iterable[int]) -> Iterator[str]:
    """Named only if they are listed."""
    yield from fact_names(task, facts)


def _facts_and_rules(task: Task) -> Iterator[str]:
    yield from fact_names(task, range(task.n_facts))
    for head, body in ground_axioms(task):
        yield f"{head} if {' '.join(body) or '(and)'}"
    for fact, constraint in ground_constraints(task):
        if fact != constraint:
            yield f"{fact} if {constraint}"


def _actions(task: Task) -> Iterator[str]:
    for action in ground_actions(task):
        yield f"{action.action}  cost {show_number(action.cost)}"
        parts = [("pre", action.precondition), ("add", action.adds), ("del", action.deletes)]
        parts += [("set", action.updates), ("pay", action.varying_costs)]
        for condition, adds, deletes, updates, costs in action.conditional_effects:
            parts += [("when", condition), ("  add", adds), ("  del", deletes)]
            parts += [("  set", updates), ("  pay", costs)]
        yield from (f"  {label} {' '.join(facts)}" for label, facts in parts if facts)
