"""The ground task ⟨P, A, s0, G⟩ as text."""

from collections.abc import Iterable, Iterator

from goalward.core.task import Task
from goalward.frontend.document import counted
from goalward.frontend.printing import show_number

MOST_LISTED = 500  # facts, actions, conditional effects and axioms together


def ground_lines(task: Task, in_full: bool) -> Iterator[str]:
    """The whole tuple if it is small or `in_full`; otherwise its sizes."""
    n_effects, n_axioms = len(task.effect_action), len(task.axiom_head)
    listed = in_full or task.n_facts + task.n_actions + n_effects + n_axioms <= MOST_LISTED
    facts, actions = counted(task.n_facts, "fact"), counted(task.n_actions, "action")
    if task.has_derived_facts:
        facts += f", {task.n_facts - task.n_basic:,} of them derived by {counted(n_axioms, 'rule')}"
    if n_effects:
        actions += f" with {counted(n_effects, 'conditional effect')}"
    sections = {
        f"P: {facts}": _facts_and_rules(task),
        f"A: {actions}": _actions(task),
        f"s0: {counted(len(task.init), 'fact')}": _names(task, task.init),
        f"G: {counted(len(task.goal), 'fact')}": _names(task, task.goal),
    }
    for title, lines in sections.items():
        yield title
        if listed:
            yield from (f"  {line}" for line in lines)
    if not listed:
        yield "Add --full to list them."


def _names(task: Task, facts: Iterable[int]) -> Iterator[str]:
    yield from sorted(map(task.fact_name, facts))


def _row(task: Task, facts: Iterable[int]) -> str:
    return " ".join(_names(task, facts))


def _facts_and_rules(task: Task) -> Iterator[str]:
    yield from _names(task, range(task.n_facts))
    for axiom, head in enumerate(task.axiom_head):
        yield f"{task.fact_name(head)} if {_row(task, task.axiom_body[axiom]) or '(and)'}"


def _actions(task: Task) -> Iterator[str]:
    for action in sorted(range(task.n_actions), key=task.action_name):
        yield f"{task.action_name(action)}  cost {show_number(task.cost[action] * task.cost_unit)}"
        parts = [("pre", task.pre[action]), ("add", task.add[action]), ("del", task.delete[action])]
        for effect in range(task.first_effect[action], task.first_effect[action + 1]):
            parts += [
                ("when", task.effect_condition[effect]),
                ("  add", task.effect_add[effect]),
                ("  del", task.effect_delete[effect]),
            ]
        yield from (f"  {label} {_row(task, facts)}" for label, facts in parts if facts)
