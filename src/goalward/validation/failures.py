"""In words, why a temporal plan fails: which step, when, and what else had a hand in it."""

from collections.abc import Iterable, Mapping

from goalward.frontend.model import Condition, Parameter
from goalward.frontend.printing import show_call
from goalward.frontend.schedule import show_time
from goalward.validation.execution import (
    Execution,
    Failure,
    Interference,
    Outcome,
    Unmet,
    WrongDuration,
)
from goalward.validation.footprints import Reads, Use, Verb
from goalward.validation.reasons import failed_effect, unmet, wrong_duration
from goalward.validation.signatures import BadStep
from goalward.validation.timeline import TOLERANCE, Event, Happening

Reason = tuple[str, tuple[str, ...]]  # in words, and the parts of a condition that are not true

_CONDITIONS = {
    "start": "the 'at start' condition",
    "end": "the 'at end' condition",
    "instant": "the precondition",
}
_DOES: dict[Verb, str] = {
    "tests": "depends on",
    "adds": "adds",
    "deletes": "deletes",
    "reads": "reads",
    "updates": "changes",
    "sets": "sets",
}
_DID: dict[Verb, str] = {"adds": "added", "deletes": "deleted", "updates": "changed", "sets": "set"}
_GAP = show_time(TOLERANCE)


def why_failed(execution: Execution, happening: Happening, failure: Failure) -> Reason:
    event, cause, simulation = failure.event, failure.cause, execution.simulation
    execution.bind_duration(event)
    if isinstance(cause, Unmet):
        condition, binding = cause.snap.action.precondition, cause.snap.binding(cause.args)
        clause, parts = unmet(simulation, condition, binding)
        mending, spoiling = _bearing_on(execution, condition, binding)
        if cause.is_invariant:
            which, hint = "the 'over all' condition", ""
        else:
            others = [other for other in happening.events if other != event]
            which, hint = _CONDITIONS[event.kind], _too_soon(execution, others, mending)
        return f"{which} fails: {clause}{hint or _last_change(execution, spoiling)}", parts
    if isinstance(cause, WrongDuration):
        written = show_time(execution.steps[event.source].duration or 0)
        return f"its duration is {written}, but {wrong_duration(simulation, *cause)}", ()
    if isinstance(cause, Interference):
        _, _, subject, verb, other_verb = cause.clash
        own = "it" if event.kind in ("instant", "timed") else f"its {event.kind}"
        return (
            f"{own} {_DOES[verb]} {show_call(*subject)}, which {name_of(execution, cause.other)} "
            f"{_DOES[other_verb]} at the same instant; keep them {_GAP} apart"
        ), ()
    if isinstance(cause, BadStep):
        return str(cause), ()
    return failed_effect(simulation, cause), ()


def why_goal_unmet(execution: Execution) -> Reason:
    goal = execution.problem.goal
    clause, parts = unmet(execution.simulation, goal, {})
    return clause + _last_change(execution, _bearing_on(execution, goal, {})[1]), parts


def name_of(execution: Execution, event: Event) -> str:
    """To stand in the middle of a sentence."""
    if event.kind == "timed":
        timed = execution.problem.timed[event.source]
        kind = "value" if timed.effect.updates else "literal"
        return f"the timed {kind} on line {timed.position.line} of the problem"
    step = f"step {event.source + 1}, {execution.steps[event.source].action},"
    return step if event.kind == "instant" else f"the {event.kind} of {step}"


def _bearing_on(
    execution: Execution, condition: Condition, binding: Mapping[str, str]
) -> tuple[set[Use], set[Use]]:
    """The writes that might mend the false parts, and those that may have spoilt them."""
    relations = execution.simulation.database.relations
    mending: set[Use] = set()
    spoiling: set[Use] = set()
    for part, inner in execution.simulation.false_parts(condition, binding):
        reads = Reads(execution.fluents, [Parameter(name, ()) for name in inner], part)
        for verb, subject in reads(tuple(inner.values())):
            if verb == "reads":
                for uses in mending, spoiling:
                    uses.update([("updates", subject), ("sets", subject)])
            else:
                is_true = subject[1] in relations[subject[0]].rows
                mending.add(("deletes" if is_true else "adds", subject))
                spoiling.add(("adds" if is_true else "deletes", subject))
    return mending, spoiling


def _too_soon(execution: Execution, events: list[Event], writes: set[Use]) -> str:
    if found := _first_write(filter(None, map(execution.preview, events)), writes):
        event, (verb, subject) = found
        deed = f"{name_of(execution, event)} {_DOES[verb]} {show_call(*subject)}"
        return f"; {deed} only at this same instant, but must do so {_GAP} before"
    return ""


def _last_change(execution: Execution, writes: set[Use]) -> str:
    for time, outcomes in reversed(execution.history):
        if found := _first_write(outcomes, writes):
            event, (verb, subject) = found
            deed = f"{name_of(execution, event)} {_DID[verb]} {show_call(*subject)}"
            return f"; {deed} at {show_time(time)}"
    return ""


def _first_write(outcomes: Iterable[Outcome], writes: set[Use]) -> tuple[Event, Use] | None:
    for outcome in outcomes:
        if found := writes.intersection(outcome.writes()):
            return outcome.event, min(found)
    return None
