"""The parts of a problem, in the forms that `replace` takes back."""

from goalward.api.states.atoms import initial_atoms
from goalward.api.states.values import initial_values
from goalward.explain.wording import show_assignment
from goalward.frontend.model import And, Not, Problem, TimedEffect
from goalward.frontend.printing import show_call, show_condition, show_expression, show_number


def objects_of(problem: Problem) -> dict[str, str]:
    """Each name with its type, in alphabetical order."""
    return {
        name: types[0] if len(types) == 1 else show_call("either", types)
        for name, types in sorted(problem.objects.items())
    }


def init_of(problem: Problem) -> tuple[str, ...]:
    values = (show_assignment(*each) for each in initial_values(problem).items())
    return (*sorted(map(str, initial_atoms(problem))), *sorted(values), *map(_timed, problem.timed))


def _timed(timed: TimedEffect) -> str:
    effect = timed.effect
    texts = [show_condition(atom, {}) for atom in effect.adds]
    texts += [show_condition(Not(atom), {}) for atom in effect.deletes]
    for _, target, amount, _ in effect.updates:
        texts.append(show_call("=", (show_expression(side, {}) for side in (target, amount))))
    return show_call("at", (show_number(timed.time), *texts))


def goal_of(problem: Problem) -> tuple[str, ...]:
    parts = problem.goal.parts if isinstance(problem.goal, And) else (problem.goal,)
    return tuple(show_condition(part, {}) for part in parts)
