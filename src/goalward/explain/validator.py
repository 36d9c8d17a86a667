"""Replays a plan on the lifted model, and says where and why it fails."""

from collections.abc import Mapping
from typing import NamedTuple

from goalward.explain.plan_reader import Step, read_plan
from goalward.explain.simulation import Simulation, ground
from goalward.frontend.declarations import show_types
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.document import Document, counted, suggestion
from goalward.frontend.model import Action, Atom, Condition, Number, Problem
from goalward.frontend.printing import show_call, show_condition, show_number
from goalward.frontend.source import Source

MAX_PARTS_NAMED = 5
MAX_PART_LENGTH = 300


class Verdict(NamedTuple):
    valid: bool
    cost: Number  # of the steps that could be taken
    steps: int  # in the whole plan
    message: str
    failed_step: int | None = None  # from 1; None if every step could be taken
    failed_action: str | None = None
    unsatisfied: tuple[str, ...] = ()  # the false parts of that step's precondition, or the goal
    diagnostic: Diagnostic | None = None  # the message, at the failed step's place in the plan


class _BadStep(Exception):
    def __init__(self, reason: str, unsatisfied: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.unsatisfied = unsatisfied


def validate_plan(problem: Problem, plan: Source) -> Verdict:
    """Raises InputError if the text is not a plan at all."""
    document = Document(plan)
    steps = read_plan(document)
    actions = {action.name: action for action in problem.domain.actions}
    simulation = Simulation(problem)
    cost: Number = 0
    for number, step in enumerate(steps, start=1):
        try:
            cost += _take(simulation, actions, step)
        except _BadStep as bad:
            message = f"step {number}, {step}: {bad}"
            place = document.diagnostic("error", message, step.offset)
            return Verdict(
                False, cost, len(steps), message, number, str(step), bad.unsatisfied, place
            )
    length = counted(len(steps), "step")
    if simulation.holds(problem.goal, {}):
        return Verdict(True, cost, len(steps), f"{length}, cost {show_number(cost)}")
    unmet = _false_parts(simulation, problem.goal, {})
    when = f"after {length}" if steps else "and the plan is empty"
    message = f"the goal is not met {when}: {_are_false(unmet)}"
    return Verdict(False, cost, len(steps), message, unsatisfied=unmet)


def _take(simulation: Simulation, actions: Mapping[str, Action], step: Step) -> Number:
    """Apply the step and return its cost."""
    problem = simulation.database.problem
    action = actions.get(step.action)
    if action is None:
        raise _BadStep(f"there is no action '{step.action}'{suggestion(step.action, actions)}")
    binding = _bind(simulation, action, step)
    if not simulation.apply(action, step.args):
        unsatisfied = _false_parts(simulation, action.precondition, binding)
        raise _BadStep(f"the precondition fails: {_are_false(unsatisfied)}", unsatisfied)
    if not problem.has_metric:
        return 1
    return sum(_amount(problem, cost, binding) for cost in action.costs)


def _bind(simulation: Simulation, action: Action, step: Step) -> dict[str, str]:
    if len(step.args) != len(action.parameters):
        form = show_call(action.name, (name for name, _ in action.parameters))
        wanted = counted(len(action.parameters), "argument")
        raise _BadStep(f"'{action.name}' takes {wanted}, not {len(step.args)}: {form}")
    objects = simulation.database.problem.objects
    binding = {}
    for (variable, types), value in zip(action.parameters, step.args, strict=True):
        if value not in objects:
            raise _BadStep(f"there is no object '{value}'{suggestion(value, objects)}")
        if value not in simulation.database.members(types):
            raise _BadStep(
                f"'{value}' is of type {show_types(objects[value])}, "
                f"but {variable} must be of type {show_types(types)}"
            )
        binding[variable] = value
    return binding


def _amount(problem: Problem, cost: Number | Atom, binding: Mapping[str, str]) -> Number:
    if not isinstance(cost, Atom):
        return cost
    value = problem.values.get(cost.predicate, {}).get(ground(cost, binding))
    if value is None:
        raise _BadStep(f"its cost {show_condition(cost, binding)} has no value in :init")
    return value


def _false_parts(
    simulation: Simulation, condition: Condition, binding: Mapping[str, str]
) -> tuple[str, ...]:
    parts = simulation.false_parts(condition, binding)
    return tuple(dict.fromkeys(show_condition(part, values) for part, values in parts))


def _are_false(parts: tuple[str, ...]) -> str:
    named = [
        part if len(part) <= MAX_PART_LENGTH else f"{part[:MAX_PART_LENGTH]} ..."
        for part in parts[:MAX_PARTS_NAMED]
    ]
    if len(parts) > len(named):
        named.append(f"{len(parts) - len(named)} more")
    if len(named) == 1:
        return f"{named[0]} is false"
    return f"{', '.join(named[:-1])} and {named[-1]} are false"
