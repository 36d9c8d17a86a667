"""Steps that rely on a fact which an earlier step seems to have forgotten to delete."""

from collections.abc import Iterator

from goalward.explain.plan.explanation import Explanation
from goalward.explain.slips.balance import Exchange
from goalward.explain.slips.hints import forgotten_deletes
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.frontend.printing import show_condition
from goalward.validation.verdict import Poll


def stale_facts(problem: Problem, explanation: Explanation, poll: Poll) -> Iterator[Diagnostic]:
    """The hints of `plan check` at forgotten deletes, where this plan profits from one."""

    def tick() -> None:
        poll()

    for breach, hint in forgotten_deletes(problem, tick):
        if use := _first_use(breach, explanation, poll):
            yield hint._replace(message=f"{hint.message}\n  {use}")


def _first_use(breach: Exchange, explanation: Explanation, poll: Poll) -> str | None:
    needs: dict[int | None, list[str]] = {}
    for step in explanation.steps:
        for fact, reader in step.supports + step.helps:
            needs.setdefault(reader, []).append(fact)
    variables = [name for name, _ in breach.action.parameters]
    left_by: dict[str, int] = {}
    for number, step in enumerate(explanation.steps, start=1):
        poll()
        for fact in (*step.given, *needs.get(number, ())):
            if fact in left_by:
                return f"step {number} relies on {fact}, which step {left_by[fact]} left behind"
        for fact in step.deletes:
            left_by.pop(fact, None)
        name, *arguments = step.action[1:-1].split(" ")
        if name == breach.action.name and len(arguments) == len(variables):
            binding = dict(zip(variables, arguments, strict=True))
            left_by[show_condition(breach.old, binding)] = number
            left_by.pop(show_condition(breach.new, binding), None)
    return None
