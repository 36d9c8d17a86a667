"""Which problems the engines take."""

from typing import Any

from unified_planning.model import ProblemKind

from goalward import Diagnostic, UnsupportedError

FEATURES = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES"),
    *("EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS", "CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS", "FLUENTS_IN_BOOLEAN_ASSIGNMENTS"),
    *("PLAN_LENGTH", "ACTIONS_COST", "STATIC_FLUENTS_IN_ACTIONS_COST"),
    *("INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST", "UNDEFINED_INITIAL_NUMERIC"),
    *("SIMPLE_NUMERIC_PLANNING", "GENERAL_NUMERIC_PLANNING", "INT_FLUENTS", "REAL_FLUENTS"),
    *("BOUNDED_TYPES", "INCREASE_EFFECTS", "DECREASE_EFFECTS"),
    *("STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS", "FLUENTS_IN_NUMERIC_ASSIGNMENTS"),
    *("FLUENTS_IN_ACTIONS_COST", "FINAL_VALUE"),
    *("BOOL_ACTION_PARAMETERS", "BOUNDED_INT_ACTION_PARAMETERS"),
    *("BOOL_FLUENT_PARAMETERS", "BOUNDED_INT_FLUENT_PARAMETERS"),
)
TEMPORAL_FEATURES = (
    *("CONTINUOUS_TIME", "DURATION_INEQUALITIES", "SELF_OVERLAPPING", "MAKESPAN"),
    *("TIMED_EFFECTS", "TIMED_GOALS", "INT_TYPE_DURATIONS", "REAL_TYPE_DURATIONS"),
    *("STATIC_FLUENTS_IN_DURATIONS", "FLUENTS_IN_DURATIONS"),
)
FEATURES_VERSION = 2


def supported_kind(with_time: bool) -> Any:
    return ProblemKind(FEATURES + TEMPORAL_FEATURES * with_time, version=FEATURES_VERSION)


def refusal(message: str) -> UnsupportedError:
    return UnsupportedError(Diagnostic("error", message))


def check_kind(kind: Any, supported: Any) -> None:
    if kind <= supported:
        return
    beyond = sorted(kind.features.difference(supported.features))
    message = f"these features of the problem are not supported: {', '.join(beyond)}"
    if "UNDEFINED_INITIAL_SYMBOLIC" in beyond:
        message += "; give each Boolean fluent a default_initial_value"
    elif kind <= supported_kind(with_time=True):
        message += "; no temporal plan can be proved optimal, so use goalward-anytime"
    raise refusal(message)
