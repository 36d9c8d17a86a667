"""The sizes past which grounding is refused."""

from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.grounding.program import Rule

MOST_INSTANCES = 30_000_000  # ground actions, conditional effects and axioms together
LARGEST_COST = 2**62 - 1  # in units of the finest decimal place that any cost uses


def _refusal(rule: Rule, complaint: str) -> UnsupportedError:
    if rule.action is None:
        subject = f"derived predicate {name}" if (name := rule.heads[0].predicate.name) else None
        return UnsupportedError(Diagnostic("error", f"{subject or 'a condition'} {complaint}"))
    message = f"action {rule.action.name} {complaint}"
    return UnsupportedError(Diagnostic("error", message, *rule.action.position))


def too_many_instances(rule: Rule, count: int) -> UnsupportedError:
    return _refusal(
        rule,
        f"has {count:,} ground instances so far, which takes the task past the limit of "
        f"{MOST_INSTANCES:,}; give it fewer parameters or split it in two",
    )


def cost_too_large(rule: Rule) -> UnsupportedError:
    return _refusal(
        rule,
        f"costs more than the limit of {LARGEST_COST:,}, counted in the finest decimal place "
        "that any cost uses",
    )
